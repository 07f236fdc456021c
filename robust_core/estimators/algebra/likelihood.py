"""The Bradley-Terry likelihood, and its maximum."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from robust_core._common import progress
from robust_core.comparisons import Floats
from robust_core.estimators.algebra.graph import Graph

MAX_STEPS = 200
MAX_GAP_STEP = 5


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
