"""The explanation in which what looks like misfit is a cut attack, with lies too small to stand out one by one."""

from typing import NamedTuple

import numpy as np

from robust_core._common import progress
from robust_core.comparisons import Floats
from robust_core.estimators.consensus.lie_model import MAX_SHIFT_RATE, LieModel, read
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.misfit import forecast
from robust_core.estimators.screening.pruning import Trial

STEPS = 12
FIRST_SHIFT = 2.7  # times the misfit: a shift on a fifth of the pairs scatters them about this much less than its size
FAR_SHORT = 0.6  # nats for each item
LEAST_SPARE = 30  # pairs beyond those that the scores use up; among fewer, some cut always fits


class FaintCut(NamedTuple):
    scores: Floats
    honest: Floats  # the chance, for each pair
    gain: float  # in nats, over the explanation with misfit


def faint_cut(sample: Sample, start: Floats, honest_explanation: Trial) -> FaintCut | None:
    """Fit it by EM. That finds only a nearby maximum, so it is ruled out only if it falls far short."""
    graph, precision, misfit = sample.graph, 1 / sample.noise, honest_explanation.misfit
    if sample.exact or len(precision) - graph.free_scores < LEAST_SPARE:
        return None
    scores, honest, every = start, np.ones(len(precision)), np.ones(len(precision), bool)
    shift, rate = FIRST_SHIFT * misfit, 0.8 * MAX_SHIFT_RATE
    to_beat = _evidence(sample, _cut_only(0, 0), honest_explanation.scores, honest, misfit)
    for step in range(STEPS):
        progress.report("Looking for a cut in the misfit")
        predicted = forecast(sample, scores, honest + 1e-3, every)
        honest = read(sample, _cut_only(shift, rate), predicted.gap, predicted.variance).honest
        shift = np.average(np.abs(sample.log_odds - predicted.gap), weights=(1 - honest) * precision + 1e-300)
        rate, weight = min(2 * float(np.mean(1 - honest)), MAX_SHIFT_RATE), (honest + 1e-3) * precision
        scores = scores + graph.solve(weight, graph.net(weight * (sample.log_odds - graph.gaps(scores))), 1e-3)
        if step % 4 == 3:
            gain = _evidence(sample, _cut_only(shift, rate), scores, honest, 0) - to_beat
            if gain < -FAR_SHORT * graph.n:
                return None
    return FaintCut(scores, honest, gain)


def _cut_only(shift: float, rate: float) -> LieModel:
    return LieModel(shift, rate, 0, 0, 1e-3, 0)


def _evidence(sample: Sample, model: LieModel, scores: Floats, honest: Floats, misfit: float) -> float:
    """With Occam's factor for the scores, since misfit leaves them far more room than lies do."""
    graph = sample.graph
    fit = read(sample, model, graph.gaps(scores), np.full(len(honest), misfit**2)).evidence
    return fit - np.log1p(graph.total(honest / (sample.noise + misfit**2))).sum() / 2
