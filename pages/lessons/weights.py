"""Lesson: BTL, and what L buys."""

from typing import Any

import numpy as np

import robust_core as rc
from pages.widgets.frame import chart
from pages.widgets.graph import show_graph
from pages.widgets.lesson import LessonPage
from pages.widgets.setting import SCENARIO_FIELDS, sample_size_slider
from pages.widgets.work import remember
from robust_core import views
from robust_core.experiments.evaluation import evaluate

SETTING: dict[str, Any] = {"n": 6, "p": 0.8, "gamma": 0, "seed": 2}

page = LessonPage(
    "weights",
    {"L": SCENARIO_FIELDS["L"]._replace(default=10)},
    r"""
Give every item a hidden **weight**. When two meet, the chance that one wins is its share of their combined
weight: $w_u / (w_u + w_v)$. That is the Bradley-Terry-Luce model.

We never see the weights. We see some pairs, each compared $L$ times, and work backward to the weights that make
those results most likely. Each line shows the score of the lower-numbered item first.
""",
)
with page.controls:
    L = sample_size_slider(page.address)
scenario = rc.simulate(L=L, **SETTING)
data, (result, _, metrics) = scenario.data, evaluate(scenario, "hmm")
assert result
page.controls.metric("Error: L1 distance from the true weights", f"{metrics['error']:.3f}")

with page.picture:
    scores = [f"{a:.0%}" if data.exact else f"{a:,.0f}–{b:,.0f}" for a, b in zip(data.wins_a, data.wins_b, strict=True)]
    show_graph(views.graph(result, edge_labels=scores, height=340))
    chart(views.weight_bars(data.items, scenario.weights, {"hmm": result.weights}), "weights")


def mean_error(L: int) -> float:
    draws = (rc.simulate(SETTING["n"], SETTING["p"], L, gamma=0, seed=seed) for seed in range(30))
    return float(np.mean([draw.error(rc.rank(draw.data, "hmm").scores) for draw in draws]))


few, many = remember("lesson", "weights", lambda: (mean_error(100), mean_error(10_000)))
page.predict(
    "With 100 times as many comparisons, the error becomes…",
    ["100 times smaller", "10 times smaller", "about the same"],
    1,
    f"Noise shrinks like 1/√L. Over 30 draws the mean error is {few:.3f} at L = 100 and {many:.4f} at L = 10,000, "
    f"which is {few / many:.0f} times smaller. Every further digit costs a hundred times the data.",
)
page.end(L=L, shown="hmm", **SETTING)
