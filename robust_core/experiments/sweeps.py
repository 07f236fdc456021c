"""Sweeps: many simulated draws over a grid of parameters."""

import inspect
import itertools
import math
import threading
import warnings
from collections import Counter
from collections.abc import Container, Generator, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from robust_core._common.errors import InputError, choose, one_or_many, require_number
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.estimators import METHODS, Method, MethodLike
from robust_core.experiments.evaluation import METRICS, as_contender, evaluate
from robust_core.experiments.pool import worker_pool
from robust_core.simulation import as_attack, simulate
from robust_core.simulation.adversary import Attack
from robust_core.simulation.nature import Fitted, attackable, require_ranking

PARAMETERS = dict.fromkeys(name for name in inspect.signature(simulate).parameters if name not in ("seed", "truth"))
COLUMNS = "trial", "seed", "method", *METRICS, "failure"
MAX_DRAWS = 10_000_000

Row = dict[str, Any]


class _Bar(tqdm):  # type: ignore[misc]
    """tqdm's own lock is a semaphore of the system, which leaks, with a warning, when a signal ends the sweep."""


_Bar.set_lock(threading.RLock())


class _Truth(NamedTuple):
    """What `simulate` needs of a ranking, light enough to send with every draw."""

    data: Comparisons
    scores: Floats
    groups: Ints


@dataclass(frozen=True)
class Plan:
    """A checked plan for a sweep. Trial t of every cell uses seed + t, so curves share their draws."""

    grid: Mapping[str, Sequence[Any]]  # a column of the table, and its values
    trials: int
    methods: Sequence[Method]
    seed: int
    truth: _Truth | None
    options: Mapping[str, Mapping[str, Any]]  # the fixed ones, by method
    swept: Mapping[str, tuple[str, str]]  # the columns of `grid` that are a method's option

    @classmethod
    def of(
        cls,
        trials: int = 50,
        methods: Iterable[MethodLike] | MethodLike | None = None,
        seed: int = 0,
        truth: Fitted | None = None,
        options: Mapping[Any, Mapping[str, Any]] | None = None,
        **parameters: Any,
    ) -> Plan:
        require_number("trials", trials, 1, MAX_DRAWS, whole=True)
        require_number("seed", seed, 0, 2**62, whole=True)
        contenders = _named_apart([*map(as_contender, _values("methods", METHODS if methods is None else methods))])
        for name in parameters:
            choose("parameter", name, PARAMETERS)
        if truth is not None:
            require_ranking(truth)
            truth = _Truth(attackable(truth.data), truth.scores, truth.groups)
        grid = {name: _values(name, values) for name, values in parameters.items()}
        if "attack" in grid:  # workers know neither plug-ins nor the caller's functions by name
            grid["attack"] = _named_apart([*map(as_attack, grid["attack"])])

        fixed: dict[str, dict[str, Any]] = {}
        swept, by_name = {}, {method.name: method for method in contenders}
        for key, given in (options or {}).items():
            method = by_name.get(key) or as_contender(key)
            method.check(given)
            for option, value in given.items():
                if isinstance(value, list | range | np.ndarray):
                    column = f"{method}_{option}" if option in {*grid, *PARAMETERS, *COLUMNS} else option
                    grid[column], swept[column] = _values(option, value), (method.name, option)
                else:
                    fixed.setdefault(method.name, {})[option] = value
        plan = cls(grid, int(trials), contenders, int(seed), truth, fixed, swept)
        if plan.draws > MAX_DRAWS:
            raise InputError(f"{plan.draws:,} draws are more than the limit of {MAX_DRAWS:,}.", "limit")
        return plan

    @property
    def draws(self) -> int:
        return self.trials * math.prod(map(len, self.grid.values()))

    def run(
        self, executor: Executor, in_flight: int = 512, skip: Container[int] = ()
    ) -> Generator[tuple[int, list[Row]]]:
        """Yield each draw's number and rows as it finishes, a trial of every cell at a time.

        Closing the generator cancels what has not started. `skip` holds the numbers of draws already done.
        """
        cells = ((t, cell) for t in range(self.trials) for cell in itertools.product(*self.grid.values()))
        draws = (draw for draw in enumerate(cells) if draw[0] not in skip)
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
                        rows = [self._row(settings, trial, method, crash) for method in self.methods]
                    else:
                        rows = future.result()
                    for row in rows:
                        if row["failure"].kind == "crash":
                            warnings.warn(f"{row['method']}: {row['failure']}", RuntimeWarning, stacklevel=1)
                    yield number, rows
        finally:
            for future in running:
                future.cancel()

    def _draw(self, settings: Row, trial: int) -> list[Row]:
        parameters = {name: value for name, value in settings.items() if name not in self.swept}
        scenario, rows = simulate(**parameters, seed=self.seed + trial, truth=self.truth), []
        for method in self.methods:
            options = {
                option: settings[column] for column, (owner, option) in self.swept.items() if owner == method.name
            }
            try:
                result: Row | Exception = evaluate(
                    scenario, method, {**self.options.get(method.name, {}), **options}
                ).metrics
            except Exception as failure:  # reported in its row, so the other methods still count
                result = failure
            rows.append(self._row(settings, trial, method, result))
        return rows

    def _row(self, settings: Row, trial: int, method: Method, result: Row | BaseException) -> Row:
        failure = Note("")
        if isinstance(result, BaseException):
            expected = isinstance(result, InputError | BrokenExecutor)
            failure = Note(str(result), "refusal") if expected else Note(f"Crashed: {result!r}", "crash")
            result = dict.fromkeys(METRICS, math.nan)
        shown = {name: str(value) if name == "attack" else value for name, value in settings.items()}
        return shown | {"trial": trial, "seed": self.seed + trial, "method": method.name, **result, "failure": failure}


