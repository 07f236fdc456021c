"""The paper's Algorithm 1: cover the inconsistent cycles by a linear program, and prune what it blames."""

import math
import time
from dataclasses import replace
from typing import Any

import highspy
import numpy as np

from robust_core._common import progress
from robust_core._common.errors import InputError, require_number
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.asr import SPECTRAL
from robust_core.estimators.fit import Fit
from robust_core.estimators.lp.cycles import CycleSearch, CycleTest
from robust_core.estimators.sample import Sample, Screening
from robust_core.estimators.screening.canonical import screen_canonically
from robust_core.estimators.screening.least_deviation import least_deviation
from robust_core.estimators.screening.misfit import rough_misfit
from robust_core.estimators.screening.pruning import links_needed

LIVE_SECONDS = 4  # where someone is watching, and the least that is allowed by default
PAIRS_A_SECOND = 25_000  # by default, larger data has longer
CYCLES_EACH = 4
SIMPLEX_STEPS = 1500
STEPS_A_CYCLE = 0.6  # an easy round takes about half a simplex step for each cycle
ROUNDS_TO_COME = 2  # after a slow round that leaves cycles uncovered
REPORT_SECONDS = 0.02
TIE_BREAK = 1e-5  # chooses among equally small covers
MAX_SUSPECTS = 30_000
TOO_LARGE = 'Use method "consensus", which scales much further.'


def paper_constants(n: int, pairs: int) -> tuple[int, float, float]:
    """The printed cycle length, pruning threshold and budget, with the mean degree for np."""
    ratio = math.log(max(2 * pairs / n, 2)) / math.log(max(n, 2))
    return int(4 + 1 / ratio + 1e-9), ratio / 5, ratio / 125


def cycle_search(
    sample: Sample,
    max_cycle_length: int | None = None,
    confidence: float = 0.95,
    misfit: float | None = None,
    epsilon: float | None = None,
) -> CycleSearch:
    """The cycle test that these options of `lp` ask for, ready to search."""
    if max_cycle_length is None:
        max_cycle_length = paper_constants(sample.graph.n, len(sample.wins))[0]
    require_number("max_cycle_length", max_cycle_length, 3, 30, whole=True)
    require_number("confidence", confidence, 0, 1, open_ends=True)
    scores = least_deviation(sample)
    if epsilon is not None:
        require_number("epsilon", epsilon, 0, 10**6)
        return CycleSearch(CycleTest.as_printed(sample, int(max_cycle_length), epsilon), scores)
    misfit = rough_misfit(sample, scores) if misfit is None else misfit
    require_number("misfit", misfit, 0, 10**6)
    return CycleSearch(CycleTest.by_intervals(sample, int(max_cycle_length), confidence, misfit), scores)


