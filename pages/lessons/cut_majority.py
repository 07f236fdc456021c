"""Lesson: Theorem 1, and the sparse cut of Figure 2."""

import math
from collections.abc import Iterator
from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.lesson import LessonPage
from robust_core.diagnostics import weakest_cut
from robust_core.views.stage.parts import Controls, Part, Values, text
from robust_core.views.stage.scene import Scene

SETTING: dict[str, Any] = {"n": 50, "p": 0.3, "L": math.inf, "graph": "communities", "seed": 0}

page = LessonPage(
    "cut_majority",
    {"gamma": ranged(0.15, 0.0, 0.5)},
    """
Split the items in two, any way you like. Only the pairs across that **cut** say how the two sides compare.

**Theorem 1:** the true weights can be identified exactly when honest pairs outnumber corrupted ones across
*every* cut. The method **Majority** follows most of the pairs across each cut, and prunes the rest.

Here, as in the paper's Figure 2, two dense communities hang together on a few bridges.
""",
)


@st.cache_data(show_spinner=False)
def why() -> str:
    data = rc.simulate(gamma=0, **SETTING).data
    weakest = weakest_cut(data)
    return (
        f"It needs {weakest.pairs_needed} of the {len(weakest.pairs)} bridges, which is "
        f"{weakest.pairs_needed / data.n_pairs:.1%} of the pairs. All the honest pairs inside the communities say "
        "nothing about the gap between them. Robustness belongs to the graph, not to the amount of data."
    )


@st.cache_data(show_spinner=False, max_entries=100)
def lies(gamma: float) -> int:
    return int(rc.simulate(gamma=gamma, **SETTING).is_corrupted.sum())


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    gammas = {lies(gamma): gamma for gamma in (*(step / 40 for step in range(20, -1, -1)), values["gamma"])}
    stops = {gamma: f"{count} of {scene.crossing.sum()}" for count, gamma in gammas.items()}
    yield Controls(values).slider("gamma", "Bridges that lie", stops)
    yield text(f"The error of Majority is {scene.error('majority')}.")
    yield scene.graph(height=470)
    yield text(scene.verdict().summary)


page.predict(
    "What share of all the pairs must an adversary corrupt to hide the truth here?",
    ["Half", "A quarter", "About one in a hundred"],
    2,
    why,
)
page.stage(["majority"], lambda values: SETTING | {"gamma": values["gamma"], "shown": "majority"}, picture)
