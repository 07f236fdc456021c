"""Two textbook robust fits of the log-odds, each standardised by its sampling noise."""

import numpy as np

from robust_core.comparisons import Comparisons, Floats
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.least_deviation import least_deviation

STEPS = 60


def _reweighted(data: Comparisons, huber_loss: bool) -> Floats:
    sample = Sample.of(data)
    graph, scores = sample.graph, least_deviation(sample)
    for _ in range(STEPS):
        residual = sample.log_odds - graph.gaps(scores)
        sigmas = np.abs(residual) / np.sqrt(sample.noise)
        trust = 1.345 / np.maximum(sigmas, 1.345) if huber_loss else np.where(sigmas < 3.5, 1, 1e-6)
        weight = trust / sample.noise
        scores = scores + graph.solve(weight, graph.net(weight * residual))
    return scores


def huber(data: Comparisons) -> Floats:
    """Huber's loss, with the usual corner at 1.345σ."""
    return _reweighted(data, True)


def truncated(data: Comparisons) -> Floats:
    """Least squares truncated at 3.5σ, descending from the least-deviation fit."""
    return _reweighted(data, False)