def lp(
    data: Comparisons,
    *,
    max_cycle_length: int | None = None,
    threshold: float | None = None,
    budget: float = 1.0,
    confidence: float = 0.95,
    misfit: float | None = None,
    epsilon: float | None = None,
    seconds: float | None = None,
) -> Fit:
    """Solve Figure 3 exactly, adding only the cycles that the solution so far leaves uncovered.

    Args:
        max_cycle_length: The longest cycle tested; 4 + ln n / ln(mean degree) by default.
        threshold: Pairs with x(e) at least this are pruned; ln(mean degree) / (5 ln n) by default.
        budget: The most that Σx(e) may be at an item, as a share of its pairs. 1 never binds.
        confidence: The chance that all the honest pairs' intervals hold at once.
        misfit: The allowance τ; estimated by default.
        epsilon: Test cycles by Definition 3 with this ε_L, in place of intervals.
        seconds: Give up, with an InputError, once the LP cannot finish in this much processor time; by default
            4, or 1 for each 25,000 pairs if that is more.
    """
    sample = Sample.of(data)
    threshold = paper_constants(data.n_items, data.n_pairs)[1] if threshold is None else threshold
    seconds = max(LIVE_SECONDS, data.n_pairs // PAIRS_A_SECOND) if seconds is None else seconds
    require_number("threshold", threshold, 1e-6, 1)
    require_number("budget", budget, 0, 1)
    require_number("seconds", seconds, 0, math.inf)
    test = {"max_cycle_length": max_cycle_length, "confidence": confidence, "misfit": misfit, "epsilon": epsilon}
    screening = screen_canonically(lambda ordered: _screen(ordered, test, threshold, budget, seconds), sample)
    return replace(SPECTRAL.fit(sample, screening), cycle_options=test)


def _screen(sample: Sample, test: dict[str, Any], threshold: float, budget: float, seconds: float) -> Screening:
    graph, search = sample.graph, cycle_search(sample, **test)
    if len(search.suspects) > MAX_SUSPECTS:
        raise InputError(f"{len(search.suspects):,} suspect pairs are too many for the LP. {TOO_LARGE}", "limit")

    # Blame pairs that the majority fit disbelieves and, where it is torn, the more lopsided reports.
    disbelieved = np.bincount(search.arcs.pair[search.suspects], minlength=len(graph.a))
    suspicion = disbelieved * (1 + np.tanh(np.abs(sample.log_odds) / 4)) / 2
    x = _cover(search, suspicion, budget, seconds)

    pruned = x >= threshold - 1e-9
    links = links_needed(graph, pruned, x + suspicion / 100)
    pruned[links] = False
    notes = []
    if np.isinf(search.test.slack[3]):
        text = f"With ε = {test['epsilon']:.3g} the bounds of Definition 3 turn negative, so no cycle can be tested."
        notes.append(Note(text, "untestable"))
    return Screening(pruned, links=links, x=x, notes=tuple(notes))


def _cover(search: CycleSearch, suspicion: Floats, budget: float, seconds: float) -> Floats:
    graph, deadline = search.test.graph, time.thread_time() + seconds  # so that other work does not count

    def keep_time(still_needed: float = 0) -> None:
        if time.thread_time() + still_needed >= deadline:
            text = f"The LP is too hard to solve within {seconds:g} seconds; the option `seconds` allows more."
            raise InputError(f"{text} {TOO_LARGE}", "limit", seconds=seconds)

    x, model, last_round = np.zeros(len(graph.a)), None, 0.0
    with progress.listen(lambda task, done: keep_time()):
        while cycles := search.uncovered(x, CYCLES_EACH):
            keep_time(ROUNDS_TO_COME * last_round)
            model, started = model or _CoverModel(graph, 1 - TIE_BREAK * suspicion, budget), time.thread_time()
            x = model.solve([search.arcs.pair[arcs] for arcs in cycles])
            last_round = time.thread_time() - started
    if model and model.needed_budget is not None:
        smallest = math.ceil(model.needed_budget * 1e4 - 1e-4) / 1e4
        raise InputError(
            f"No solution of the LP fits a budget of {budget:.3g} an item. The smallest that works is {smallest:g}.",
            "budget",
            smallest=smallest,
        )
    return x


class _CoverModel:
    """A warm HiGHS model: a column for each pair, and a last one for the budget.

    Once the budget proves too small, the model turns to minimising it.
    """

    def __init__(self, graph: Graph, cost: Floats, budget: float) -> None:
        self.needed_budget: float | None = None
        self.pairs = m = len(cost)
        self.highs = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("presolve", "off")
        self.highs.addVars(m + 1, np.zeros(m + 1), np.append(np.ones(m), budget))
        self._set_costs(np.append(cost, 0))
        if budget < 1:
            ends = graph.arcs.start[1:]
            columns = np.insert(graph.arcs.pair, ends, m)
            values = np.insert(np.ones(2 * m), ends, -np.diff(graph.arcs.start))
            self._add_rows(-np.inf, 0, np.diff(graph.arcs.start) + 1, columns, values)

    def solve(self, cycles: list[Ints]) -> Floats:
        columns = np.concatenate([pairs.T.ravel() for pairs in cycles])
        lengths = np.concatenate([np.full(pairs.shape[1], len(pairs)) for pairs in cycles])
        self._add_rows(1, np.inf, lengths, columns, np.ones(len(columns)))
        if self._run() == highspy.HighsModelStatus.kInfeasible:
            self.needed_budget = 1
            self.highs.changeColBounds(self.pairs, 0, 1)
            self._set_costs(np.append(np.zeros(self.pairs), 1))
            self._run()
        if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            raise InputError(f"The LP solver stopped early ({self.highs.getModelStatus().name}). {TOO_LARGE}")
        solution = np.clip(self.highs.getSolution().col_value, 0, 1)
        if self.needed_budget is not None:
            self.needed_budget = solution[-1]
        return solution[:-1].round(9)

    def _run(self) -> highspy.HighsModelStatus:
        """Warm simplex settles most rounds at once. On a hard one the interior-point method is far faster."""
        steps = max(SIMPLEX_STEPS, int(STEPS_A_CYCLE * self.highs.getNumRow()))
        status = self._run_solver("simplex", steps)
        if status == highspy.HighsModelStatus.kIterationLimit:
            return self._run_solver("ipm", highspy.kHighsIInf)
        return status

    def _run_solver(self, solver: str, simplex_steps: int) -> highspy.HighsModelStatus:
        stops: list[BaseException] = []
        due = 0.0

        def report(event: Any) -> None:
            nonlocal due
            try:
                if time.monotonic() > due:
                    due = time.monotonic() + REPORT_SECONDS
                    progress.report("Solving the LP")
            except BaseException as stop:  # must not unwind through the solver
                stops.append(stop)
            if stops:
                event.interrupt()

        self.highs.setOptionValue("solver", solver)
        self.highs.setOptionValue("simplex_iteration_limit", simplex_steps)
        self.highs.cbSimplexInterrupt.subscribe(report)
        self.highs.cbIpmInterrupt.subscribe(report)
        self.highs.run()
        self.highs.clearCallbacks()
        if stops:
            raise stops[0]
        return self.highs.getModelStatus()

    def _set_costs(self, cost: Floats) -> None:
        self.highs.changeColsCost(len(cost), np.arange(len(cost), dtype=np.int32), cost)

    def _add_rows(self, low: float, high: float, lengths: Ints, columns: Ints, values: Floats) -> None:
        rows, starts = len(lengths), (np.cumsum(lengths) - lengths).astype(np.int32)
        lows, highs = np.full(rows, float(low)), np.full(rows, float(high))
        self.highs.addRows(rows, lows, highs, len(columns), starts, columns.astype(np.int32), values)
