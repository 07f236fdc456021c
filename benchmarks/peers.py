"""From a DataFrame of single votes with string names to scores, beside other libraries."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

import choix
import evalica
import numpy as np
import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.utils.data_utils import PairDataset

import robust_core as rc
from benchmarks.measure import FIRST_SEED, duration, seconds, table


def single_votes(items: int, votes: int) -> pd.DataFrame:
    rng = np.random.default_rng(FIRST_SEED)
    scores, names = rng.normal(0, 0.7, items), np.array([f"model-{item}" for item in range(items)])
    a = rng.integers(items, size=votes)
    b = (a + rng.integers(1, items, size=votes)) % items
    winner = np.where(rng.logistic(size=votes) < scores[a] - scores[b], "model_a", "model_b")
    return pd.DataFrame({"model_a": names[a], "model_b": names[b], "winner": winner})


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
SIZES = (50, 10**4), (200, 10**6), (2000, 2 * 10**5)


def _rows() -> Iterator[list[str]]:
    frames = list(itertools.starmap(single_votes, SIZES))
    exact = [rc.rank(frame, "hmm").table.score for frame in frames]
    for name, fit in FITS.items():
        off = max((fit(frame) - best).std() for frame, best in zip(frames, exact, strict=True))  # also a warm-up
        yield [
            name,
            *(duration(seconds(partial(fit, frame), 3 if name == "choix" else 7)) for frame in frames),
            f"{off:.0e}",
        ]


def main() -> None:
    table(["", *(f"{items:,} items, {votes:,} votes" for items, votes in SIZES), "Off the maximum by"], _rows())
