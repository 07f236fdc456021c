"""The worker processes that sweeps share. They end, without a word, however their parent ends."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection

import loky
from loky.backend import resource_tracker as loky_tracker

from robust_core._common.blas import ONE_THREAD

_pools: dict[bool, Executor] = {}
_pools_lock = threading.Lock()


def worker_pool(*, polite: bool = False) -> Executor:
    """A started process on each core, shared by all sweeps. Polite ones give way to any other work."""
    # loky's own reusable pool belongs to one thread, and Streamlit runs each visit to a page in a new thread.
    with _pools_lock:
        lifeline, _ = _prepare()
        with _interrupts_held():
            try:
                _pools[polite].submit(int)
            except KeyError, BrokenExecutor:
                _pools[polite] = loky.ProcessPoolExecutor(
                    timeout=300, env=ONE_THREAD, initializer=_start_worker, initargs=(polite, lifeline)
                )
                _pools[polite].submit(int)
        return _pools[polite]


@cache
def _prepare() -> tuple[Connection, Connection]:
    """Start the trackers, and open a pipe that only this process can write to: it closes when the process ends."""
    # loky's tracker frees the semaphores of a process that a signal ended. That is its job, and needs no warning.
    sys.warnoptions.append("ignore:resource_tracker:UserWarning")
    loky_tracker.ensure_running()
    sys.warnoptions.pop()
    if os.name == "posix":
        resource_tracker.ensure_running()  # started later, it would undo `_interrupts_held`
    return multiprocessing.Pipe(duplex=False)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the hold, so Ctrl-C cannot catch one half started."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(polite: bool, lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # ends the worker at once, even inside a solver
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        os.nice(15 * polite)
    sys.stdout = sys.stderr  # what a user's function prints must not end up in the command's CSV
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()


def _exit_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)
