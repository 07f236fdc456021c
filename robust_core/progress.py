"""Progress of long work, for whoever listens. A listener cancels the work by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(task: str, done: float | None = None) -> None:
    """Say what is under way and, if known, what share of it is done."""
    if listener := _listener.get():
        listener(task, done)


@contextmanager
def listen(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to `listener` for the length of the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
