"""Follow the majority of the pairs across every cut, then prune what disagrees and refit."""

import numpy as np
from scipy.special import ndtri, stdtrit

from robust_core.comparisons import Comparisons, Floats
from robust_core.estimators.fit import Fit
from robust_core.estimators.hmm import LIKELIEST
from robust_core.estimators.sample import Sample, Screening
from robust_core.estimators.screening.canonical import screen_canonically
from robust_core.estimators.screening.least_deviation import least_deviation
from robust_core.estimators.screening.misfit import OUTLIER_SIGMAS, forecast, rough_misfit
from robust_core.estimators.screening.pruning import (
    SEARCH_CAP,
    Trial,
    about_the_same,
    links_needed,
    refit,
    unpruned_trial,
)

FALSE_ALARM_RATE = 0.02  # of clean data sets that have any pair pruned
MAX_ROUNDS = 12


def majority(data: Comparisons) -> Fit:
    """Exact at L = ∞ wherever honest pairs outnumber corrupted ones across every cut (Theorem 1)."""
    sample = Sample.of(data)
    return LIKELIEST.fit(sample, screen_canonically(_screen, sample))


def _screen(sample: Sample) -> Screening:
    trial = unpruned_trial(sample)
    if trial.misfit or raises_alarm(sample, trial):
        trial = follow_majority(sample)
    return Screening(trial.pruned, trial.scores, trial.misfit, trial.links)


def follow_majority(sample: Sample) -> Trial:
    scores = least_deviation(sample)
    trial = settle(sample, scores, rough_misfit(sample, scores))
    if trial.pruned.any() and not raises_alarm(sample, trial):
        return unpruned_trial(sample, trial.scores, trial.misfit)
    return trial


def settle(
    sample: Sample, scores: Floats, misfit: float, rounds: int = MAX_ROUNDS, sigmas: float = OUTLIER_SIGMAS
) -> Trial:
    """From a least-deviation fit, prune the outliers and refit until nothing changes."""
    graph, gap = sample.graph, sample.graph.gaps(scores)
    say = sample.say(gap, misfit, SEARCH_CAP * sample.usual_count)
    variance = forecast(sample, scores, say, np.ones(len(gap), bool)).variance
    surprise, seen = sample.surprise(gap, variance + misfit**2), []
    while True:
        pruned = surprise > sigmas**2
        seen.append(pruned.copy())
        links = links_needed(graph, pruned, np.abs(sample.log_odds))  # in a tie, believe the milder report
        pruned[links] = False
        trial = refit(sample, scores, pruned, links, misfit)
        steady = abs(trial.misfit - misfit) <= 0.1 * misfit
        scores, misfit, surprise, rounds = trial.scores, trial.misfit, trial.surprise, rounds - 1
        surprise[links] = np.maximum(surprise[links], sigmas**2 + 1e-3)  # still only on sufferance
        if not rounds or (steady and any(about_the_same(surprise > sigmas**2, before) for before in seen)):
            return trial


def raises_alarm(sample: Sample, trial: Trial, freedom: float = np.inf) -> bool:
    """Is some pair more surprising than the worst of this many honest ones should be?"""
    tail = FALSE_ALARM_RATE / 2 / len(trial.pruned)
    spare = max(np.count_nonzero(~trial.pruned) - sample.graph.free_scores, 1)
    # An estimated misfit is uncertain itself, which makes the tail Student's.
    sigmas = stdtrit(min(spare, freedom), tail) if trial.misfit else ndtri(tail)
    return bool(trial.surprise.max() > sigmas**2)
