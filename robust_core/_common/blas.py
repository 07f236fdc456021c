"""At these sizes, waking BLAS threads costs more than they save, and they spin on after the work is done."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
THREADED_FROM = 64  # rows; below this OpenBLAS keeps to one thread by itself

_turn = threading.Lock()  # the limit is the whole process's, so overlapping callers could restore the wrong one


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread(rows: int) -> Iterator[None]:
    if rows < THREADED_FROM:
        yield
    else:
        with _turn, _controller().limit(limits=1):
            yield


def limit_process() -> None:
    """For a process that is ours alone: the command or the server."""
    os.environ.update(ONE_THREAD | {name: os.environ[name] for name in ONE_THREAD if name in os.environ})
    if "numpy" in sys.modules:  # too late for the environment
        _controller().limit(limits=1)
