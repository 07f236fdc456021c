"""Lesson: BTL, and what L buys."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.lesson import LessonPage
from pages.widgets.setting import SCENARIO_FIELDS
from robust_core.views.stage import knobs, panels
from robust_core.views.stage.parts import Controls, Part, Values, group, text
from robust_core.views.stage.scene import Scene

SETTING: dict[str, Any] = {"n": 6, "p": 0.8, "gamma": 0, "seed": 2}

page = LessonPage(
    "weights",
    {"L": SCENARIO_FIELDS["L"]._replace(default=10)},
    r"""
Give every item a hidden **weight**. When two meet, the chance that one wins is its share of their combined
weight: $w_u / (w_u + w_v)$. That is the Bradley-Terry-Luce model.

We never see the weights. We see some pairs, each compared $L$ times, and work backward to the weights that make
those results most likely. The paper calls this plain fit **HMM**, after Hunter's MM algorithm.
""",
)


@st.cache_data(show_spinner=False)
def mean_error(L: int) -> float:
    draws = (rc.simulate(SETTING["n"], SETTING["p"], L, gamma=0, seed=seed) for seed in range(30))
    return float(np.mean([draw.error(rc.rank(draw.data, "hmm").scores) for draw in draws]))


def why() -> str:
    few, many = mean_error(100), mean_error(10_000)
    return (
        f"Noise shrinks like 1/√L. Over 30 draws the mean error is {few:.3f} at L = 100 and {many:.4f} at L = 10,000, "
        f"which is {few / many:.0f} times smaller. Every further digit costs a hundred times the data."
    )


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    data = scene.scenario.data
    results = zip(data.wins_a, data.wins_b, strict=True)
    scores = [f"{a:.0f}–{b:.0f}" if values["L"] <= 100 else f"{a / (a + b):.0%}" for a, b in results]
    yield knobs.sample_size(Controls(values))
    yield text(f"The error is {scene.error('hmm')}: the gaps between the true and the estimated weights, added up.")
    yield scene.graph(edge_labels=scores, corrupted=None, side=None, shading=None, height=340)
    yield text("Each line gives the result of the lower-numbered item first.", "aside")
    if scene.result:
        yield group("beside", panels.weights(data.items, scene.scenario.weights, scene.result.weights, "hmm"))


page.predict(
    "With 100 times as many comparisons, the error becomes…",
    ["100 times smaller", "10 times smaller", "about the same"],
    1,
    why,
)
page.stage(["hmm"], lambda values: SETTING | {"L": values["L"], "shown": "hmm"}, picture)
