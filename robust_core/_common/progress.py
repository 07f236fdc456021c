"""Progress of long work, for whoever listens. A listener cancels the work by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


def report(task: str, done: float | None = None) -> None:
    """Say what is under way and, if known, what share of it is done."""
    for listener in _listeners.get():
        listener(task, done)


@contextmanager
def listen(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to `listener` too, for the length of the block."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)
