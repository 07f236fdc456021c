"""The Playground's controls and named settings, shared by the app and the notebook."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from robust_core._common.defaults import SIMULATION
from robust_core.simulation import connectivity_threshold, default_density

MIN_ITEMS, MAX_ITEMS = 5, 500
SAMPLE_SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, SIMULATION["L"], 5000, 10_000, 100_000, math.inf)
ALPHAS = (0.001, 0.005, 0.01, 0.02, *(step / 20 for step in range(1, 20)), 0.98, 0.99, 0.999)


def densities(n: int) -> list[float]:
    """From the connectivity threshold to 1 in even ratios, and the paper's density."""
    lowest = math.ceil(connectivity_threshold(n) * 1000) / 1000
    steps = {float(f"{p:.2g}") for p in np.geomspace(lowest, 1, 25)[1:]}
    return sorted(
        {lowest, default_density(n)} | {p for p in steps if p > lowest and abs(p / default_density(n) - 1) > 0.02}
    )


class Preset(NamedTuple):
    title: str
    look_at: str
    settings: Mapping[str, Any]  # those that differ from the defaults


PRESETS = {
    "paper": Preset(
        "The paper's experiment",
        "A tenth of the pairs lie. ASR and HMM believe them, while the LP finds them through inconsistent cycles.",
        {},
    ),
    "small": Preset(
        "Small enough to follow",
        "Click a dashed pair and multiply the odds around its cycles by hand.",
        {"n": 10, "p": 0.7, "gamma": 0.12, "L": math.inf},
    ),
    "crime": Preset(
        "The perfect crime",
        "Every pair across the cut lies in step. No cycle is inconsistent, so every method is fooled.",
        {"attack": "whole_cut"},
    ),
    "breaks": Preset(
        "Where the LP breaks",
        "Some items now have more lies than honest pairs. The LP sides with the lies; switch the pruning to Consensus.",
        {"gamma": 0.2, "seed": 2},
    ),
    "sparse_cut": Preset(
        "A sparse cut",
        "Two dense communities hang on five bridges. A few lies there outvote the truth.",
        {"graph": "communities", "gamma": 0.4, "shown": "majority"},
    ),
    "threshold": Preset(
        "At the threshold",
        "Recovery is exact on this dense graph. Raise γ to 0.27, just past one quarter, and it collapses.",
        {"n": 120, "p": 0.7, "L": math.inf, "attack": "budget_cut", "gamma": 0.24, "shown": "majority"},
    ),
    "thin": Preset(
        "Too few comparisons",
        "With three comparisons a pair, no lie can be told from bad luck, and nothing is pruned.",
        {"L": 3},
    ),
    "printed": Preset(
        "The paper's printed constants",
        "With ε = 3.2 no cycle can be tested. Set ε to auto under Advanced, and the budget of 0.004 fails next.",
        {"epsilon": 3.2, "budget": 0.004},
    ),
}
