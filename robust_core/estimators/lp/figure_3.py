"""Figure 3 as the paper writes it, over a list of every short cycle. Readable, and slow."""

import cvxpy as cp
import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from robust_core.comparisons import Floats
from robust_core.estimators.lp.cycles import ROUNDING, CycleTest


def list_inconsistent_cycles(test: CycleTest) -> list[list[int]]:
    """Every inconsistent cycle up to the test's length, as the rows of its pairs."""
    steps = {}
    for pair, (a, b) in enumerate(zip(test.graph.a.tolist(), test.graph.b.tolist(), strict=True)):
        low, high = float(test.low[pair]), float(test.high[pair])
        steps[a, b], steps[b, a] = (pair, low, high), (pair, -high, -low)
    cycles = []
    for items in nx.simple_cycles(nx.Graph(list(steps)), length_bound=test.max_length):
        pairs, lows, highs = zip(*(steps[step] for step in zip(items, items[1:] + items[:1], strict=True)), strict=True)
        if max(sum(lows), -sum(highs)) > test.slack[len(items)] + ROUNDING:
            cycles.append(list(pairs))
    return cycles


def incidence(rows: list[list[int]], columns: int) -> csr_array:
    ends = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(ends[-1]), [column for row in rows for column in row], ends), (len(rows), columns))


def solve_figure_3(cycles: csr_array, items: csr_array, budget: float) -> Floats | None:
    x = cp.Variable(cycles.shape[1])
    constraints = [
        cycles @ x >= 1,  # every inconsistent cycle is covered
        items @ x <= budget * items.sum(axis=1),  # no item is blamed past the budget
        x >= 0,
        x <= 1,
    ]
    cp.Problem(cp.Minimize(cp.sum(x)), constraints).solve()
    return x.value


def solve_by_listing(test: CycleTest, budget: float = 1.0) -> Floats | None:
    """The optimal x(e), or None if the budget leaves no solution."""
    graph, cycles = test.graph, list_inconsistent_cycles(test)
    if not cycles:
        return np.zeros(len(graph.a))
    items = incidence(np.column_stack([graph.a, graph.b]).tolist(), graph.n).T
    return solve_figure_3(incidence(cycles, len(graph.a)), items, budget)
