"""The worker processes that sweeps share."""

import os
import threading
import time
from concurrent.futures import BrokenExecutor, Executor

import loky

from robust_core._common.blas import ONE_THREAD

_pools: dict[bool, Executor] = {}
_pools_lock = threading.Lock()


def worker_pool(*, polite: bool = False) -> Executor:
    """A started process on each core, shared by all sweeps. Polite ones give way to any other work."""
    # loky's own reusable pool belongs to one thread, and Streamlit runs each visit to a page in a new thread.
    with _pools_lock:
        try:
            _pools[polite].submit(int)
        except (KeyError, BrokenExecutor):
            _pools[polite] = loky.ProcessPoolExecutor(
                timeout=300, env=ONE_THREAD, initializer=_start_worker, initargs=(polite,)
            )
            _pools[polite].submit(int)
        return _pools[polite]


def _start_worker(polite: bool) -> None:
    if polite and hasattr(os, "nice"):
        os.nice(15)
    threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()


def _exit_with(parent: int) -> None:
    """A server that is stopped by a signal does not close its pool."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)
