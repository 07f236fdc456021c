"""Ready-made sweeps, with a reading of their results that is worked out from the results."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robust_core._common.defaults import SIMULATION
from robust_core._common.wording import counted, number
from robust_core.experiments.evaluation import LIVE_OPTIONS
from robust_core.experiments.plugins import PLUGGED_ATTACKS, PLUGGED_METHODS
from robust_core.experiments.sweeps import Plan
from robust_core.simulation.nature import Fitted

PAPER_GAMMAS = [round(0.05 + 0.025 * step, 3) for step in range(9)]
COMPARED = ["asr", "hmm", "lp", "majority", "consensus"]
CLEAR_GAP = 0.05  # of the error: methods closer than this are level, however many trials there are


class Study(NamedTuple):
    title: str
    question: str
    arguments: Mapping[str, Any]  # of `sweep`
    x: str
    second: str | None = None  # drawn side by side, or with `heat` as the rows of a heat map
    heat: bool = False
    metric: str = "error"
    reading: Callable[[pd.DataFrame, str], str] | None = None  # of the table, and "mean" or "median"
    needs_data: bool = False

    def with_arguments(self, **arguments: Any) -> Study:
        return self._replace(arguments={**self.arguments, **arguments})

    def plan(self, truth: Fitted | None = None) -> Plan:
        return Plan.of(**self._watched, truth=truth)

    @property
    def _watched(self) -> dict[str, Any]:
        options = {name: given for name, given in LIVE_OPTIONS.items() if name in self.arguments["methods"]}
        return {**self.arguments, "options": options} if options else dict(self.arguments)

    def code(self, load: str, method: str, average: str, draws: int | None = None) -> str:
        """Python that reproduces the table and its figure. `load` is an expression for the data.

        With `draws`, it reproduces a sweep that was stopped after that many.
        """
        plan, arguments, cut = self.plan(), self._watched, []
        if draws is not None and draws < plan.draws:
            arguments["trials"] = math.ceil(draws * plan.trials / plan.draws)
            cut = [f"table = table.head({draws * len(plan.methods)})  # where it was stopped"]
        lines = [f"    {name}={_source(value)}," for name, value in arguments.items()]
        lines += [f'    truth=rc.rank({load}, method="asr"),'] * self.needs_data
        figure = f"curves(table, {self.x!r}, {self.metric!r}, panel={self.second!r}"
        if self.heat:
            figure = f"phase_diagram(table, {self.x!r}, {self.second!r}, {self.metric!r}, method={method!r}"

        files = [PLUGGED_METHODS.get(each.name) for each in plan.methods]
        files += [PLUGGED_ATTACKS.get(each.name) for each in plan.grid.get("attack", ())]
        plugins = [f"load_plugin(Path({file.name!r}))" for file in dict.fromkeys(files) if file]
        imports = ["import math", *["from pathlib import Path"] * bool(plugins), ""]
        imports += ["import robust_core as rc", "from robust_core import views"]
        imports += ["from robust_core.experiments.plugins import load_plugin"] * bool(plugins)
        imports += ["from robust_core.reading.catalogue import fetch"] * load.startswith("fetch(")
        imports += ["from robust_core.simulation.samples import SAMPLES"] * load.startswith("SAMPLES")
        drawing = f"figure = views.{figure}, average={average!r})"
        return "\n".join([*imports, "", *plugins, "table = rc.sweep(", *lines, ")", *cut, drawing])


def _source(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    return "math.inf" if value == math.inf else repr(value)


def _against_the_paper(table: pd.DataFrame, average: str) -> str:
    panel = ""
    if "L" in table and table.L.nunique() > 1:
        table, panel = table[table.L.eq(table.L.min())], f"With L = {table.L.min():,.0f}: "
    trials = table.pivot_table("error", ["gamma", "trial"], "method")
    error = trials.groupby("gamma").agg(average)
    first, last, plain = error.index[0], error.index[-1], error[["asr", "hmm"]].min(axis=1)
    # Methods share their draws, so a gap is judged by the spread of the differences within a draw.
    noise = trials[["asr", "hmm"]].sub(trials.lp, axis=0).groupby("gamma").sem().max(axis=1)
    lead = plain - error.lp
    lead = lead.where(lead.abs() > np.fmax(2 * noise, CLEAR_GAP * plain), 0)
    agrees = plain[last] > plain[first] and lead[first] > 0
    if (lead < 0).any():
        later = f"At γ = {lead.index[lead < 0][0]:g} the LP is clearly worse than no defence, unlike in that account"
    elif (lead == 0).any():
        later = f"At γ = {lead.index[lead == 0][0]:g} the LP is not clearly better than no defence"
    else:
        later = "The LP stays ahead throughout"
        later += ", but is not nearly flat, as it is in that account" * bool(error.lp[last] > 2 * error.lp[first])
    return (
        f"{panel}The better of ASR and HMM goes from a {average} error of {plain[first]:.2f} to {plain[last]:.2f} as γ "
        f"grows, and the LP starts at {error.lp[first]:.2f}. That {'fits' if agrees else 'does not fit'} the paper's "
        f"account. {later}. It ends at {error.lp[last]:.2f}, where Consensus has {error.consensus[last]:.2f}."
    )


def _end_of_exactness(table: pd.DataFrame, average: str) -> str:
    densest = table[(table.p == table.p.max()) & (table.method == "majority")]
    exact = densest.groupby("gamma").exact.mean()
    return (
        f"At p = {table.p.max():g}, Majority is exact in most draws up to γ = {exact.index[exact > 0.5].max():g}. "
        "Sparse graphs seem to last longer only because an item's budget is rounded down to whole pairs."
    )


def _slope(table: pd.DataFrame, average: str) -> str:
    error = table[table.L >= 100].groupby(["L", "method"]).error.agg(average).unstack()
    slope = {method: np.polyfit(np.log(error.index), np.log(error[method]), 1)[0] for method in ("consensus", "hmm")}
    return (
        f"From L = 100, the {average} error of Consensus falls as L to the power {slope['consensus']:.2f}; Theorem 3's "
        f"rate is −0.5. HMM's power is {slope['hmm']:.2f}: more comparisons cannot outvote a lie."
    ).replace(" -", " −")


def _end_of_the_defence(table: pd.DataFrame, average: str) -> str:
    shift = table.groupby(["accounts", "method"])["shift"].agg(average).unstack()
    left, votes = shift.consensus / shift.hmm, table.false_votes.max()
    held = left.index[(left <= 1 / 4).cummin()]
    start = (
        f"With {counted(held[-1], 'account')} or fewer, which is {number(votes / held[-1])} or more false votes each, "
        "Consensus leaves at most a quarter of the shift that HMM allows."
        if len(held)
        else f"From {counted(left.index[0], 'account')}, Consensus leaves {left.iloc[0]:.0%} of HMM's shift."
    )
    return (
        f"{start} With {left.index[-1]} accounts it leaves {left.iloc[-1]:.0%}: the fewer votes an account casts, the "
        "less there is to tell it from an honest one."
    )


STUDIES = {
    "figure4": Study(
        "Figure 4",
        "The paper's synthetic experiment: error against γ, with sampled and with exact probabilities.",
        {"gamma": PAPER_GAMMAS, "L": [SIMULATION["L"], math.inf], "trials": 50, "methods": COMPARED},
        "gamma",
        "L",
        reading=_against_the_paper,
    ),
    "figure5": Study(
        "Figure 5",
        "The paper's experiment on real ballots: keep some of the pairs, then insert false ones.",
        {"gamma": PAPER_GAMMAS, "p": 0.3, "attack": "insertion", "trials": 50, "methods": COMPARED},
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
    "rigged": Study(
        "Rigged votes",
        "Puppet accounts share 160 false votes for one item. How thinly must they spread them to get past?",
        {
            "accounts": [10, 20, 40, 60, 80, 100, 120, 140, 160],
            "false_votes": 160,
            "attack": "puppets",
            "graph": "complete",
            "trials": 20,
            "methods": ["consensus", "hmm", "oracle"],
        },
        "accounts",
        metric="shift",
        reading=_end_of_the_defence,
    ),
}
