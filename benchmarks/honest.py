"""Honest data that breaks the model: `consensus` must not lose to no defence."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr, softmax

import robust_core as rc
from benchmarks.measure import FIRST_SEED, table
from robust_core.experiments.pool import worker_pool

Rng = np.random.Generator


class Draw(NamedTuple):
    data: rc.Comparisons
    truth: np.ndarray  # scores
    judged: np.ndarray | slice = slice(None)  # the items whose weights are compared


def _play(
    rng: Rng, n: int, a: np.ndarray, b: np.ndarray, chance: np.ndarray, games: int | np.ndarray
) -> rc.Comparisons:
    wins = rng.binomial(games, chance)
    return rc.Comparisons.from_rows([*map(str, range(n))], a, b, wins, games - wins)


def _some_pairs(rng: Rng, n: int, share: float) -> tuple[np.ndarray, np.ndarray]:
    """A random share of the pairs, and a path through all the items."""
    a, b = np.triu_indices(n, 1)
    chosen = (rng.random(len(a)) < share) | (b == a + 1)
    return a[chosen], b[chosen]


def _from_chances(rng: Rng, chances: np.ndarray, share: float, games: int) -> Draw:
    """Where no scores give these chances, the truth is what endless games among all pairs would give."""
    n, every = len(chances), np.triu_indices(len(chances), 1)
    limit = rc.Comparisons.from_rows([*map(str, range(n))], *every, chances[every], 1 - chances[every], exact=True)
    a, b = _some_pairs(rng, n, share)
    return Draw(_play(rng, n, a, b, chances[a, b], games), rc.rank(limit, "hmm").scores)


def _gaps(scores: np.ndarray) -> np.ndarray:
    return scores[..., :, None] - scores[..., None, :]


def one_large_pair(rng: Rng, judged: int) -> Draw:
    """Two items meet 100,000 times, and each meets eight others twice."""
    scores = np.append([0.2, 0], rng.normal(0, 0.5, 8))
    a, b = np.append(0, np.repeat([0, 1], 8)), np.append(1, np.tile(np.arange(2, 10), 2))
    return Draw(
        _play(rng, 10, a, b, expit(scores[a] - scores[b]), np.append(100_000, [2] * 16)), scores, np.arange(judged)
    )


def zipf(rng: Rng) -> Draw:
    """Judged on the ten most played of 100 items."""
    scores, (a, b) = rng.normal(size=100), np.triu_indices(100, 1)
    popularity = 1 / ((a + 1.0) * (b + 1))
    games = rng.multinomial(100_000, popularity / popularity.sum())
    return Draw(_play(rng, 100, a, b, expit(scores[a] - scores[b]), games), scores, np.arange(10))


def three_styles(rng: Rng) -> Draw:
    style = np.arange(9) % 3
    edge = np.log(60 / 40) * ((_gaps(style) + 1) % 3 - 1)
    return _from_chances(rng, expit(_gaps(rng.normal(0, 0.3, 9)) + edge), 1, 2000)


def random_tenth(rng: Rng, games: int) -> Draw:
    scores, (a, b) = rng.normal(0, 2, 30), _some_pairs(rng, 30, 0.5)
    return Draw(_play(rng, 30, a, b, 0.05 + 0.9 * expit(scores[a] - scores[b]), games), scores)


def thurstone(rng: Rng, games: int) -> Draw:
    return _from_chances(rng, ndtr(_gaps(rng.normal(0, 0.7, 30))), 0.4, games)


def home_advantage(rng: Rng, games: int) -> Draw:
    """Each pair always meets at the same one's home."""
    scores, (a, b) = rng.normal(0, 0.7, 30), _some_pairs(rng, 30, 0.4)
    return Draw(_play(rng, 30, a, b, expit(scores[a] - scores[b] + 0.4 * rng.choice([-1, 1], len(a))), games), scores)


def drift(rng: Rng, games: int) -> Draw:
    """Scores move steadily, and each pair meets at one moment. The truth is the middle of the period."""
    (scores, slope), (a, b) = rng.normal(0, 0.7, (2, 30)), _some_pairs(rng, 30, 0.4)
    moment = rng.uniform(-1, 1, len(a))
    return Draw(_play(rng, 30, a, b, expit(scores[a] - scores[b] + moment * (slope[a] - slope[b])), games), scores)


def two_populations(rng: Rng, games: int) -> Draw:
    first, second = expit(_gaps(rng.normal(0, 0.7, 30) + rng.normal(0, 1, (2, 30))))
    return _from_chances(rng, 0.6 * first + 0.4 * second, 0.4, games)


def chain(rng: Rng, games: int, step: float, reach: int = 1) -> Draw:
    """Items meet only their neighbours: on a ladder with this step, or in no order if it is 0."""
    scores = -step * np.arange(30) if step else rng.normal(size=30)
    a, b = np.nonzero(np.isin(-_gaps(np.arange(30)), np.arange(1, reach + 1)))
    return Draw(_play(rng, 30, a, b, expit(scores[a] - scores[b]), games), scores)


def tiny(rng: Rng, n: int, games: int, misfit: float = 0) -> Draw:
    scores, (a, b) = rng.normal(size=n), np.triu_indices(n, 1)
    return Draw(_play(rng, n, a, b, expit(scores[a] - scores[b] + rng.normal(0, misfit, len(a))), games), scores)


CASES: dict[str, Callable[[Rng], Draw]] = {
    "One pair of 100,000 games among thin ones": partial(one_large_pair, judged=10),
    "The same, judged on that pair alone": partial(one_large_pair, judged=2),
    "Zipf popularity: the ten most played": zipf,
    "Three styles that beat each other 60/40": three_styles,
    **{
        f"{name}, {games:,} games a pair": partial(case, games=games)
        for name, case in {
            "A tenth of votes at random": random_tenth,
            "Thurstone noise": thurstone,
            "Home advantage": home_advantage,
            "Drift": drift,
            "Two populations": two_populations,
        }.items()
        for games in (20, 1000)
    },
    "Chain in no order, 20 games a pair": partial(chain, games=20, step=0),
    "Ladder, 20 games a pair": partial(chain, games=20, step=0.3),
    "Ladder, 5 games with two neighbours each way": partial(chain, games=5, step=0.3, reach=2),
    "2 items, 10 games": partial(tiny, n=2, games=10),
    "3 items, 10 games a pair": partial(tiny, n=3, games=10),
    "5 items, 1,000 games a pair, misfit 0.3": partial(tiny, n=5, games=1000, misfit=0.3),
}


def errors(case: str, seed: int) -> tuple[float, float, bool]:
    data, truth, judged = CASES[case](np.random.default_rng(seed))
    results = rc.rank(data, "hmm"), rc.rank(data)
    plain, robust = (np.abs(softmax(result.scores[judged]) - softmax(truth[judged])).sum() for result in results)
    return plain, robust, results[1].pruned.any()


def main() -> None:
    def row(case: str) -> list[object]:
        draws = worker_pool().map(partial(errors, case), range(FIRST_SEED, FIRST_SEED + 300), chunksize=20)
        plain, robust, pruned = np.mean(list(draws), axis=0)
        return [case, plain, robust, f"{robust / plain:.2f}", f"{pruned:.0%}"]

    table(["Honest data", "HMM", "Consensus", "Ratio", "Draws with any pruning"], map(row, CASES))
