"""How far pairs stray from the model beyond their sampling noise.

Real data never follows BTL exactly. The misfit τ is an extra standard deviation on each pair's log-odds.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, expit

from robust_core.comparisons import Floats, Mask
from robust_core.estimators.algebra.likelihood import surplus
from robust_core.estimators.sample import Sample

OUTLIER_SIGMAS = 3.5
MEDIAN_SURPRISE = float(chdtri(1, 0.5))
FALSE_MISFIT_RATE = 0.01
MAX_LEVERAGE_ODDS = 20


class Forecast(NamedTuple):
    """What the other pairs predict for each pair."""

    gap: Floats
    variance: Floats
    freedom: Floats  # one less the pair's leverage on the fit; 0 for a pair outside the fit


def forecast(sample: Sample, scores: Floats, say: Floats, fitted: Mask) -> Forecast:
    """Leave each pair out of the fit that gave `scores`, by one Newton step on its two items."""
    graph, gap = sample.graph, sample.graph.gaps(scores)
    information = say * sample.information(gap)
    own = information * fitted
    total, floor = graph.total(own), information / MAX_LEVERAGE_ODDS
    variance = 1 / np.maximum(total[graph.a] - own, floor) + 1 / np.maximum(total[graph.b] - own, floor)
    pull = fitted * say * surplus(sample.wins, sample.losses, gap)
    return Forecast(gap - variance * pull, variance, fitted / (1 + own * variance))


def rough_misfit(sample: Sample, scores: Floats) -> float:
    """τ from the residuals of a least-deviation fit, by a median that sets outliers aside."""
    gap, settled = sample.graph.gaps(scores), sample.graph.free_scores
    residual = np.abs(sample.log_odds - gap)
    if sample.exact and (residual < 1e-6).sum() > max(settled, len(gap) / 2):
        return 0.0
    pairs = np.argsort(residual)[settled:]  # the fit sets the smallest residuals to zero
    pairs = pairs[sample.information(gap)[pairs] >= 1]
    if not len(pairs):
        return 0.0
    squared, deviance = residual[pairs] ** 2, sample.deviance(gap[pairs], pairs)
    # The τ² at which each pair would be of median surprise, and that below which it is an outlier.
    typical, outlying = (squared * (1 / level - 1 / deviance) for level in (MEDIAN_SURPRISE, OUTLIER_SIGMAS**2))
    order = np.argsort(typical)
    typical, outlying = typical[order], outlying[order]
    variance = max(typical[len(pairs) // 3], 0)
    for _ in range(20):
        inliers = typical[outlying <= variance]
        previous, variance = variance, max(inliers[len(inliers) // 2], 0)
        if variance == previous:
            break
    return float(np.sqrt(variance))


def fitted_misfit(sample: Sample, predicted: Forecast, assumed: float) -> float:
    """τ by the method of moments (Paule and Mandel, 1982), or 0 where sampling noise explains the residuals."""
    spare = np.count_nonzero(predicted.freedom) - sample.graph.free_scores
    p = expit(predicted.gap)
    information = sample.count * p * (1 - p)
    use = np.flatnonzero((information >= 0.5) & (sample.count >= 2) & (predicted.freedom > 0))
    freedom = predicted.freedom[use]
    dof = spare * freedom.sum() / max(predicted.freedom.sum(), 1e-9)
    if dof < 0.99:
        return 0.0

    # Log-odds are biased at small counts; Pearson's residual is not, but is skewed under large misfit.
    thick, count = np.minimum(sample.wins, sample.losses)[use] >= 5, sample.count[use]
    pearson = (sample.share - p)[use] * count / information[use]
    residual = np.where(thick, (sample.log_odds - predicted.gap)[use], pearson)
    noise, exposure = np.where(thick, sample.noise[use], 1 / information[use]), 1 - 1 / count
    squared = freedom * residual**2 / (1 + predicted.variance[use] / (noise + assumed**2))
    if np.sum(squared / noise) <= chdtri(dof, FALSE_MISFIT_RATE):
        return 0.0
    variance = 0.0
    for _ in range(50):
        terms = squared / (noise + exposure * variance)
        total = terms.sum()
        if total < 1.001 * dof:
            break
        variance += total * (total / dof - 1) / np.sum(terms * exposure / (noise + exposure * variance))
    return float(np.sqrt(variance))
