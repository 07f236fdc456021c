"""Spectral ranking, which trusts every pair."""

import numpy as np

from robust_core.comparisons import Comparisons, Floats
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import MAX_STEPS, Solution, rough_scores
from robust_core.estimators.fit import Fit, Textbook
from robust_core.estimators.sample import Sample


def asr(data: Comparisons) -> Fit:
    return SPECTRAL.fit(Sample.of(data))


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


def _emphasis(graph: Graph, scores: Floats) -> Floats:
    """The walk's balance weighs each pair by w[a] + w[b]."""
    weights = np.exp(np.clip(scores - np.median(scores), -8, 8))
    return weights[graph.a] + weights[graph.b]


SPECTRAL = Textbook(spectral, _emphasis)
