"""The explanation in which nobody lies, but some votes are cast at random. That flattens lopsided pairs."""

import numpy as np
from scipy.special import chdtri, expit, logit, ndtri

from robust_core.estimators.majority import FALSE_ALARM_RATE
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.misfit import FALSE_MISFIT_RATE
from robust_core.estimators.screening.pruning import Trial

STEPS = 12
LEAST_GAP = 2  # below it the flattening is nearly a change of scale, which the scores absorb
MAX_SHARE = 0.5


def careless_share(sample: Sample, unpruned: Trial) -> float:
    """The share of random votes that leaves nothing else to explain, or 0 if there is none."""
    graph, scores = sample.graph, unpruned.scores
    gap = graph.gaps(scores)
    lopsided = np.abs(gap) > max(LEAST_GAP, np.quantile(np.abs(gap), 0.9))
    spare = len(gap) - graph.free_scores - 1
    if sample.exact or spare < 1 or not lopsided.any():
        return 0
    upsets = np.where(gap > 0, sample.losses, sample.wins)[lopsided]
    if np.mean(upsets > (sample.count * expit(-np.abs(gap)))[lopsided]) < 0.5:
        return 0

    share = min(upsets.sum() / sample.count[lopsided].sum(), MAX_SHARE)
    for _ in range(STEPS):  # Fisher's scoring
        p = expit(graph.gaps(scores).clip(-20, 20))
        chance = share / 2 + (1 - share) * p
        weight, residual = sample.count / (chance * (1 - chance)), sample.share - chance
        by_gap, by_share = (1 - share) * p * (1 - p), 0.5 - p
        step, more, _, _ = graph.solve_jointly(
            weight * by_gap**2,
            graph.net(weight * by_gap * residual),
            (weight * by_gap * by_share)[None],
            np.array([[weight @ by_share**2]]),
            np.array([weight @ (by_share * residual)]),
        )
        scores, share = scores + step.clip(-1, 1), float(np.clip(share + more[0], share / 3, MAX_SHARE))
        if np.abs(step).max() < 0.01:
            break

    deviance = sample.deviance(logit(share / 2 + (1 - share) * expit(graph.gaps(scores).clip(-20, 20))))
    fits = deviance.sum() < chdtri(spare, FALSE_MISFIT_RATE / 10)
    return share if fits and deviance.max() < ndtri(FALSE_ALARM_RATE / 2 / len(gap)) ** 2 and share > 0.005 else 0