def _named_apart[Named: (Method, Attack)](entries: list[Named]) -> list[Named]:
    """Rows go by name, so two functions of one name, such as two lambdas, are numbered."""
    seen: Counter[str] = Counter()
    apart = []
    for entry in dict.fromkeys(entries):
        seen[entry.name] += 1
        name = f"{entry.name} {seen[entry.name]}"
        apart.append(entry if seen[entry.name] == 1 else replace(entry, name=name, label=name))
    return apart


def _values(name: str, values: Any) -> list[Any]:
    if not (listed := list(dict.fromkeys(one_or_many(values)))):
        raise InputError(f"{name} lists no values.")
    return listed


def tidy(finished: Iterable[tuple[int, list[Row]]]) -> pd.DataFrame:
    """The rows of `Plan.run`, in an order that does not depend on which finished first."""
    return pd.DataFrame([row for _, rows in sorted(finished, key=lambda draw: draw[0]) for row in rows])


def sweep(
    *,
    trials: int = 50,
    methods: Iterable[MethodLike] | MethodLike | None = None,
    seed: int = 0,
    truth: Fitted | None = None,
    options: Mapping[Any, Mapping[str, Any]] | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    **parameters: Any,
) -> pd.DataFrame:
    """Run methods on many draws of every combination of `simulate`'s parameters.

    Args:
        trials: Draws of each combination.
        methods: Names or functions; all the named ones by default. "oracle" may be added.
        seed, truth: As in `simulate`. Trial t uses seed + t.
        options: Options for a method, such as `{"lp": {"budget": 0.5}}`. A list of values is swept.
        executor: Any `concurrent.futures` executor; by default, a process on each core.
        progress: Show a bar, on standard error.
        parameters: A value, or a list of values, for any other parameter of `simulate`.

    Returns:
        A row for each draw and method: the parameters, trial, seed, method, each of METRICS, and
        `failure`, which is empty unless the trial failed.
    """
    plan = Plan.of(trials, methods, seed, truth, options, **parameters)
    finished = plan.run(executor or worker_pool())
    table = tidy(_Bar(finished, total=plan.draws, unit="draw", disable=not progress, delay=1))
    if len(failures := table.failure[table.failure != ""]):
        warnings.warn(f"{len(failures):,} of {len(table):,} rows failed. The first: {failures.iloc[0]}", stacklevel=2)
    return table
