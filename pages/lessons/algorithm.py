"""Lesson: Algorithm 1, stepped forward and back on one graph."""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.address import free_text, ranged
from pages.widgets.lesson import LessonPage
from robust_core._common.defaults import SIMULATION
from robust_core._common.wording import counted, number
from robust_core.comparisons import Floats
from robust_core.estimators.asr import random_walk
from robust_core.estimators.lp import figure_3
from robust_core.estimators.lp.cover import cycle_search, paper_constants
from robust_core.estimators.sample import Sample
from robust_core.experiments.evaluation import theorem_3_bound
from robust_core.views.stage import panels
from robust_core.views.stage.evidence import Choice, Lit
from robust_core.views.stage.parts import Controls, Part, Values, button, group, text
from robust_core.views.stage.scene import Scene

SETTING: dict[str, Any] = {"n": 9, "p": 0.6, "gamma": 0.15, "attack": "random", "seed": 63}  # some blame is fractional
BUDGET, LONGEST_WALK = 1.0, 30


@st.cache_resource(show_spinner=False)
def solved() -> tuple[rc.Scenario, Floats, rc.Ranking]:
    """The blame comes from the very program that step 2 shows."""
    scenario = rc.simulate(**SETTING)
    data = scenario.data
    x = figure_3.solve_by_listing(cycle_search(Sample.of(data)).test, BUDGET)
    assert x is not None
    over = x >= paper_constants(data.n_items, data.n_pairs)[1]
    dropped = zip(data.names[data.a[over]], data.names[data.b[over]], strict=True)
    return scenario, x.round(3), rc.rank(data, "asr", drop=list(dropped))


scenario, x, result = solved()
data, blames = scenario.data, [f"x = {number(blame)}" if blame else "" for blame in x]
length, threshold, printed_budget = paper_constants(data.n_items, data.n_pairs)
skew, epsilon, bound = theorem_3_bound(scenario)
UNSEEN: dict[str, Any] = {"corrupted": None, "pruned": None, "scores": None, "height": 380}  # by the algorithm, so far
PRUNED: dict[str, Any] = {"pruned": result.pruned, "shading": None, "height": 380}


def find(scene: Scene, values: Values) -> Iterator[Part | None]:
    choice = Choice.of(result.cycles(), values["cycle"], "None was found.", data)
    yield text(f"Test each cycle of up to {length} pairs. A product of odds too far from 1 proves a lie on it.")
    yield scene.graph(Lit(choice.pairs, (), "Chosen cycle", choice.odds), **UNSEEN)
    yield choice.part("Inconsistent cycles, worst first")


def solve(scene: Scene, values: Values) -> Iterator[Part | None]:
    yield text(
        "Give each pair a blame x from 0 to 1, so that every inconsistent cycle carries at least 1 and the total is "
        f"as small as can be. Here it is {number(x.sum())}. The paper also limits each item's blame to a budget; that "
        f"limit is off here (budget = {BUDGET:g})."
    )
    yield scene.graph(Lit(np.flatnonzero(x).tolist(), (), "Blamed"), edge_labels=blames, shading=None, **UNSEEN)
    yield text("The paper's Figure 3 in CVXPY. This code gave the numbers above:", "aside")
    yield text(inspect.getsource(figure_3.solve_figure_3), "code")


def round_up(scene: Scene, values: Values) -> Iterator[Part | None]:
    degree, n = 2 * data.n_pairs / data.n_items, data.n_items
    yield text(
        f"{counted(((x > 0) & (x < 1)).sum(), 'pair')} share their blame, so round it: a pair goes if x is at least "
        f"ln(np) / (5 ln n). With the graph's own {degree:.2f} pairs an item for np, that is ln {degree:.2f} / "
        f"(5 ln {n}) = {threshold:.2f}, which picks {result.pruned.sum()} of the {data.n_pairs} pairs."
    )
    lit = Lit(np.flatnonzero(result.pruned).tolist(), (), "Over the threshold")
    yield scene.graph(lit, edge_labels=blames, shading=None, **UNSEEN)


