"""The live stage on a page, with its values kept in the page's address."""

import json
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import streamlit as st

from pages.widgets.address import Address
from pages.widgets.graph import load_library
from pages.widgets.work import working
from robust_core.views.stage.parts import Show, Values

# A component's reply comes after its data, so the requests come through one that is drawn before the picture.
ASK = "export default ({ setTriggerValue }) => { globalThis.rrAsk = (request) => setTriggerValue('ask', request); }"
MOUNT = """
export default async function ({ data, parentElement: home }) {
  home.latest = JSON.parse(new TextDecoder().decode(data));
  while (!globalThis.rrViews || !globalThis.rrAsk) await new Promise((resume) => setTimeout(resume, 10));
  home.stage ??= rrViews.mountStage(home, (request) => rrAsk(request));
  if (home.drawn !== (home.drawn = home.latest.run)) home.stage.show(home.latest);
  return () => home.isConnected || home.stage.destroy();
}
"""
_asker = st.components.v2.component("stage_requests", js=ASK)
_stage = st.components.v2.component("stage", js=MOUNT, isolate_styles=False)
_passing_picture = threading.Lock()


@contextmanager
def _in_turn() -> Iterator[None]:
    """All visitors' pictures in mid-drag are drawn one at a time, so that they never crowd out a final one."""
    with _passing_picture:
        st.session_state.get("stage")  # Streamlit stops a run here if its visitor has let go meanwhile
        yield


def show_stage(address: Address, show: Show, save: Callable[[Values], str] | None = None) -> None:
    """Answer the stage's request. While a hand is moving, its values stand in for the address's."""
    with st.container(gap=None):
        request: dict[str, Any] = _asker(key="stage_requests", on_ask_change=lambda: None, height=0).ask or {}
        moved = address.parse(request.get("values", {}))
        if request.get("settled"):
            address.update(**moved)
        values = address.values | moved
        passing = request and not request.get("settled") and not request.get("patient")
        with _in_turn() if passing else nullcontext(), working(st.container(key="stage_progress").empty()):
            file = save(values) if save and request.get("save") else None
            frame = show(values, bool(request.get("patient")))
        answer = {"answers": request.get("id"), "file": file, "run": uuid.uuid4().hex}
        _stage(key="stage", data=json.dumps(frame._asdict() | answer).encode())  # bytes are not encoded over again
        if not request:
            load_library()
