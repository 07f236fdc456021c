"""Lesson: Figure 1's cut attack leaves no trace."""

import math
from collections.abc import Iterator
from typing import Any

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.lesson import LessonPage
from robust_core.simulation import five_items
from robust_core.teaching.presets import FIGURE_1
from robust_core.views.stage import panels
from robust_core.views.stage.parts import Controls, Part, Values, group, text
from robust_core.views.stage.scene import Scene

SETTING: dict[str, Any] = {"data": FIGURE_1, "attack": "whole_cut", "seed": 0, "shown": "hmm"}  # this S is {1, 2}

page = LessonPage(
    "perfect_crime",
    {"alpha": ranged(0.6, 0.05, 0.95)},
    """
An adversary wants to misplace items 1 and 2, the set **S**. It invents weights in which S holds a share α of
the total, with the ratios inside each side left alone. Then it rewrites only the pairs that **cross the cut**
between S and the rest, to match.

The true weights are those of the paper's Figure 1.
""",
)


def why() -> str:
    pairs = rc.rank(five_items(alpha=page.address["alpha"]).data, "hmm").pairs
    return (
        f"The claimed weights explain every pair: the largest mismatch is "
        f"{(pairs.observed - pairs.expected).abs().max():.1%}. An honest world with those weights would give this very "
        "graph, so nothing can tell the two apart. A defence needs some honest pairs across the cut."
    )


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    scenario, data = scene.scenario, scene.scenario.data
    yield Controls(values).slider("alpha", "Weight claimed for S, α", [step / 20 for step in range(1, 20)])
    if not scene.result:
        return
    true, seeming = scenario.weights[scenario.half].sum(), scene.result.weights[scenario.half].sum()
    effect = f"The lies make it look {'stronger' if seeming > true else 'weaker'}: it seems to hold {seeming:.0%}."
    if math.isclose(values["alpha"], true):
        effect = "To claim just that is no lie."
    yield text(f"S truly holds {true:.0%} of the weight. {effect}")
    yield scene.graph(edge_labels=[f"{p:.0%}" for p in data.observed], pruned=None, height=340)
    yield text("Each line shows how often the lower-numbered item wins.", "aside")
    yield group("beside", panels.weights(data.items, scenario.weights, scene.result.weights, "hmm"))


page.predict(
    "Given only the corrupted graph, can a clever enough algorithm notice the attack?",
    ["Yes, the lie will not fit the other pairs", "Only if α is extreme", "No, never"],
    2,
    why,
)
page.stage(["hmm"], lambda values: SETTING | {"alpha": values["alpha"]}, picture)
