"""Ready-made sweeps, with a reading of their results that is worked out from the results."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robust_core._common.defaults import SIMULATION
from robust_core.estimators import METHODS

PAPER_GAMMAS = [round(0.05 + 0.025 * step, 3) for step in range(9)]


class Study(NamedTuple):
    title: str
    question: str
    arguments: Mapping[str, Any]  # of `sweep`
    x: str
    second: str | None = None  # drawn side by side, or with `heat` as the rows of a heat map
    heat: bool = False
    metric: str = "error"
    reading: Callable[[pd.DataFrame], str] | None = None
    needs_data: bool = False

    def code(self, load: str, method: str, average: str) -> str:
        """Python that reproduces the table and its figure. `load` is an expression for the data."""
        arguments = [f"    {name}={value!r},".replace("inf", "math.inf") for name, value in self.arguments.items()]
        if self.needs_data:
            arguments.append(f'    truth=rc.rank({load}, method="asr"),')
        figure = f"curves(table, {self.x!r}, {self.metric!r}, panel={self.second!r}"
        if self.heat:
            figure = f"phase_diagram(table, {self.x!r}, {self.second!r}, {self.metric!r}, method={method!r}"
        imports = ["import math", "", "import robust_core as rc", "from robust_core import views"]
        imports += ["from robust_core.reading.catalogue import fetch"] * load.startswith("fetch(")
        imports += ["from robust_core.simulation.samples import SAMPLES"] * load.startswith("SAMPLES")
        return "\n".join(
            [
                *imports,
                "",
                "table = rc.sweep(",
                *arguments,
                ")",
                f"figure = views.{figure}, average={average!r})",
            ]
        )


def _against_the_paper(table: pd.DataFrame) -> str:
    panel = ""
    if "L" in table and table.L.nunique() > 1:
        table, panel = table[table.L.eq(table.L.min())], f"With L = {table.L.min():,.0f}: "
    mean = table.pivot_table("error", "gamma", "method")
    first, last, plain = mean.index[0], mean.index[-1], mean[["asr", "hmm"]].min(axis=1)
    agrees = plain[last] > plain[first] and mean.lp[first] < plain[first]
    worse = mean.index[mean.lp > plain]
    later = (
        f"Against that account, at γ = {worse[0]:g} the LP's mean error is worse than no defence"
        if len(worse)
        else "The LP stays ahead throughout, but is not nearly flat, as it is in that account"
        if mean.lp[last] > 2 * mean.lp[first]
        else "The LP stays ahead throughout"
    )
    return (
        f"{panel}The better of ASR and HMM goes from an error of {plain[first]:.2f} to {plain[last]:.2f} as γ grows, "
        f"and the LP starts at {mean.lp[first]:.2f}. That {'fits' if agrees else 'does not fit'} the paper's account. "
        f"{later}. It ends at {mean.lp[last]:.2f}, where Consensus has {mean.consensus[last]:.2f}."
    )


def _end_of_exactness(table: pd.DataFrame) -> str:
    densest = table[(table.p == table.p.max()) & (table.method == "majority")]
    exact = densest.groupby("gamma").exact.mean()
    return (
        f"At p = {table.p.max():g}, Majority is exact in most draws up to γ = {exact.index[exact > 0.5].max():g}. "
        "Sparse graphs seem to last longer only because an item's budget is rounded down to whole pairs."
    )


def _slope(table: pd.DataFrame) -> str:
    median = table[table.L >= 100].pivot_table("error", "L", "method")
    slope = {method: np.polyfit(np.log(median.index), np.log(median[method]), 1)[0] for method in median}
    return (
        f"From L = 100, the median error of Consensus falls as L to the power {slope['consensus']:.2f}; Theorem 3's "
        f"rate is −0.5. HMM's power is {slope['hmm']:.2f}: more comparisons cannot outvote a lie."
    ).replace(" -", " −")


STUDIES = {
    "figure4": Study(
        "Figure 4",
        "The paper's synthetic experiment: error against γ, with sampled and with exact probabilities.",
        {"gamma": PAPER_GAMMAS, "L": [SIMULATION["L"], math.inf], "trials": 50, "methods": list(METHODS)},
        "gamma",
        "L",
        reading=_against_the_paper,
    ),
    "figure5": Study(
        "Figure 5",
        "The paper's experiment on real ballots: keep 30% of the pairs, then insert false ones.",
        {"gamma": PAPER_GAMMAS, "p": 0.3, "attack": "insertion", "trials": 50, "methods": list(METHODS)},
        "gamma",
        reading=_against_the_paper,
        needs_data=True,
    ),
    "phases": Study(
        "Phase diagram",
        "Where does exact recovery end, under a cut attack held to its budget?",
        {
            "gamma": [0.15, 0.2, 0.22, 0.24, 0.26, 0.28, 0.3, 0.35],
            "p": [0.1, 0.2, 0.4, 0.7, 1.0],
            "n": 100,
            "L": math.inf,
            "attack": "budget_cut",
            "trials": 10,
            "methods": ["majority", "consensus"],
        },
        "gamma",
        "p",
        heat=True,
        metric="exact",
        reading=_end_of_exactness,
    ),
    "samples": Study(
        "Error against L",
        "What do more comparisons buy when a tenth of the pairs lie?",
        {
            "L": [3, 10, 30, 100, 300, 1000, 3000, 10_000, 100_000],
            "trials": 30,
            "methods": ["hmm", "lp", "consensus", "oracle"],
        },
        "L",
        reading=_slope,
    ),
}
