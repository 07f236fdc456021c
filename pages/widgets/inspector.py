"""The pair or item that a visitor clicked, and the evidence on it."""

from collections.abc import Sequence

import streamlit as st

import robust_core as rc
from pages.widgets.address import Address
from pages.widgets.graph import pick_cycle
from robust_core.views.stage.evidence import Lit, examine
from robust_core.views.stage.evidence import focus_text as focus_text
from robust_core.views.stage.evidence import focused_items as focused_items


def inspect(result: rc.Ranking, items: Sequence[int], truth: rc.Scenario | None, address: Address | None = None) -> Lit:
    """Describe the focus, or with none list the worst cycles."""
    found = examine(result, items, "", truth)
    if found.facts:
        st.text(found.facts)
    if found.cycles.texts:
        found = examine(result, items, pick_cycle(found.cycles.texts, found.label, address), truth)
    if found.cycles.sentence:
        st.text(found.cycles.sentence)
    return found.lit
