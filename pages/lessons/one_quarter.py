"""Lesson: Theorem 2's threshold."""

import math
from collections.abc import Iterator
from typing import Any

from pages.widgets.address import ranged
from pages.widgets.lesson import LessonPage
from robust_core.views.stage import panels
from robust_core.views.stage.parts import Controls, Part, Values, group, play, text
from robust_core.views.stage.scene import Scene

SETTING: dict[str, Any] = {"n": 100, "p": 0.7, "L": math.inf, "attack": "budget_cut", "seed": 0, "shown": "majority"}
STOPS = [step / 100 for step in range(51)]

page = LessonPage(
    "one_quarter",
    {"gamma": ranged(0.05, 0.0, 0.5)},
    """
A dense random graph has no sparse cut to exploit. Now limit the adversary too: it may corrupt at most a share
γ of **each item's** pairs, and it spends all of that on one cut through the middle.

The chart is drawn only as far as you have raised γ. Predict first, then hunt for the edge.
""",
)


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    slider = Controls(values).slider("gamma", "Budget for each item, γ", STOPS)
    yield group("sliders", play("gamma", "Play γ upward", panels.GAMMAS), slider)
    yield text(
        f"{scene.scenario.is_corrupted[scene.crossing].mean():.0%} of the pairs across the cut lie. "
        f"The error of Majority is {scene.error('majority')}, and of the plain fit (HMM) {scene.error('hmm')}."
    )
    yield group("beside", scene.curve(STOPS), group("drawn", scene.graph(shading=None, height=420)))


page.predict(
    "Up to which γ can the weights still be recovered exactly?",
    ["Any γ below 1/2", "Any γ below 1/4", "Only γ near 0"],
    1,
    lambda: (
        "About half of an item's pairs cross the cut, so a budget of a quarter buys half of those. **Theorem 2:** "
        "below 1/4 every cut of a dense random graph keeps an honest majority, and above it some attack breaks one. "
        "Budgets round down to whole pairs, so here the edge comes a little later."
    ),
)
page.stage(["hmm", "majority"], lambda values: SETTING | {"gamma": values["gamma"], "curve": True}, picture)
