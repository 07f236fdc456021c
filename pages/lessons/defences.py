"""Lesson: where each defence fails, and what `majority` and `consensus` change."""

from collections.abc import Iterator
from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets.address import one_of
from pages.widgets.lesson import LessonPage
from pages.widgets.setting import SCENARIO_FIELDS
from robust_core._common.wording import counted, listed
from robust_core.estimators import METHODS
from robust_core.experiments.evaluation import ORACLE, Outcome, evaluate
from robust_core.teaching.presets import MAX_SEED
from robust_core.views.stage import panels
from robust_core.views.stage.parts import Controls, Part, Values, button, group, text
from robust_core.views.stage.scene import Scene

FIRST_SEED = 5  # a draw in which each case shows its point
MISLED = 0.03  # an error this far above the best that the honest pairs allow
DEFENCES = {name: METHODS[name].label for name in ("lp", "majority", "consensus")}
CASES: dict[str, tuple[str, dict[str, Any], str]] = {
    "few": ("A few lies", {"gamma": 0.08}, "Some pairs across a cut tell large lies."),
    "long": (
        "Few short cycles",
        {"graph": "communities", "gamma": 0.15},
        "The lies sit on bridges, which few short cycles cross. The LP needs cycles; Majority counts across the cut.",
    ),
    "outvoted": (
        "Outvoted items",
        {"gamma": 0.2},
        "An item may now have more lies than honest pairs, and a method that counts then sides with the lies.",
    ),
    "stealth": (
        "Inside the noise",
        {"attack": "stealth", "gamma": 0.25, "L": 50},
        "Each lie is about as small as a run of luck, and all lean one way.",
    ),
    "whole": ("A whole cut", {"attack": "whole_cut"}, "Every pair across the cut lies in step: the perfect crime."),
}

page = LessonPage(
    "defences",
    {
        "case": one_of("few", CASES),
        "seed": SCENARIO_FIELDS["seed"]._replace(default=FIRST_SEED),
        "shown": one_of("consensus", DEFENCES),
    },
    """
**ASR** and **HMM** trust every pair, and the **LP** prunes by cycles. **Majority** is exact wherever Theorem 1
allows. **Consensus** gives up that guarantee to be right more often: it learns what the lies look like. The
**Oracle** is told which pairs are honest, so it shows how well a defence could do.

Each defence has an attack that beats it.
""",
)


def settings(values: Values) -> dict[str, Any]:
    return CASES[values["case"]][1] | {"seed": values["seed"], "shown": values["shown"]}


def next_seed_with_lies(values: Values) -> int:
    seed = (values["seed"] + 1) % MAX_SEED
    while not rc.simulate(seed=seed, **CASES[values["case"]][1]).is_corrupted.any():
        seed = (seed + 1) % MAX_SEED
    return seed


def finding(scene: Scene) -> str:
    if not (lies := scene.scenario.is_corrupted.sum()):
        return "This draw holds no lie. Try another."
    errors = {name: each.metrics["error"] for name, each in scene.outcomes.items() if isinstance(each, Outcome)}
    if len(errors) < len(scene.outcomes):
        return f"This draw holds {counted(lies, 'lie')}."
    bar = errors.pop(ORACLE) + MISLED
    if scene.scenario.is_corrupted[scene.crossing].all():
        return f"This draw holds {counted(lies, 'lie')}, and no honest pair links the two sides, even for the Oracle."
    held = [scene.bench.methods[name].label for name, error in errors.items() if error <= bar]
    misled = [scene.bench.methods[name].label for name, error in errors.items() if error > bar]
    said = (
        f"This draw holds {counted(lies, 'lie')}. Within {MISLED} of the Oracle's error: {listed(held or ['none'], 5)}."
    )
    return f"{said} Further off: {listed(misled, 5)}." if misled else said


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    cases = Controls(values).pills("case", "The attack", {name: case[0] for name, case in CASES.items()})
    yield group("tools", cases, button("Another draw", seed=next_seed_with_lies(values)))
    yield text(f"{CASES[values['case']][2]} {finding(scene)}")
    table = group("table", panels.errors(scene.bench, scene.outcomes), text(panels.COLUMNS_EXPLAINED, "aside"))
    whose = group("tools", text("As pruned by", "aside"), Controls(values).pills("shown", "Whose pruning", DEFENCES))
    yield group("beside", table, group("drawn", whose, scene.graph(shading=None, height=420)))


@st.cache_data(show_spinner=False)
def why() -> str:
    outvoted = rc.simulate(seed=FIRST_SEED, **CASES["outvoted"][1])
    lp, hmm = (evaluate(outvoted, method).metrics["error"] for method in ("lp", "hmm"))
    return (
        f"In the first draw of “Outvoted items” the LP's error is {lp:.2f} and HMM's {hmm:.2f}. Averaging dilutes a "
        "lie. A defence that picks the wrong side throws the honest pairs away and believes the lie in full."
    )


page.predict(
    "Can a defence do worse than no defence at all?",
    ["No, at worst it does nothing", "Yes, it can do much worse"],
    1,
    why,
)
page.stage(["asr", "hmm", "lp", "majority", "consensus", ORACLE], settings, picture)
