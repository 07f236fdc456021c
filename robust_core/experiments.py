"""Sweeps: many simulated draws over a grid of parameters."""

import inspect
import itertools
import math
import os
import threading
import time
import warnings
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import loky
import pandas as pd
from tqdm import tqdm

from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.errors import InputError, choose, require_number
from robust_core.estimators import METHODS
from robust_core.evaluation import CONTENDERS, METRICS, evaluate
from robust_core.simulation import simulate
from robust_core.simulation.nature import Fitted, require_ranking

PARAMETERS = dict.fromkeys(name for name in inspect.signature(simulate).parameters if name not in ("seed", "truth"))
MAX_DRAWS = 10_000_000
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

Row = dict[str, Any]

_pools: dict[bool, Executor] = {}
_pools_lock = threading.Lock()


class _Truth(NamedTuple):
    """What `simulate` needs of a ranking, light enough to send with every draw."""

    data: Comparisons
    scores: Floats
    groups: Ints


@dataclass(frozen=True)
class Study:
    """A checked plan for a sweep. Trial t of every cell uses seed + t, so curves share their draws."""

    grid: Mapping[str, Sequence[Any]]
    trials: int
    methods: Sequence[str]
    seed: int
    truth: _Truth | None
    options: Mapping[str, Mapping[str, Any]]

    @classmethod
    def plan(
        cls,
        trials: int = 50,
        methods: Sequence[str] | None = None,
        seed: int = 0,
        truth: Fitted | None = None,
        options: Mapping[str, Mapping[str, Any]] | None = None,
        **parameters: Any,
    ) -> "Study":
        require_number("trials", trials, 1, MAX_DRAWS, whole=True)
        require_number("seed", seed, 0, 2**62, whole=True)
        methods = list(METHODS) if methods is None else _values("methods", methods)
        for method in [*methods, *(options or {})]:
            choose("method", method, CONTENDERS)
        for name in parameters:
            choose("parameter", name, PARAMETERS)
        if truth is not None:
            require_ranking(truth)
            truth = _Truth(replace(truth.data, votes=None), truth.scores, truth.groups)
        grid = {name: _values(name, values) for name, values in parameters.items()}
        study = cls(grid, int(trials), methods, int(seed), truth, options or {})
        if study.draws > MAX_DRAWS:
            raise InputError(f"{study.draws:,} draws are more than the limit of {MAX_DRAWS:,}.")
        return study

    @property
    def draws(self) -> int:
        return self.trials * math.prod(map(len, self.grid.values()))

    def run(self, executor: Executor, in_flight: int = 512) -> Generator[tuple[int, list[Row]], None, None]:
        """Yield each draw's number and rows as it finishes, a trial of every cell at a time.

        Closing the generator cancels what has not started.
        """
        draws = enumerate((t, cell) for t in range(self.trials) for cell in itertools.product(*self.grid.values()))
        running: dict[Future[list[Row]], tuple[int, int, Row]] = {}
        try:
            while True:
                for number, (trial, cell) in itertools.islice(draws, in_flight - len(running)):
                    settings = dict(zip(self.grid, cell, strict=True))
                    try:
                        future = executor.submit(self._draw, settings, trial)
                    except BrokenExecutor as broken:  # a worker died; what is done must not be lost
                        future = Future()
                        future.set_exception(broken)
                    running[future] = number, trial, settings
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    number, trial, settings = running.pop(future)
                    if crash := future.exception():
                        yield number, [self._row(settings, trial, method, crash) for method in self.methods]
                    else:
                        yield number, future.result()
        finally:
            for future in running:
                future.cancel()

    def _draw(self, settings: Row, trial: int) -> list[Row]:
        scenario = simulate(**settings, seed=self.seed + trial, truth=self.truth)
        rows = []
        for method in self.methods:
            try:
                rows.append(
                    self._row(settings, trial, method, evaluate(scenario, method, self.options.get(method)).metrics)
                )
            except Exception as failure:  # reported in its row, so the other methods still count
                rows.append(self._row(settings, trial, method, failure))
        return rows

    def _row(self, settings: Row, trial: int, method: str, result: Row | BaseException) -> Row:
        if isinstance(result, BaseException):
            result = dict.fromkeys(METRICS, math.nan) | {"failure": str(result) or repr(result)}
        row = settings | {"trial": trial, "seed": self.seed + trial, "method": method}
        return row | result | {"failure": result.get("failure", "")}


def _values(name: str, values: Any) -> list[Any]:
    listed = list(dict.fromkeys(values)) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise InputError(f"{name} lists no values.")
    return listed


def tidy(finished: Iterable[tuple[int, list[Row]]]) -> pd.DataFrame:
    """The rows of `Study.run`, in an order that does not depend on which finished first."""
    return pd.DataFrame([row for _, rows in sorted(finished, key=lambda draw: draw[0]) for row in rows])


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


def sweep(
    *,
    trials: int = 50,
    methods: Sequence[str] | None = None,
    seed: int = 0,
    truth: Fitted | None = None,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    **parameters: Any,
) -> pd.DataFrame:
    """Run methods on many draws of every combination of `simulate`'s parameters.

    Args:
        trials: Draws of each combination.
        methods: All five by default; "oracle" may be added.
        seed, truth: As in `simulate`. Trial t uses seed + t.
        options: Options for a method, such as `{"lp": {"budget": 0.5}}`.
        executor: Any `concurrent.futures` executor; by default, a process on each core.
        progress: Show a bar, on standard error.
        parameters: A value, or a list of values, for any other parameter of `simulate`.

    Returns:
        A row for each draw and method: the parameters, trial, seed, method, each of METRICS, and
        `failure`, which is empty unless the trial failed.
    """
    study = Study.plan(trials, methods, seed, truth, options, **parameters)
    finished = study.run(executor or worker_pool())
    table = tidy(tqdm(finished, total=study.draws, unit="draw", disable=not progress, delay=1))
    if len(failures := table.failure[table.failure != ""]):
        warnings.warn(f"{len(failures):,} of {len(table):,} rows failed. The first: {failures.iloc[0]}", stacklevel=2)
    return table
