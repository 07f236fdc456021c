"""From a DataFrame of single votes with string names to scores, beside other libraries."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import choix
import evalica
import numpy as np
import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.models.contextual_bradley_terry import ContextualBradleyTerry
from arena_rank.utils.data_utils import ContextualPairDataset, PairDataset

import robust_core as rc
from benchmarks.measure import FIRST_SEED, duration, seconds, table


def single_votes(items: int, votes: int, gamma: float = 0, biases: Sequence[float] = ()) -> pd.DataFrame:
    """A share γ of the pairs have their results reversed. Each bias is that of a column of standard normal values."""
    rng = np.random.default_rng(FIRST_SEED)
    scores, names = rng.normal(0, 0.7, items), np.array([f"model-{item}" for item in range(items)])
    a = rng.integers(items, size=votes)
    b = (a + rng.integers(1, items, size=votes)) % items
    luck, values = rng.logistic(size=votes), rng.normal(size=(len(biases), votes))
    reversed_ = rng.random((items, items))[np.minimum(a, b), np.maximum(a, b)] < gamma
    winner = np.where((luck < scores[a] - scores[b] + np.array(biases) @ values) != reversed_, "model_a", "model_b")
    columns = {f"style_{place}": column for place, column in enumerate(values)}
    return pd.DataFrame({"model_a": names[a], "model_b": names[b], "winner": winner, **columns})


def with_evalica(votes: pd.DataFrame) -> pd.Series:
    winners = votes.winner.map({"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y})
    return np.log(evalica.bradley_terry(votes.model_a, votes.model_b, winners).scores)


def with_choix(votes: pd.DataFrame) -> pd.Series:
    codes, names = pd.factorize(pd.concat([votes.model_a, votes.model_b]))
    pairs = np.where((votes.winner == "model_a").to_numpy(), codes.reshape(2, -1), codes.reshape(2, -1)[::-1])
    return pd.Series(choix.ilsr_pairwise(len(names), pairs.T.tolist(), tol=1e-4), names)


def with_arena_rank(votes: pd.DataFrame, intervals: bool) -> pd.Series:
    data = PairDataset.from_pandas(votes)
    model = BradleyTerry(len(data.competitors))
    if intervals:
        return pd.Series(np.array(model.compute_ratings_and_cis(data)["ratings"]) * np.log(10) / 400, data.competitors)
    return pd.Series(np.array(model.fit(data).params["ratings"]), data.competitors)


FITS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "evalica": with_evalica,
    "choix": with_choix,
    "arena-rank": partial(with_arena_rank, intervals=False),
    "arena-rank, with intervals": partial(with_arena_rank, intervals=True),
} | {
    f"`{method}`, with intervals": lambda votes, method=method: rc.rank(votes, method).table.score
    for method in ("asr", "hmm", "consensus")
}
SIZES = (50, 10**4), (200, 10**6), (2000, 2 * 10**5), (200, 10**6, 0.1)
BIASES = 0.3, 0.1, -0.2, 0.05


def _rows() -> Iterator[list[str]]:
    frames = list(itertools.starmap(single_votes, SIZES))
    exact = [rc.rank(frame, "hmm").table.score for frame in frames[:3]]
    for name, fit in FITS.items():
        off = max((fit(frame) - best).std() for frame, best in zip(frames[:3], exact, strict=False))  # a warm-up too
        yield [
            name,
            *(duration(seconds(partial(fit, frame), 3 if name == "choix" else 7)) for frame in frames),
            f"{off:.0e}",
        ]


def _adjusted_rows() -> Iterator[list[str]]:
    votes = single_votes(200, 10**6, biases=BIASES)
    styles = list(votes.columns[3:])

    def contextual() -> tuple[pd.Series, np.ndarray]:
        data = ContextualPairDataset.from_pandas(votes, styles, reweighted=False, normalize_features=False)
        found = ContextualBradleyTerry(len(data.competitors), len(styles), reg=0).compute_ratings_and_cis(data)
        return pd.Series(np.array(found["ratings"]) * np.log(10) / 400, data.competitors), np.array(found["coeffs"])

    def ours(method: str) -> tuple[pd.Series, np.ndarray]:
        result = rc.rank(votes, method, adjust=styles)
        return result.table.score, result.effects.estimate.to_numpy()

    theirs, _ = contextual()
    for name, fit in (
        ("arena-rank, contextual", contextual),
        *((f"`{m}`", partial(ours, m)) for m in ("hmm", "consensus")),
    ):
        scores, effects = fit()
        shown = ", ".join(f"{effect:.4f}" for effect in effects)
        yield [name, duration(seconds(fit, 3)), shown, f"{(scores - theirs).std():.0e}"]


def main() -> None:
    sizes = (
        f"{size[0]:,} items, {size[1]:,} votes" + ", a tenth of pairs reversed" * (len(size) > 2) for size in SIZES
    )
    table(["", *sizes, "Off the maximum by"], _rows())
    table(
        ["Four columns, 200 items, 10⁶ votes", "With intervals", f"Effects; planted {BIASES}", "Off arena-rank by"],
        _adjusted_rows(),
    )
