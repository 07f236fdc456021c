"""Move the parameters, and watch the corrupted graph and each method's error."""

import time
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import robust_core as rc
from pages.widgets import setting, sources
from pages.widgets.address import Address, labels
from pages.widgets.frame import chart, explain
from pages.widgets.graph import show_graph
from pages.widgets.inspector import Lit, focus_on_point, focus_text, focused_items, inspect
from pages.widgets.scoreboard import glossary, scoreboard
from pages.widgets.work import OutOfPatience, patience, remember, remembered, working
from robust_core import views
from robust_core._common import progress
from robust_core.diagnostics import Identifiability, identifiability
from robust_core.estimators import METHODS
from robust_core.experiments.evaluation import CONTENDERS, Outcome, evaluate
from robust_core.experiments.pool import worker_pool
from robust_core.experiments.sweeps import Plan, tidy
from robust_core.simulation import ATTACKS
from robust_core.views.graph_view import scenario_places

LP_PATIENCE, LP_SECONDS = 0.3, 20  # before the page is drawn without it, and before it gives up
OTHER_DRAWS, OTHER_DRAWS_SECONDS = 30, 20
FAILING_CUT = "cut"

address = Address("playground", setting.FIELDS)
real = address["data"] != setting.SIMULATED
with st.sidebar:
    look_at = setting.preset_picker(address)
    setting.scenario_controls(address, real=real)
    if (advanced := st.expander("Advanced", key="advanced", on_change="rerun")).open:
        with advanced:
            address.pick("data", "Honest data", {setting.SIMULATED: "Simulated"} | sources.TITLES)
            setting.weight_controls(address, real=real)
            setting.lp_controls(address)

settings = setting.chosen(address, setting.SCENARIO_FIELDS)
lp_options = setting.chosen(address, setting.LP_FIELDS) | {"seconds": LP_SECONDS}
key = (sources.identity(address["data"]), *settings.items())
lp_key = (*key, *lp_options.items())

headline = st.container(gap="xsmall")
left, right = st.columns([5, 3], gap="medium")
with left, st.container(horizontal=True, vertical_alignment="center"):
    shown = address.buttons("shown", "Whose pruning", labels(METHODS), label_visibility="collapsed")
    hide = address.widget(st.toggle, "hide", "Hide the truth", help="Show only what the algorithm sees.")
graph_place, status = left.container(), headline.empty()

outcomes: dict[str, Outcome] = {}
lp_refusal, lp_pending = "", False
try:
    with working(status):
        truth = setting.truth(address)
        scenario = remember("scenario", key, lambda: rc.simulate(**settings, truth=truth))
        for method in CONTENDERS:
            if method != "lp":
                outcomes[method] = remember(method, key, partial(evaluate, scenario, method))
                continue
            try:
                with patience(LP_PATIENCE):
                    outcomes["lp"] = remember("lp", lp_key, lambda: evaluate(scenario, "lp", lp_options))
            except OutOfPatience:
                lp_pending = True
            except rc.InputError as refusal:
                lp_refusal = str(refusal)
except rc.InputError as refusal:
    with graph_place:
        explain(refusal, "This setting cannot be drawn")
    st.stop()

data, lp = scenario.data, outcomes["lp"].ranking if "lp" in outcomes else None
result = outcomes.get(shown, outcomes["hmm"]).ranking
assert result
status.text(look_at or sources.credit(address["data"]) or ATTACKS[address["attack"]].summary)


def verdict() -> Identifiability:
    check = partial(identifiability, data, scenario.is_corrupted, truth=scenario.truth, hint=scenario.side, seconds=1)
    return remember("verdict", key, check)


def other_draws() -> pd.DataFrame:
    grid = settings | {"seed": settings["seed"] + 1}
    study = Plan.of(OTHER_DRAWS, list(outcomes), truth=truth, options={"lp": lp_options | {"seconds": 3}}, **grid)
    finished, deadline = [], time.monotonic() + OTHER_DRAWS_SECONDS
    for draw in study.run(worker_pool(polite=True), in_flight=4):
        finished.append(draw)
        progress.report("Running other draws", len(finished) / study.draws)
        if time.monotonic() > deadline:
            break
    return tidy(finished)


def focus_on(items: list[int]) -> None:
    address.update(focus=focus_text(items))


with left, st.container(gap="xsmall"):
    if address["focus"] == FAILING_CUT and not hide and (cut := verdict()).side is not None:
        assert cut.crossing is not None
        lit = Lit(np.flatnonzero(cut.crossing).tolist(), np.flatnonzero(cut.side).tolist(), "Failing cut")
    else:
        lit = inspect(result, focused_items(address["focus"], data), None if hide else scenario, lp)
    for note in (*scenario.notes, *(lp.method_notes if lp else ())):
        st.text(note)
    verdict_place = st.container(horizontal=True, vertical_alignment="center", wrap=False)

with graph_place:
    honest_key = (key[0], *(address[name] for name in ("n", "p", "graph", "seed")))
    places = remember("places", honest_key, lambda: scenario_places(scenario))
    show_graph(views.graph(result, scenario, hide_truth=hide, places=places, height=470, **lit.drawing()), focus_on)

with right:
    many_ready = address["many"] and remembered("others", lp_key)
    others = remember("others", lp_key, other_draws) if many_ready else None
    chart(
        views.comparison(scenario, outcomes, shown=shown, lit_items=lit.items, other_draws=others, height=440),
        "comparison",
        selection_mode="points",
        on_select=partial(focus_on_point, address, "comparison"),
    )
    scoreboard(outcomes)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        address.widget(st.toggle, "many", f"{OTHER_DRAWS} other draws")
        with st.popover("What is all this?", type="tertiary"):
            glossary()

if lp_refusal:
    with headline:
        explain(lp_refusal, "The LP has no answer, so it prunes nothing here")

# Everything below may be slow, and runs with the page already drawn.
if lp_pending or (address["many"] and not many_ready):
    with working(status):
        with suppress(rc.InputError):  # remembered, and shown by the rerun
            remember("lp", lp_key, lambda: evaluate(scenario, "lp", lp_options))
        if address["many"] and not lp_pending:
            remember("others", lp_key, other_draws)
    st.rerun()

if not hide:
    found = verdict()
    rates = f"Corrupted: {scenario.rate:.1%} of all pairs, and {scenario.item_rates.max():.0%} of the worst-hit item's."
    verdict_place.text(f"{rates} {found.summary}", width="stretch")
    if found.verdict == "fails":
        showing = address["focus"] == FAILING_CUT
        verdict_place.button(
            "Hide the cut" if showing else "Show the cut",
            on_click=lambda: address.update(focus="" if showing else FAILING_CUT),
        )
