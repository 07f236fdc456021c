"""Lesson: Algorithm 1, stepped forward and back on one graph."""

import inspect
from typing import Any

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.frame import chart
from pages.widgets.graph import choose_cycle, show_graph
from pages.widgets.lesson import LessonPage
from robust_core import views
from robust_core._common.wording import number
from robust_core.estimators.asr import random_walk
from robust_core.estimators.lp import figure_3
from robust_core.estimators.lp.cover import paper_constants
from robust_core.experiments.evaluation import theorem_3_bound
from robust_core.views.graph_view import draw, scenario_places

SETTING: dict[str, Any] = {"n": 10, "p": 0.6, "gamma": 0.12, "seed": 0}
STEPS = [
    "Find the cycles",
    "Solve the LP",
    "Apply the threshold",
    "Prune",
    "Walk at random",
    "Read off the weights",
]

page = LessonPage(
    "algorithm",
    {"step": ranged(1, 1, len(STEPS), whole=True), "walk": ranged(0, 0, 30, whole=True)},
    "The paper's defence turns inconsistent cycles into blame, drops the blamed pairs, and ranks what is left.",
)
address, step = page.address, page.address["step"]
scenario = rc.simulate(**SETTING)
data, result = scenario.data, rc.rank(scenario.data, "lp")
assert result.x is not None
length, threshold, budget = paper_constants(data.n_items, data.n_pairs)
skew, epsilon, bound = theorem_3_bound(scenario)
drawing: dict[str, Any] = {"places": scenario_places(scenario), "height": 380}
graph_place = page.picture.container()

with page.controls:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("← Back", disabled=step == 1, on_click=address.update, kwargs={"step": step - 1})
        st.button(
            "Forward →",
            type="primary",
            disabled=step == len(STEPS),
            on_click=address.update,
            kwargs={"step": step + 1},
        )
        st.markdown(f"**Step {step} of {len(STEPS)}: {STEPS[step - 1]}**")
    if step == 1:
        st.markdown(f"Test each cycle of up to {length} pairs. A product of odds too far from 1 proves a lie on it.")
        with page.picture:
            lit = choose_cycle(result.cycles(), "Inconsistent cycles, worst first", none="None was found.")
        drawing |= {"lit_pairs": lit, "lit_label": "Chosen cycle"}
    if step in (2, 3):
        drawing["edge_labels"] = [f"x = {number(x)}" if x else "" for x in result.x]
    if step == 2:
        st.markdown(
            "Give each pair a blame $x(e)$ from 0 to 1, so that every inconsistent cycle carries at least 1 and the "
            f"total is as small as can be. Here the total is {number(result.x.sum())}. Unmarked pairs get none."
        )
        drawing |= {"lit_pairs": np.flatnonzero(result.x), "lit_label": "Blamed"}
        page.picture.caption("The paper's Figure 3, as code:")
        page.picture.code(inspect.getsource(figure_3.solve_figure_3))
    if step == 3:
        st.markdown(
            rf"Blame can be fractional, so round it: a pair goes if $x(e) \ge \ln(np) / (5 \ln n)$ = {threshold:.2f}. "
            f"That picks {result.pruned.sum()} of the {data.n_pairs} pairs."
        )
        drawing |= {"lit_pairs": np.flatnonzero(result.pruned), "lit_label": "Over the threshold"}
    if step >= 4:
        drawing |= {"pruned": result.pruned, "corrupted": scenario.is_corrupted}
    if step == 4:
        caught = np.sum(result.pruned & scenario.is_corrupted)
        st.markdown(
            f"Now peek at the truth: {scenario.is_corrupted.sum()} pairs were corrupted, and {caught} are gone."
        )
    if step == 5:
        st.markdown(
            "A walker picks one of its item's remaining comparisons and moves to the winner. Its time at each item, "
            "over that item's number of comparisons, settles on the weights. This is Accelerated Spectral Ranking."
        )
        walked = random_walk(
            result.sample.graph,
            data.wins_a * ~result.pruned,
            data.wins_b * ~result.pruned,
            address.slider("walk", "Steps walked"),
        )
        drawing["scores"] = walked
        with page.picture:
            chart(views.weight_bars(data.items, scenario.weights, {"lp": walked}, 260), "weights")
    if step == 6:
        plain = rc.rank(data, "asr")
        st.markdown(
            f"The error is **{scenario.error(result.scores):.3f}**, against {scenario.error(plain.scores):.3f} with no "
            rf"pruning. Theorem 3 allows $c\,b^2 \ln b \sqrt{{\ln n / L}}$. With this skew of $b$ = {skew:.0f} "
            f"that is **{number(bound)}** times $c$, though no error can exceed 2: it gives only the rate in $L$."
        )
        drawing["scores"] = result.scores
        with page.picture:
            chart(
                views.weight_bars(data.items, scenario.weights, {"asr": plain.weights, "lp": result.weights}, 260),
                "weights",
            )

with graph_place:
    show_graph(draw(data, **drawing))

printed = rc.rank(data, "lp", epsilon=epsilon)
try:
    rc.rank(data, "lp", budget=budget)
    with_budget = "The printed budget happens to suffice."
except rc.InputError as refusal:
    with_budget = f"The printed budget fails too. {refusal}"
page.predict(
    "Run it with the constants exactly as the paper prints them. What happens?",
    ["The same result", "It prunes too much", "It cannot prune at all"],
    2,
    f"They are made for enormous n and L. Here ε = {epsilon:.2f}, the bounds on a cycle's product turn negative, and "
    f"{printed.pruned.sum()} pairs are pruned. {with_budget} So this app tests cycles by exact binomial intervals.",
)
page.end(**SETTING)
