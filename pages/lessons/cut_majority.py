"""Lesson: Theorem 1, and the sparse cut of Figure 2."""

import math
from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.graph import show_graph
from pages.widgets.lesson import LessonPage
from robust_core import views
from robust_core.diagnostics import identifiability, weakest_cut

SETTING: dict[str, Any] = {"n": 50, "p": 0.3, "L": math.inf, "graph": "communities", "seed": 0}

page = LessonPage(
    "cut_majority",
    {"gamma": ranged(0.1, 0.0, 0.5)},
    """
Split the items in two, any way you like. Only the pairs across that **cut** say how the two sides compare.

**Theorem 1:** the true weights can be identified exactly when honest pairs outnumber corrupted ones across
*every* cut. Below, as in the paper's Figure 2, two dense communities hang together on a few bridges.
""",
)
with page.controls:
    gamma = page.address.slider("gamma", "Effort against the bridges, γ", 0.05)
scenario = rc.simulate(gamma=gamma, **SETTING)
result = rc.rank(scenario.data, "majority")
with page.controls:
    lies, error = st.columns(2)
    lies.metric("Corrupted pairs", f"{scenario.is_corrupted.sum()} of {scenario.data.n_pairs}")
    error.metric("Error of Majority", f"{scenario.error(result.scores):.3f}")
with page.picture:
    show_graph(views.graph(result, scenario, height=500))
    st.text(identifiability(scenario.data, scenario.is_corrupted, truth=scenario.truth, hint=scenario.side).summary)

weakest = weakest_cut(scenario.data)
page.predict(
    "What share of all the pairs must an adversary corrupt to hide the truth here?",
    ["Half", "A quarter", "About one in a hundred"],
    2,
    f"It needs {weakest.pairs_needed} of the {len(weakest.pairs)} bridges, which is "
    f"{weakest.pairs_needed / scenario.data.n_pairs:.1%} of the pairs. All the honest pairs inside the communities say "
    "nothing about the gap between them. Robustness belongs to the graph, not to the amount of data.",
)
page.end(gamma=gamma, shown="majority", **SETTING)
