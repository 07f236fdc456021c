"""Rank your own comparisons, and see how far the ranking can be trusted."""

from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets import audit_tabs, setting, sources
from pages.widgets.address import Address, labels, one_of
from pages.widgets.frame import explain
from pages.widgets.work import remember, working
from robust_core.diagnostics import Audit
from robust_core.estimators import METHODS
from robust_core.reading import ColumnsNeeded
from robust_core.views.ranking_figures import SCALES

address = Address(
    "audit",
    {
        "data": one_of("rigged", sources.TITLES),
        "method": one_of("consensus", METHODS),
        "scale": one_of("score", SCALES),
    },
)
st.title("Audit your comparisons", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    name = address.pick("data", "Data", sources.TITLES, width=300, help="↓ marks public data, fetched when chosen.")
    method = address.pick("method", "Method", labels(METHODS), width=160, help=METHODS[address["method"]].summary)
    scale = address.pick("scale", "Scale", labels(SCALES), width=160)
    if name != sources.OWN:
        st.button("Upload or paste my own", type="primary", on_click=address.update, kwargs={"data": sources.OWN})

upload = None
if name == sources.OWN:
    sources.ask_for_upload()
    if not (upload := sources.own_upload()):
        st.info(
            "Any ordinary table will do: a vote a row (`winner,loser` or `left,right,winner`), a match a row with "
            "scores, a pair a row with counts, a matrix of counts, or rankings. Add a `voter` column to check voters."
        )
        st.stop()

try:
    with working():
        data = sources.data(name)
except rc.InputError as refusal:
    ask = isinstance(refusal, ColumnsNeeded)
    message = sources.in_pickers_words(refusal) if ask else refusal
    explain(message, "Which columns are which?" if ask else "This data cannot be read")
    if upload:
        sources.ask_for_columns(upload, needed=ask)
    st.stop()

st.text(" ".join([sources.credit(name), *data.notes]).strip())
if upload:
    sources.ask_for_columns(upload, needed=False)

choices = remember("choices", sources.identity(name), audit_tabs.Choices)
key = (sources.identity(name), method, *choices.left_out)
options: dict[str, Any] = {"seconds": 20} if method == "lp" else {}
try:
    with working():
        unedited = remember("ranking", key, lambda: rc.rank(data.without_voters(choices.left_out), method, **options))
        overruled = choices.overruled(unedited.data)
        audit = remember("audit", (*key, repr(overruled)), lambda: Audit(unedited.overrule(**overruled)))
        findings_place = st.container(border=True, gap="xsmall")
        audit_tabs.show_choices(choices)
        audit_tabs.show(audit, unedited, choices, scale, sources.credit(name))
        for finding in audit.findings[:4]:
            findings_place.text(f"• {finding}")
except rc.InputError as refusal:
    explain(refusal, "This data cannot be ranked that way")
    st.button("Undo my changes", on_click=choices.clear)
    st.stop()

st.page_link(
    setting.PLAYGROUND,
    label="Attack this data in the Playground →",
    query_params=setting.playground_query(data=name, shown="consensus"),
)
