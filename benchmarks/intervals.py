"""How often the default's intervals hold the truth: for scores, gaps and ranks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import robust_core as rc
from benchmarks.measure import FIRST_SEED, table
from robust_core.experiments.pool import worker_pool

Draw = tuple[rc.Comparisons, np.ndarray, np.ndarray | slice]  # data, true scores, and the items judged


def simulated(seed: int, **setting: Any) -> Draw:
    scenario = rc.simulate(**{"gamma": 0} | setting, seed=seed)
    return scenario.data, np.log(scenario.weights), slice(None)


def season(seed: int, fewest: int, most: int) -> Draw:
    """Plackett-Luce races: 30 regulars in all 20, and 40 guests in one to five. Judged by the races entered."""
    rng = np.random.default_rng(seed)
    scores, entries = rng.normal(size=70), np.append([20] * 30, rng.choice([1, 1, 2, 3, 5], 40))
    driver, race = np.nonzero(rng.permuted(np.tile(np.arange(20), (70, 1)), axis=1) < entries[:, None])
    results = pd.DataFrame({"race": race, "driver": driver, "pace": scores[driver] + rng.gumbel(size=len(race))})
    data = rc.load(results.assign(position=results.groupby("race").pace.rank(ascending=False)).drop(columns="pace"))
    return data, scores, (entries >= fewest) & (entries <= most)


CASES: dict[str, Callable[[int], Draw]] = {
    "Clean": simulated,
    "Clean, L = 20": partial(simulated, L=20),
    "Clean, L = 1, p = 0.5": partial(simulated, L=1, p=0.5),
    "Clean, log-normal weights, L = 5": partial(simulated, weights="lognormal", L=5),
    "Clean, two communities": partial(simulated, graph="communities"),
    "Clean, n = 10": partial(simulated, n=10),
    "Races: drivers in one": partial(season, fewest=1, most=1),
    "Races: in two to five": partial(season, fewest=2, most=5),
    "Races: in all twenty": partial(season, fewest=20, most=20),
    **{
        f"{attack}, γ = 0.2, α = {alpha}, L = {L}": partial(simulated, attack=attack, gamma=0.2, alpha=alpha, L=L)
        for attack, alpha, L in [
            *(("cut", alpha, L) for alpha in (0.02, 0.1, 0.3, 0.45) for L in (1565, 100)),
            ("budget_cut", 0.02, 1565),
            ("insertion", 0.02, 1565),
        ]
    },
}


def covered(case: str, method: str, seed: int) -> list[float]:
    data, truth, judged = CASES[case](seed)
    result = rc.rank(data, method)
    (low, high), (best, worst) = result.bounds, result.rank_bounds
    precision = np.where(result.status == "contested", 1e-9, (high - low) ** -2)
    level = truth + np.average(result.scores - truth, weights=precision)
    true_rank = np.argsort(np.argsort(-truth)) + 1
    rng = np.random.default_rng(seed)
    firsts = rng.choice(np.arange(data.n_items)[judged], 5)
    gaps = []
    for a, b in zip(firsts, (firsts + rng.integers(1, data.n_items, 5)) % data.n_items, strict=True):
        duel = result.compare(data.items[a], data.items[b])
        gaps.append(duel.low <= truth[a] - truth[b] <= duel.high)
    held = (low <= level) & (level <= high), (best <= true_rank) & (true_rank <= worst)
    return [held[0][judged].mean(), np.mean(gaps), held[1][judged].mean()]


def main() -> None:
    def row(case: str) -> list[str]:
        seeds = range(FIRST_SEED, FIRST_SEED + 300)
        shares = np.mean(list(worker_pool().map(partial(covered, case, "consensus"), seeds, chunksize=20)), axis=0)
        return [case, *(f"{share:.1%}" for share in shares)]

    table(["Data", "Scores", "Gaps, by `compare`", "Rank ranges"], map(row, CASES))
