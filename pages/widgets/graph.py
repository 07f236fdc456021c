"""The live graph, and the cycles beside it."""

from collections.abc import Callable, Sequence

import streamlit as st

from robust_core._common.wording import number
from robust_core.estimators.lp.cycle_listing import Cycle
from robust_core.views import GraphView
from robust_core.views.graph_view import asset, vis_network
from robust_core.views.tables import cycle_sentence

MOUNT = """
export default async function ({ data, parentElement: home, setTriggerValue }) {
  home.latest = data;
  home.report = setTriggerValue;
  while (!globalThis.vis) await new Promise((resume) => setTimeout(resume, 10));
  home.graph ??= mountGraph(home, (items) => home.report("pick", { items }));
  if (home.drawn !== (home.drawn = JSON.stringify(home.latest))) home.graph.update(home.latest);
}
"""

# A component is sent again whenever its data changes, so the large library is one of its own, with no data.
_library = st.components.v2.component("vis_network", js=f"{vis_network()}\nexport default function () {{}}")
_graph = st.components.v2.component("graph", js=asset("graph.js") + MOUNT, css=asset("graph.css"), isolate_styles=False)


def show_graph(view: GraphView, on_pick: Callable[[list[int]], None] | None = None) -> None:
    """Draw the page's graph. `on_pick` gets the clicked pair's two items, one item, or none."""

    def picked() -> None:
        if on_pick and (pick := st.session_state.graph.get("pick")):
            on_pick([int(item) for item in pick["items"]])

    with st.container(gap=None):
        _graph(key="graph", data=view.payload, on_pick_change=picked)
        _library(key="vis_network", height=0)


def choose_cycle(cycles: Sequence[Cycle], label: str, *, none: str) -> list[int]:
    """List cycles, explain the chosen one, and return the pairs to light up."""
    if not cycles:
        st.text(none)
        return []
    texts = [
        f"{'✗' if cycle.inconsistent else '✓'}  {cycle.route}   (product {number(cycle.product)})" for cycle in cycles
    ]
    texts += [f"All {len(cycles)} listed"] * (len(cycles) > 1)
    # With a key, the box would go on showing its old text after the cycles change.
    chosen = st.selectbox(label, range(len(texts)), format_func=texts.__getitem__)
    if chosen == len(cycles):
        st.text("These are a sample. Listing every cycle would take too long.")
        return [pair for cycle in cycles for pair in cycle.pairs]
    st.text(cycle_sentence(cycles[chosen]))
    return list(cycles[chosen].pairs)
