"""Lesson: where each defence fails, and what `majority` and `consensus` change."""

from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets.address import one_of
from pages.widgets.frame import chart
from pages.widgets.lesson import LessonPage
from pages.widgets.scoreboard import scoreboard
from pages.widgets.setting import SCENARIO_FIELDS
from robust_core import views
from robust_core.experiments.evaluation import CONTENDERS, evaluate

FIRST_SEED = 5  # a draw in which each case shows its point
CASES: dict[str, tuple[str, dict[str, Any], str]] = {
    "few": (
        "A few lies",
        {"gamma": 0.08},
        "ASR and HMM average the lies in. Any pruning method removes them.",
    ),
    "long": (
        "Few short cycles",
        {"graph": "communities", "gamma": 0.15},
        "Bridges lie on few short cycles, so the LP can miss a lie there or blame another pair. Majority counts "
        "the pairs across the cut, and needs no cycles.",
    ),
    "outvoted": (
        "Outvoted items",
        {"gamma": 0.2},
        "In many draws some item has more lies than honest pairs. The LP and Majority side with the lies. "
        "Consensus sees that the lies share one size, and that believing them makes an item implausibly strong.",
    ),
    "stealth": (
        "Inside the noise",
        {"attack": "stealth", "gamma": 0.25, "L": 50},
        "No lie stands out, so every method absorbs them.",
    ),
    "whole": (
        "A whole cut",
        {"attack": "whole_cut"},
        "Nothing is inconsistent. No method can beat the perfect crime.",
    ),
}

page = LessonPage(
    "defences",
    {"case": one_of("few", CASES), "seed": SCENARIO_FIELDS["seed"]._replace(default=FIRST_SEED)},
    """
**Majority** minimises the total size of the disagreements, and is exact wherever Theorem 1 allows.
**Consensus** gives up that guarantee to be right more often: it learns what the lies look like, and marks an
item *contested* when it overrules the majority. Each defence has an attack that beats it.
""",
)
with page.controls:
    chosen = page.address.widget(
        st.pills, "case", "The attack", list(CASES), format_func=lambda name: CASES[name][0], required=True
    )
    _, settings, moral = CASES[chosen]
    st.markdown(moral)
    seed = page.address["seed"]
    st.button("Another draw", on_click=page.address.update, kwargs={"seed": (seed + 1) % 10**9})
scenario = rc.simulate(seed=seed, **settings)
outcomes = {method: evaluate(scenario, method) for method in CONTENDERS}
with page.picture:
    chart(views.comparison(scenario, outcomes), "comparison")
    scoreboard(outcomes)

outvoted = rc.simulate(seed=FIRST_SEED, **CASES["outvoted"][1])
lp, hmm = (evaluate(outvoted, method).metrics["error"] for method in ("lp", "hmm"))
page.predict(
    "Can a defence do worse than no defence at all?",
    ["No, at worst it does nothing", "Yes, it can do much worse"],
    1,
    f"In the first draw of “Outvoted items” the LP's error is {lp:.2f} and HMM's {hmm:.2f}. Averaging dilutes a lie. "
    "A defence that picks the wrong side throws the honest pairs away and believes the lie in full.",
)
page.end(seed=seed, shown="consensus", **settings)
