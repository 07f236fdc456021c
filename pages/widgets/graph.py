"""The graph by itself, and the cycles beside it."""

import json
from collections.abc import Callable

import streamlit as st

from pages.widgets.address import Address
from robust_core.views.graph_view import GraphView
from robust_core.views.stage import parts
from robust_core.views.stage.evidence import Choice

LIBRARY = f"""{parts.script()}
add(document.head, "style", "", {json.dumps(parts.style())});
globalThis.rrViews = {{ mountGraph, mountStage }};
export default function () {{}}
"""
MOUNT = """
export default async function ({ data, parentElement: home, setTriggerValue }) {
  home.latest = data;
  home.report = setTriggerValue;
  while (!globalThis.rrViews) await new Promise((resume) => setTimeout(resume, 10));
  home.graph ??= rrViews.mountGraph(home, (items) => home.report("pick", { items }));
  if (home.drawn !== (home.drawn = JSON.stringify(home.latest))) home.graph.update(home.latest);
}
"""

# A component is sent again whenever its data changes, so the large library is one of its own, with no data.
_library = st.components.v2.component("views", js=LIBRARY)
_graph = st.components.v2.component("graph", js=MOUNT, isolate_styles=False)


def load_library() -> None:
    """Once loaded, it stays until the browser leaves the app."""
    _library(key="views_library", height=0)


def show_graph(view: GraphView, on_pick: Callable[[list[int]], None]) -> None:
    """Draw the page's graph. `on_pick` gets the clicked pair's two items, one item, or none."""

    def picked() -> None:
        if pick := st.session_state.graph.get("pick"):
            on_pick([int(item) for item in pick["items"]])

    with st.container(gap=None):
        _graph(key="graph", data=view.payload, on_pick_change=picked)
        load_library()


def show_cycles(choice: Choice, label: str, address: Address) -> None:
    if choice.texts:
        address.pick("cycle", label, choice.texts)
    if choice.sentence:
        st.text(choice.sentence)
