"""The findings, each a picture with a sentence and what can be done about it."""

import streamlit as st

from pages.widgets.address import Address
from pages.widgets.audit_choices import MAX_LISTED, Changes, pick_name
from pages.widgets.charts import chart
from pages.widgets.tables import show_table
from robust_core._common.wording import Note
from robust_core.diagnostics import Audit
from robust_core.views.cards import card, in_rows

BADGES = {"warning": ":red-badge[Warning]", "caution": ":orange-badge[Caution]", "note": ":gray-badge[Note]"}


def show_findings(audit: Audit, address: Address, changes: Changes) -> None:
    for row in in_rows(audit.findings):
        for place, finding in zip(st.columns(len(row), border=True), row, strict=True):
            with place, st.container(gap="xsmall"):
                _show(audit, finding, address, changes)


def _show(audit: Audit, finding: Note, address: Address, changes: Changes) -> None:
    st.markdown(f"{BADGES[finding.facts['level']]} **{finding.facts['title']}**")
    key = f"{finding.kind} {finding.facts.get('number', audit.findings.index(finding))}"
    body = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if finding.kind == "price":
            finding = _priced(audit, finding, address, changes)
        _offer(audit, finding, key, address, changes)
    shown = card(audit, finding, address["scale"])
    for heading, table in shown.details.items():
        with st.expander(heading, type="compact"):
            show_table(table.head(MAX_LISTED))
    with body:
        for number, place in enumerate(st.columns(len(shown.figures)) if shown.figures else ()):
            with place:
                chart(shown.figures[number], f"{key} {number}")
        st.text(finding)


def _priced(audit: Audit, finding: Note, address: Address, changes: Changes) -> Note:
    """The finding, for whichever item the visitor asks about."""
    item = pick_name(address, "item", "Item", audit.robust.table.index.tolist(), changes.data.items)
    if item == finding.facts["item"]:
        return finding
    price = audit.price(item)
    return Note(price.summary if price else f"Nothing links {item} to another item.", "price", item=item)


def _offer(audit: Audit, finding: Note, key: str, address: Address, changes: Changes) -> None:
    kind, facts = finding.kind, finding.facts
    if kind == "burst":
        changes.button("Leave it out", "period", [facts["item"]], facts["since"], facts["until"])
    if voters := facts.get("voters"):
        changes.button("Leave them out", "omit", voters, key=key)
    if kind == "bloc" and audit.voters and audit.voters.discounted(facts["voters"]):
        changes.button("Trust them", "trust", facts["voters"], key=key)
    if kind == "side" and audit.robust.method.takes("adjust"):
        terms = [("side",), *address["adjust"]]
        st.button("Allow for it", key="change side", on_click=address.update, kwargs={"adjust": terms})
