"""Log-loss on held-out votes: real data, and thin seasons. The real data must be in ROBUST_RANK_DATA."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import robust_core as rc
from benchmarks.measure import FIRST_SEED, table

FOLDS = 5
SEASONS = 30


def _folds(data: rc.Comparisons, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """The share of each row that is held out. A ballot stays whole."""
    rows, even = data.rows, [1 / FOLDS] * FOLDS
    if rows.ballot is not None:
        yield from (rng.multinomial(rows.copies.astype(int), even).T / rows.copies)[:, rows.ballot]
    else:
        outcomes = np.rint(rows.outcomes)
        yield from np.moveaxis(rng.multinomial(outcomes.astype(int), even), 2, 0) / np.maximum(outcomes, 1)


def log_loss(data: rc.Comparisons, method: str, seed: int = FIRST_SEED, **options: Any) -> float:
    total = 0.0
    for held_out in _folds(data, np.random.default_rng(seed)):
        result, test = rc.rank(data.weighted(1 - held_out), method, **options), data.weighted(held_out)
        gap = (result.scores[test.a] - result.scores[test.b])[test.rows.pair]
        if options:
            gap += result.effects.estimate["side"] * test.rows.side
        total += test.rows.wins_a @ np.logaddexp(0, -gap) + test.rows.wins_b @ np.logaddexp(0, gap)
    return total / data.count.sum()


def _games(scores: np.ndarray, a: np.ndarray, b: np.ndarray, won: np.ndarray) -> rc.Comparisons:
    return rc.Comparisons.from_rows([*map(str, range(len(scores)))], a, b, won, ~won).without_unused_items()


def league(rng: np.random.Generator) -> rc.Comparisons:
    """32 teams play 17 rounds."""
    scores = rng.normal(0, 0.6, 32)
    a, b = np.concatenate([rng.permutation(32) for _ in range(17)]).reshape(-1, 2).T
    return _games(scores, a, b, rng.random(len(a)) < expit(scores[a] - scores[b]))


def knock_outs(rng: np.random.Generator) -> rc.Comparisons:
    """95 tournaments of 32 among 440 players, of whom the better enter more."""
    scores, matches = rng.normal(0, 0.8, 440), []
    for _ in range(95):
        left = np.argsort(-(2 * scores + rng.gumbel(size=440)))[rng.permutation(32)]
        while len(left) > 1:
            a, b = left.reshape(2, -1)
            won = rng.random(len(a)) < expit(scores[a] - scores[b])
            matches.append((a, b, won))
            left = np.where(won, a, b)
    return _games(scores, *map(np.concatenate, zip(*matches, strict=True)))


def real_sets(folder: Path) -> Iterator[tuple[str, rc.Comparisons]]:
    football = rc.load(folder / "international_football.csv.gz")
    yield "Football", football
    yield "Football, 2018 to 2022", football.select(since=2018, until=2022)
    yield "World Cup 2022", football.select(since=2022, until=2022, category="FIFA World Cup")
    yield "UEFA Nations League 2022–23", football.select(since=2022, until=2023, category="UEFA Nations League")
    pudding = {"item_a": "i", "item_b": "j", "wins_a": "w_ij", "wins_b": "w_ji", "ties": "t_ij"}
    yield "pudding", rc.load(folder / "pudding.csv", columns=pudding)
    fields = pd.read_csv(folder / "light_field_quality.csv.gz")
    sides = {"item_a": ["dist_type1", "dist_level1"], "item_b": ["dist_type2", "dist_level2"]}
    yield "light_field_quality", rc.load(fields, columns=sides | {"winner_position": "selected"})
    for pattern in "llmfao_[cg]*", "tone*", "journal*", "baseball*", "nascar*", "bonobo*", "irish*":
        yield from ((path.stem, rc.load(path)) for path in sorted(folder.glob(pattern)))


def _row(name: str, loss: Callable[..., float], sided: bool) -> list[object]:
    plain, robust = loss("hmm"), loss("consensus")
    return [name, plain, robust, f"{robust - plain:+.4f}", loss("consensus", adjust="side") if sided else ""]


def _rows() -> Iterator[list[object]]:
    for name, draw in ("Simulated league season", league), ("Simulated knock-out year", knock_outs):
        seasons = [draw(np.random.default_rng(FIRST_SEED + season)) for season in range(SEASONS)]
        yield _row(name, lambda method, seasons=seasons: np.mean([log_loss(each, method) for each in seasons]), False)
    if folder := os.environ.get("ROBUST_RANK_DATA"):
        for name, data in real_sets(Path(folder)):
            sided = data.rows.side is not None and name != "pudding"
            yield _row(name, lambda *given, data=data, **options: log_loss(data, *given, **options), sided)
            if name == "Football, 2018 to 2022":
                yield [f"… its top five: {', '.join(rc.rank(data).table.index[:5])}", "", "", "", ""]


def main() -> None:
    table(["Data", "HMM", "Consensus", "Difference", 'With `adjust="side"`'], _rows())
