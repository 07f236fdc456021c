"""Lesson: multiply the odds around a loop."""

import math
from collections.abc import Iterator
from typing import Any

import robust_core as rc
from pages.widgets.address import free_text
from pages.widgets.lesson import LessonPage
from pages.widgets.setting import FIELDS
from robust_core._common.wording import number
from robust_core.teaching.presets import FACTORS
from robust_core.views.stage.evidence import Choice, Lit, focus_text
from robust_core.views.stage.parts import Controls, Part, Values
from robust_core.views.stage.scene import Scene

SETTING: dict[str, Any] = {"n": 5, "p": 0.9, "L": math.inf, "gamma": 0, "seed": 2}

page = LessonPage(
    "cycles",
    {"factor": FIELDS["factor"], "cycle": free_text()},
    r"""
The **odds** that $u$ beats $v$ are $w_u / w_v$. Walk around a loop and multiply them, and every weight cancels:

$$
\frac{w_1}{w_2} \times \frac{w_2}{w_3} \times \frac{w_3}{w_1} = 1
$$

So a cycle whose product is not 1 is **inconsistent**: it must hold a lie, whatever the weights are. With finite
$L$ the product only has to be near 1, within a tolerance. Tamper with one pair and follow the cycles through it.
""",
)
honest = rc.simulate(**SETTING).data
pair, names = focus_text([honest.a[0], honest.b[0]]), (honest.items[honest.a[0]], honest.items[honest.b[0]])


def settings(values: Values) -> dict[str, Any]:
    return SETTING | {"tampered": pair, "focus": pair, "factor": values["factor"], "cycle": values["cycle"]}


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    data = scene.scenario.data
    yield Controls(values).slider("factor", f"Multiply the odds of {names[0]} over {names[1]} by", FACTORS)
    if not scene.result:
        return
    cycles = sorted(scene.result.cycles(names), key=lambda cycle: (len(cycle.pairs), sorted(cycle.pairs)))
    choice, odds = Choice.of(cycles, values["cycle"], "", data), [*map(number, data.wins_a / data.wins_b)]
    yield scene.graph(Lit(choice.pairs, (), "Chosen cycle"), edge_labels=odds, pruned=None, side=None, height=400)
    yield choice.part("Cycles through that pair")


page.predict(
    "One triangle is inconsistent. What does that tell you?",
    ["All three pairs are lies", "At least one is a lie, but not which", "The most lopsided pair is the lie"],
    1,
    lambda: (
        "Any of the three could be adjusted to repair it. It takes several cycles to point at one pair: all the "
        "cycles through the pair that you can move break together, and no others do. The paper's method looks for "
        "the fewest pairs that touch every broken cycle."
    ),
)
page.stage(["lp"], settings, picture)
