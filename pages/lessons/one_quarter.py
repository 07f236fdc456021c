"""Lesson: Theorem 2's threshold."""

import math
from typing import Any

import pandas as pd
import streamlit as st

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.frame import chart
from pages.widgets.graph import show_graph
from pages.widgets.lesson import LessonPage
from robust_core import views
from robust_core.experiments.evaluation import evaluate

SETTING: dict[str, Any] = {"n": 100, "p": 0.7, "L": math.inf, "attack": "budget_cut", "seed": 0}

page = LessonPage(
    "one_quarter",
    {"gamma": ranged(0.1, 0.0, 0.5)},
    """
A dense random graph has no sparse cut to exploit. Now limit the adversary too: it may corrupt at most a share
γ of **each item's** pairs, and it spends all of that on one cut through the middle.

Every value of γ that you try adds a point to the chart. Predict first, then hunt for the edge.
""",
)
with page.controls:
    gamma = page.address.slider("gamma", "Budget for each item, γ", 0.01)
scenario = rc.simulate(gamma=gamma, **SETTING)
outcomes = {method: evaluate(scenario, method) for method in ("hmm", "majority")}
tried = st.session_state.setdefault("gammas tried", {})
tried |= {
    (round(gamma, 2), method): {"gamma": gamma, "method": method} | outcome.metrics
    for method, outcome in outcomes.items()
}
crossing = scenario.half[scenario.data.a] != scenario.half[scenario.data.b]
with page.controls:
    lies, error = st.columns(2)
    lies.metric("Lies across the cut", f"{scenario.is_corrupted[crossing].mean():.0%}")
    error.metric("Error of Majority", f"{outcomes['majority'].metrics['error']:.3f}")
with page.picture:
    figure = views.curves(pd.DataFrame(tried.values()), "gamma", height=280)
    chart(figure.update_layout(xaxis_range=[-0.01, 0.51], yaxis_range=[-0.05, 1.3]), "tried")
    show_graph(views.graph(outcomes["majority"].ranking or scenario, scenario, height=340))

page.predict(
    "Up to which γ can the weights still be recovered exactly?",
    ["Any γ below 1/2", "Any γ below 1/4", "Only γ near 0"],
    1,
    f"About half of an item's pairs cross the cut ({crossing.mean():.0%} here), so a budget of a quarter buys half "
    "of those. **Theorem 2:** below 1/4 every cut of a dense random graph keeps an honest majority, and above it "
    "some attack breaks one. Budgets round down to whole pairs, so here the edge comes a little later.",
)
page.end(gamma=gamma, shown="majority", **SETTING)
