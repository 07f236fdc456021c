"""The pair or item that a visitor clicked, and the evidence on it."""

from collections.abc import Sequence

import streamlit as st

import robust_core as rc
from pages.widgets.address import Address
from pages.widgets.graph import show_choice
from robust_core.views.stage.evidence import Lit, examine
from robust_core.views.stage.evidence import focus_text as focus_text
from robust_core.views.stage.evidence import focused_items as focused_items


def inspect(result: rc.Ranking, items: Sequence[int], truth: rc.Scenario | None, address: Address) -> Lit:
    """Describe the focus, or with none list the worst cycles."""
    found = examine(result, items, address["cycle"], truth)
    if found.facts:
        st.text(found.facts)
    show_choice(found.cycles, found.label, address)
    return found.lit
