"""The two estimators that trust every pair: maximum likelihood (HMM) and spectral ranking (ASR)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from robust_core import progress
from robust_core.comparisons import Floats, Ints, Mask
from robust_core.estimators.graph import Graph

MAX_STEPS = 200
MAX_GAP_STEP = 5
PRIOR_LOSS = 0.5


class Solution(NamedTuple):
    scores: Floats
    converged: bool


def softplus(x: Floats) -> Floats:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def rough_scores(graph: Graph, wins: Floats, losses: Floats) -> Floats:
    """Weighted least squares on the log-odds: exact on consistent data, and a good start otherwise."""
    log_odds = np.log(np.where(wins > 0, wins, losses / (2 * losses + 2)))
    log_odds -= np.log(np.where(losses > 0, losses, wins / (2 * wins + 2)))
    weight = (wins + losses) * np.maximum(expit(log_odds) * expit(-log_odds), 1e-4)
    return graph.solve(weight, graph.net(weight * log_odds), 1e-10)


def maximum_likelihood(
    graph: Graph,
    wins: Floats,
    losses: Floats,
    start: Floats | None = None,
    *,
    offset: Floats | float = 0,
    tolerance: float = 1e-10,
) -> Solution:
    """The maximum that Hunter's MM iteration creeps up to, reached by damped Newton steps.

    Each group must be strongly connected by wins. `offset` is a fixed addition to each pair's gap.
    """
    scores = rough_scores(graph, wins, losses) if start is None else start
    count, precision = wins + losses, min(np.sqrt(tolerance) / 10, 0.01)

    def loss(gap: Floats) -> float:
        return float(np.sum(count * softplus(gap) - wins * gap))

    for _ in range(MAX_STEPS):
        progress.report("Fitting the scores")
        gap = graph.gaps(scores) + offset
        p, q = expit(gap), expit(-gap)
        step = graph.solve(count * np.maximum(p * q, 1e-15), graph.net(wins * q - losses * p), precision)
        change = graph.gaps(step)
        size = np.abs(change).max(initial=0)
        if size > 0.5:  # a shorter Newton step always gains, as the curvature changes by less than e^size
            before, fraction = loss(gap), min(1, MAX_GAP_STEP / size)
            while fraction * size > 0.5 and loss(gap + fraction * change) > before:
                fraction /= 2
            step *= fraction
        scores = scores + step
        if size**2 <= tolerance:  # convergence is quadratic
            return Solution(scores, True)
    return Solution(scores, False)


def spectral(graph: Graph, wins: Floats, losses: Floats, start: Floats | None = None) -> Solution:
    """Accelerated Spectral Ranking (Agarwal, Patil and Agarwal, 2018), with each pair weighted by its count.

    A walker moves from losers to winners. Its stationary distribution, over each item's number of
    comparisons, balances w[u] · Σ losses(u, v) = Σ wins(u, v) · w[v]. That is solved for the ratio of w
    to a rough guess, since w itself may span more than floating point can hold.
    """
    scores = rough_scores(graph, wins, losses) if start is None else start
    lost = np.bincount(graph.a, losses, graph.n) + np.bincount(graph.b, wins, graph.n)
    lost[lost == 0] = 1
    by_score = np.lexsort((-scores, graph.groups))
    free = np.ones(graph.n, bool)
    free[by_score[np.unique(graph.groups[by_score], return_index=True)[1]]] = False  # pin each group's best

    for _ in range(MAX_STEPS // 10):
        ratio = np.exp(np.clip(graph.gaps(scores), -200, 200))
        into_a, into_b = (
            free[graph.a] * wins / (ratio * lost[graph.a]),
            free[graph.b] * losses * ratio / lost[graph.b],
        )
        excess = np.bincount(graph.a, into_a, graph.n) + np.bincount(graph.b, into_b, graph.n) - free
        if np.abs(excess).max() < 1e-10:
            return Solution(scores, True)
        scores = scores + np.log1p(
            np.clip(graph.solve_directed(np.ones(graph.n), into_a, into_b, excess), 1e-9 - 1, 1e9)
        )
    return Solution(scores, False)


def random_walk(graph: Graph, wins: Floats, losses: Floats, steps: int) -> Floats:
    """ASR's weights after so many steps of its walk, from equal weights. `spectral` gives the limit."""
    comparisons = graph.total(wins + losses)
    weights = np.ones(graph.n)
    for _ in range(steps):
        weights = weights + graph.net(wins * weights[graph.b] - losses * weights[graph.a]) / comparisons
    return weights / weights.sum()


class Placed(NamedTuple):
    scores: Floats
    converged: bool
    unbounded: Mask


Solver = Callable[[Graph, Floats, Floats, Floats | None], Solution]


def place(solver: Solver, graph: Graph, wins: Floats, losses: Floats, start: Floats | None = None) -> Placed:
    """Centred scores that are finite on any data.

    The solver fits each strongly connected block, where the estimate exists. Blocks linked one way only
    are then placed by a prior of half a loss, shared among a block's one-way pairs.
    """
    blocks = graph.groups if wins.all() and losses.all() else graph.components(wins > 0, losses > 0)
    inner = blocks[graph.a] == blocks[graph.b]
    if inner.all():
        scores, converged = solver(graph, wins, losses, start)
        return Placed(graph.centre(scores), converged, np.zeros(graph.n, bool))

    scores, converged = np.zeros(graph.n), True
    if inner.any():
        scores, converged = solver(graph.subset(inner), wins[inner], losses[inner], start)
        scores = graph.subset(inner).centre(scores)
    outer = graph.subset(~inner)
    between = Graph(blocks.max() + 1, blocks[outer.a], blocks[outer.b])
    unbounded = outside_largest(graph.groups, blocks)
    links = between.total(np.ones(len(outer.a))) * (np.bincount(blocks, unbounded) > 0)
    prior = PRIOR_LOSS / np.maximum(links[between.a], links[between.b])
    won, lost = (np.where(side[~inner] > 0, side[~inner], prior) for side in (wins, losses))
    heights = maximum_likelihood(between, won, lost, offset=outer.gaps(scores))
    scores = graph.centre(scores + heights.scores[blocks])
    return Placed(scores, converged and heights.converged, unbounded)


def outside_largest(groups: Ints, blocks: Ints) -> Mask:
    """The items outside the largest block of their group; all of the group, if it has no single largest."""
    size, largest = np.bincount(blocks)[blocks], np.zeros(groups.max() + 1, np.intp)
    np.maximum.at(largest, groups, size)
    inside = size == largest[groups]
    return ~inside | (np.bincount(groups, inside) > largest)[groups]
