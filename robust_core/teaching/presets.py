"""The Playground's controls and named settings, shared by the app and the notebook."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from robust_core._common.defaults import SIMULATION
from robust_core.simulation import connectivity_threshold, default_density

AUTO, SIMULATED, FIGURE_1 = "auto", "simulated", "figure_1"
LP_OPTIONS = {"max_cycle_length": AUTO, "threshold": AUTO, "budget": 1.0, "confidence": 0.95, "epsilon": AUTO}
VIEW = {"shown": "lp", "hide": False, "many": False, "curve": False, "focus": "", "cycle": "", "tampered": ""}
PLAYGROUND: dict[str, Any] = SIMULATION | {"p": AUTO, "target": "", "data": SIMULATED, "factor": 1} | LP_OPTIONS | VIEW

MIN_ITEMS, MAX_ITEMS, MAX_SEED = 5, 500, 10**9
ITEM_COUNTS = (*range(MIN_ITEMS, 30), *range(30, 100, 5), *range(100, 200, 10), *range(200, MAX_ITEMS + 1, 25))
SKEWS = (1, 2, 5, 10, 20, 50, 100, 1000, 10_000)
FACTORS = (0.05, 0.1, 0.2, 0.5, 0.8, 1, 1.25, 2, 5, 10, 20)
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
        "About a tenth of the pairs lie. Methods that trust every pair (ASR, HMM) believe them; the paper's "
        "linear program (LP) finds them through inconsistent cycles.",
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
        "Recovery is exact on this dense graph. Raise γ to 0.27, just past one quarter, and Majority collapses.",
        {"n": 120, "p": 0.7, "L": math.inf, "attack": "budget_cut", "gamma": 0.24, "shown": "majority"},
    ),
    "thin": Preset(
        "Too few comparisons",
        "With three comparisons a pair, no lie can be told from bad luck, and nothing is pruned.",
        {"L": 3},
    ),
    "puppets": Preset(
        "Puppet accounts",
        "A few accounts vote one item to the top, and no cycle shows it. Switch to Consensus, which reads who voted.",
        {"n": 20, "graph": "complete", "attack": "puppets", "gamma": 0.1},
    ),
    "stuffer": Preset(
        "One account stuffs the votes",
        "A single account casts every false vote. Raise γ, and compare the target's place under HMM and Consensus.",
        {"n": 20, "graph": "complete", "attack": "stuffer", "gamma": 0.1, "shown": "consensus"},
    ),
    "printed": Preset(
        "The paper's printed constants",
        "With ε = 3.2 no cycle can be tested. Set ε to auto under Advanced, and the budget of 0.004 fails next.",
        {"epsilon": 3.2, "budget": 0.004},
    ),
}


def preset_of(values: Mapping[str, Any]) -> str:
    """The preset that has these settings, however they are viewed, or ""."""
    for name, preset in PRESETS.items():
        settings = PLAYGROUND | dict(preset.settings)
        if all(values[field] == settings[field] for field in settings.keys() - VIEW.keys()):
            return name
    return ""
