"""Lesson: multiply the odds around a loop."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.graph import choose_cycle, show_graph
from pages.widgets.lesson import LessonPage
from robust_core._common.wording import number
from robust_core.views.graph_view import draw

SETTING: dict[str, Any] = {"n": 5, "p": 0.9, "L": math.inf, "seed": 2}

page = LessonPage(
    "cycles",
    {"factor": ranged(1.0, 0.05, 20)},
    r"""
The **odds** that $u$ beats $v$ are $w_u / w_v$. Walk around a loop and multiply them, and every weight cancels:

$$
\frac{w_1}{w_2} \times \frac{w_2}{w_3} \times \frac{w_3}{w_1} = 1
$$

So a cycle whose product is not 1 must hold a lie, whatever the weights are. With finite $L$ it only has to be
near 1. Tamper with one pair and follow the cycles through it.
""",
)
honest = rc.simulate(gamma=0, **SETTING).data
pair = honest.items[honest.a[0]], honest.items[honest.b[0]]
with page.controls:
    stops = [0.05, 0.1, 0.2, 0.5, 0.8, 1, 1.25, 2, 5, 10, 20]
    factor = page.address.scale("factor", f"Multiply the odds of {pair[0]} over {pair[1]} by", stops)
lie = np.arange(honest.n_pairs) == 0
odds = honest.wins_a / honest.wins_b * np.where(lie, factor, 1)
result = rc.rank(replace(honest, wins_a=odds / (1 + odds), wins_b=1 / (1 + odds)), "lp", misfit=0)

with page.picture:
    graph_place = st.container()
    lit = choose_cycle(result.cycles(pair), "Cycles through that pair", none="No cycle passes through it.")
    with graph_place:
        view = draw(
            result.data,
            corrupted=lie & (factor != 1),
            edge_labels=[*map(number, odds)],
            lit_pairs=lit,
            lit_label="Chosen cycle",
        )
        show_graph(view)
    st.caption("Lines show the odds of the lower-numbered item. Walking a line the other way divides by them.")

page.predict(
    "One triangle is inconsistent. What does that tell you?",
    ["All three pairs are lies", "At least one is a lie, but not which", "The most lopsided pair is the lie"],
    1,
    "Any of the three could be adjusted to repair it. It takes several cycles to point at one pair: here "
    f"{len(result.cycles(pair))} listed cycles share the pair that you can move, and all of them break together. "
    "The paper's method looks for the fewest pairs that touch every broken cycle.",
)
page.end(**SETTING | {"n": 10, "p": 0.7, "gamma": 0.12})
