"""Long work: remembered for one visitor, shown with progress, and dropped when they move on."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from robust_core import InputError
from robust_core._common import progress

QUIET_SECONDS = 0.5
UPDATE_SECONDS = 0.2


def remember[T](slot: str, key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, or its refusal, reused while `key` stays the same. A visitor keeps one value a slot."""
    memory = st.session_state.setdefault("memory", {})
    if slot not in memory or memory[slot][0] != key:
        memory.pop(slot, None)
        try:
            memory[slot] = key, compute(), None
        except InputError as refusal:
            memory[slot] = key, None, refusal
    _, value, refused = memory[slot]
    if refused:
        raise refused.with_traceback(None)
    return value


@contextmanager
def working(place: Any = None) -> Iterator[None]:
    """Show progress once the work is slow. Each update is also where Streamlit cancels a stale run."""
    place, due, shown = place or st.empty(), time.monotonic() + QUIET_SECONDS, False

    def show(task: str, done: float | None) -> None:
        nonlocal due, shown
        if (now := time.monotonic()) > due:
            due, shown = now + UPDATE_SECONDS, True
            place.progress(min(max(now / 3 % 1 if done is None else done, 0), 1), f"{task}…")

    try:
        with progress.listen(show):
            yield
    except InputError:
        place.empty()
        raise
    if shown:
        place.empty()
