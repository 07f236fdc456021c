"""Errors, exactness and false alarms, on fresh draws."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import robust_core as rc
from benchmarks.measure import FIRST_SEED, table
from examples.own_methods import huber, truncated
from robust_core.experiments.evaluation import CONTENDERS, evaluate
from robust_core.experiments.pool import worker_pool
from robust_core.simulation import ATTACKS

GAMMAS = [0.05, 0.1, 0.15, 0.2, 0.25]
ON_PAIRS = [name for name, attack in ATTACKS.items() if not attack.on_votes]
RIVALS = {"Huber": huber, "Truncated": truncated}


def _draw(setting: dict[str, Any], methods: list[str], seed: int) -> dict[str, float]:
    scenario = rc.simulate(**setting, seed=seed)
    outcomes = {method: evaluate(scenario, RIVALS.get(method, method)) for method in methods}
    row = {method: outcome.metrics["error"] for method, outcome in outcomes.items()}
    result, truth = outcomes["consensus"].ranking, np.log(scenario.weights) - np.log(scenario.weights).mean()
    off = result.scores - truth
    misplaced = np.abs(off - np.median(off)) > 1e-3
    return row | {"pruned": result.pruned.any(), "unflagged": (misplaced & (result.status != "contested")).any()}


def draws(count: int, methods: list[str], **setting: Any) -> pd.DataFrame:
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    return pd.DataFrame(worker_pool().map(partial(_draw, setting, methods), seeds, chunksize=20))


def main() -> None:
    everyone = [*CONTENDERS, *RIVALS]
    paper = {gamma: draws(600, everyone, gamma=gamma)[everyone] for gamma in [0, *GAMMAS]}
    table(
        ["γ", *everyone, "Standard error of consensus"],
        ([f"{gamma}", *cell.mean(), cell.consensus.sem()] for gamma, cell in paper.items()),
    )

    def exactness(attack: str, gamma: float) -> list[object]:
        cell = draws(400, ["majority", "consensus"], gamma=gamma, attack=attack, L=math.inf)
        exact = cell[cell.majority < 1e-6]
        shares = len(exact) / len(cell), (cell.consensus < 1e-6).mean(), (exact.consensus < 1e-6).mean()
        return [f"{attack}, {gamma}", *(f"{share:.1%}" for share in shares), exact.unflagged.sum()]

    cases = [("cut", gamma) for gamma in GAMMAS] + [(attack, 0.15) for attack in ("random", "flip", "flatten")]
    header = ["Attack, γ", "Majority exact", "Consensus exact", "… where Majority is", "Misplaced, not contested"]
    table(header, (exactness(*case) for case in cases))

    def clean(setting: dict[str, Any]) -> list[object]:
        cell = draws(300, ["hmm", "consensus"], gamma=0, **setting)
        name = ", ".join(f"{key} = {value}" for key, value in setting.items())
        return [name, cell.consensus.mean() / cell.hmm.mean(), f"{cell.pruned.mean():.1%}"]

    settings: list[dict[str, Any]] = [
        {"L": 1565},
        {"L": 20},
        {"L": 1, "p": 0.5},
        {"weights": "lognormal"},
        {"graph": "communities"},
        {"n": 10},
    ]
    table(["Clean data", "Error over HMM's", "Draws with any pruning"], map(clean, settings))

    compared = ["hmm", "majority", *RIVALS, "consensus", "oracle"]

    def attacked(attack: str, weights: str, gamma: float, L: int = 1565) -> list[object]:
        mean = draws(200, compared, attack=attack, weights=weights, gamma=gamma, L=L)[compared].mean()
        lost_to = [name for name in compared[:-2] if mean.consensus > 1.05 * mean[name]]
        return [
            f"{attack}, {weights}, {gamma}" + f", L = {L}" * (L != 1565),
            *mean,
            f"{mean.consensus / mean.Huber:.2f}",
            " ".join(lost_to),
        ]

    cells = [
        (attack, weights, gamma) for attack in ON_PAIRS for weights in ("uniform", "lognormal") for gamma in (0.1, 0.25)
    ]
    thin = [(attack, "uniform", 0.15, L) for attack in ("cut", "random") for L in (5, 20, 100)]
    header = ["Attack, weights, γ", "HMM", "Majority", *RIVALS, "Consensus", "Oracle", "Over Huber", "Loses to"]
    table(header, (attacked(*cell) for cell in [*cells, *thin]))