def prune(scene: Scene, values: Values) -> Iterator[Part | None]:
    lies, pruned = scenario.is_corrupted, result.pruned
    yield text(
        f"Drop them, and peek at the truth: {counted(lies.sum(), 'pair')} lied, and {np.sum(lies & pruned)} of them "
        f"are gone. The price is {counted((pruned & ~lies).sum(), 'honest pair')}."
    )
    yield scene.graph(scores=None, **PRUNED)


def walk(scene: Scene, values: Values) -> Iterator[Part | None]:
    kept = ~result.pruned
    walked = random_walk(result.sample.graph, data.wins_a * kept, data.wins_b * kept, values["walk"])
    yield text(
        "A walker picks one of its item's remaining comparisons and moves to the winner. Its time at each item, over "
        "that item's number of comparisons, settles on the weights. This is Accelerated Spectral Ranking (ASR)."
    )
    yield Controls(values).slider("walk", "Steps walked", range(LONGEST_WALK + 1))
    weights = panels.weights(data.items, scenario.weights, walked, "lp")
    yield group("beside", weights, scene.graph(scores=walked, **PRUNED))


def read_off(scene: Scene, values: Values) -> Iterator[Part | None]:
    yield text(
        f"The error is {scenario.error(result.scores):.3f}, against {scene.error('asr')} with no pruning. Theorem 3 "
        f"allows c · b² · ln b · √(ln n / L), where b = {skew:.2f} is the best weight over the worst. That is "
        f"{bound:.1f} times c, though no error can exceed 2: the bound gives only the rate in L."
    )
    weights = panels.weights(data.items, scenario.weights, result.weights, "lp")
    yield group("beside", weights, scene.graph(scores=result.scores, **PRUNED))


STEPS = {
    "Find the cycles": find,
    "Solve the LP": solve,
    "Apply the threshold": round_up,
    "Prune": prune,
    "Walk at random": walk,
    "Read off the weights": read_off,
}


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    title, show = list(STEPS.items())[(step := values["step"]) - 1]
    yield group(
        "tools",
        button("← Back", disabled=step == 1, step=step - 1),
        button("Forward →", disabled=step == len(STEPS), step=step + 1),
        text(f"Step {step} of {len(STEPS)}: {title}", "title"),
    )
    yield from show(scene, values)


@st.cache_data(show_spinner=False)
def why() -> str:
    try:
        rc.rank(data, "lp", budget=printed_budget)
        with_budget = "The printed budget happens to suffice."
    except rc.InputError as refusal:
        with_budget = f"The printed budget fails too. {refusal}"
    return (
        f"They are made for enormous n and L. Here the tolerance ε is {epsilon:.2f}, so any product passes, "
        f"and {rc.rank(data, 'lp', epsilon=epsilon).pruned.sum()} pairs are pruned. {with_budget} So this app tests "
        "cycles by exact binomial intervals, and leaves the budget off."
    )


page = LessonPage(
    "algorithm",
    {
        "step": ranged(1, 1, len(STEPS), whole=True),
        "walk": ranged(0, 0, LONGEST_WALK, whole=True),
        "cycle": free_text(),
    },
    f"""
The paper's defence turns inconsistent cycles into blame with a linear program, the **LP**. It **prunes** the blamed
pairs, which is to drop them, and ranks what is left.

Here there are $n$ = {data.n_items} items. Each pair is compared with the chance $p$ = {SETTING["p"]}, and then
$L$ = {SIMULATION["L"]:,} times. A few pairs report a random result.
""",
)
page.predict(
    "The paper also prints a tolerance for the cycles, and a budget of blame for each item. Run it with those. "
    "What happens?",
    ["The same result", "It prunes too much", "It cannot prune at all"],
    2,
    why,
)
page.stage(["asr"], lambda values: SETTING | {"cycle": values["cycle"]}, picture)
