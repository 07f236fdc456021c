"""Rank your own comparisons, and see how far the ranking can be trusted."""

from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets import audit_tabs, setting, sources
from pages.widgets.address import Address, free_text, one_of, ranged
from pages.widgets.audit_choices import Changes, ask_for_effects, ask_for_rows, is_change, is_term, several
from pages.widgets.audit_findings import show_findings
from pages.widgets.frame import explain
from pages.widgets.work import remember, working
from robust_core._common.wording import labels
from robust_core.diagnostics import Audit
from robust_core.estimators import METHODS
from robust_core.estimators.adjusting import columns_for
from robust_core.experiments.evaluation import LIVE_OPTIONS
from robust_core.ranking.scales import SCALES
from robust_core.simulation.samples import SAMPLES

TABS = {tab: tab.title() for tab in ("findings", "leaderboard", "pairs", "voters", "downloads")}
OF_THE_DATA = {
    "since": free_text(),
    "until": free_text(),
    "category": several(lambda name: isinstance(name, str)),
    "adjust": several(is_term),
    "item": ranged(-1, -1, 10**9, whole=True),
    "voter": ranged(-1, -1, 10**9, whole=True),
    "focus": free_text(),
    "cycle": free_text(),
}

address = Address(
    "audit",
    {
        "data": one_of("rigged", sources.TITLES),
        "method": one_of("consensus", METHODS),
        "scale": one_of("score", SCALES),
        "tab": one_of("findings", TABS),
        **OF_THE_DATA,
        "changes": several(is_change),
    },
)
st.title("Audit your comparisons", anchor=False)
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    hint = "↓ marks public data, fetched when chosen."
    name = address.pick("data", "Data", sources.TITLES, width=300, help=hint, resets=OF_THE_DATA)
    method = METHODS[
        address.pick("method", "Method", labels(METHODS), width=160, help=METHODS[address["method"]].summary)
    ]
    scale = address.pick("scale", "Scale", labels(SCALES), width=140)
    if name != sources.OWN:
        afresh = {field: address.defaults[field] for field in OF_THE_DATA} | {"data": sources.OWN}
        st.button("Upload or paste my own", type="primary", on_click=address.update, kwargs=afresh)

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
    sources.explain_refusal(refusal, upload)
    st.stop()

st.text(" ".join([sources.credit(name), *(() if name in SAMPLES else data.notes)]).strip())
if upload:
    sources.ask_for_columns(upload, needed=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    tab = address.buttons("tab", "Show", TABS, label_visibility="collapsed")
    selection = ask_for_rows(address, data)
    adjust = ask_for_effects(address, data, sources.numeric_columns(name), method)
Changes(address, name, data).show()

try:
    with working():
        changes = Changes(address, name, sources.data(name, carry=columns_for(adjust)))
        wanted = {"adjust": adjust, "trust": changes.voters("trust")}
        options: dict[str, Any] = {option: value for option, value in wanted.items() if value and method.takes(option)}
        options |= LIVE_OPTIONS.get(method.name, {})
        key = repr((sources.identity(name), method.name, options, selection))
        rows = repr([change for change in changes.made if change[1] in ("omit", "period")])
        own = remember(
            "ranking", key + rows, lambda: rc.rank(changes.remaining().select(**selection), method, **options)
        )
        keep, drop = (changes.pairs(action, own.data) for action in ("keep", "prune"))
        audit = remember("audit", (own, repr((keep, drop))), lambda: Audit(own.overrule(keep, drop)))
        if said := [note for note in audit.robust.notes if getattr(note, "kind", "") in ("selected", "effect")]:
            st.text(" ".join(said))
        if tab == "downloads":
            source = upload.name if upload else sources.TITLES[name].removesuffix(" ↓")
            audit_tabs.show_downloads(audit, scale, sources.credit(name), source)
        else:
            {
                "findings": show_findings,
                "leaderboard": audit_tabs.show_leaderboard,
                "pairs": audit_tabs.show_pairs,
                "voters": audit_tabs.show_voters,
            }[tab](audit, address, changes)
except rc.InputError as refusal:
    explain(refusal, "This data cannot be ranked that way")
    st.stop()

if not (name in SAMPLES and SAMPLES[name].rigged):  # the Playground would take the rigging for the truth
    link = setting.playground_query(data=name, shown="consensus")
    st.page_link(setting.PLAYGROUND, label="Attack this data in the Playground →", query_params=link)
