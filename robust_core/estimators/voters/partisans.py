"""The trial of one side: are its records likelier if some of the accounts are partisans?"""

from typing import NamedTuple

import numpy as np

from robust_core.comparisons import Floats
from robust_core.estimators.algebra.likelihood import softplus
from robust_core.estimators.voters.counts import MAX_STEPS, SETTLED
from robust_core.estimators.voters.model import SEEKING, Model, cover, usual_chances
from robust_core.estimators.voters.records import Records

SUREST = 0.95  # no account is surer than this to be a partisan before its votes are seen
# How much wider than usual honest tastes for an item may be, in log-odds, and how rarely. The last is two camps.
DIVISIVE = {0.5: 1 / 20, 1.5: 1 / 20, 4: 1 / 100, 30: 1 / 100}
# Normal priors on the log-odds of being a partisan: a constant, and the slopes on an account's focus, the log of its
# votes on the side and the log of all its votes. One hand makes accounts that look alike.
SUSPICION = np.array([0.0, 1, 0, 0])
SUSPICION_SPREAD = np.array([5, 0.5, 2, 2])


class Verdict(NamedTuple):
    evidence: float  # the log of the likelihood ratio
    chance: Floats  # for each record, that its account is a partisan


class Trial:
    def __init__(self, model: Model, records: Records, total: float) -> None:
        """`total` is the number of all votes, on this side or not."""
        records = _recentred(records, 1 - records.size / model.log.votes[records.voter].clip(records.size))
        self._model, self._records, self._total = model, records, total
        self._wins, self._ties = model.honest(records)
        self._best_wins, self._best_ties = self._wins.best(), self._ties.best()
        focus = model.focus(records, records.size.sum() / total).clip(max=SEEKING)  # or one would set the slope
        self._traits = np.array([focus, np.log(records.size), np.log(model.log.votes[records.voter])])

    def verdict(self, kind: int, needed: float) -> Verdict:
        """By EM on the side's score, its rate of ties and what makes an account suspect.

        How often an account met the side decides whom to suspect, but only how it voted is evidence.
        It gives up once the `needed` evidence is out of reach.
        """
        model, records, size = self._model, self._records, self._records.size
        votes, plain = model.log.votes[records.voter], model.if_partisan(records, kind)
        extra = size - cover(records, model.ordinary(records, size.sum() / self._total), self._traits[0])
        suspect = chance = ((records.counts[kind] > 0.9 * extra) & (extra > 0)) * _chance(self._traits[0] - 1)
        usual = self._traits @ (chance * size) / (chance @ size + 1e-9)
        traits = np.vstack([np.ones(len(chance)), self._traits - usual[:, None]])
        score, tying, hiding, suspicion, fit = 0.0, 0.0, 0.5, SUSPICION, -np.inf
        for steps_left in range(MAX_STEPS, 0, -1):
            score, tying = self._wins.improve(score, 1 - chance), self._ties.improve(tying, 1 - chance)
            honest = self._wins.log_chance(score) + self._ties.log_chance(tying)
            ordinary = model.ordinary(records, (1 - chance) @ size / (self._total - chance @ votes))
            its_way = usual_chances(self._wins.mean(score), self._ties.mean(tying))[kind]
            hidden = model.if_partisan(records, kind, cover(records, ordinary, self._traits[0]), its_way)
            hides = hidden - plain + np.log(hiding / (1 - hiding))
            ratio = plain + np.log1p(-hiding) + softplus(hides) - honest

            suspicion, cost = _improve(suspicion, traits, suspect)
            prior = SUREST * _chance(suspicion @ traits)
            odds = ratio + np.log(prior / (1 - prior))
            chance = _chance(odds)
            hiding = (chance @ _chance(hides) + 0.5) / (chance.sum() + 1)
            suspect = chance + (1 - chance) * (prior / SUREST - prior) / (1 - prior)  # partisan, or spared by SUREST

            if_none = honest.sum() - self._best_wins - self._best_ties
            fit, before = if_none + np.sum(np.log1p(-prior) + softplus(odds)) - cost, fit
            if abs(fit - before) < SETTLED or fit + steps_left * abs(fit - before) < needed:
                break
        # One partisan has no likeness to pay for.
        alone = np.maximum(plain, hidden) - honest + self._traits[0] - _log_total(self._traits[0])
        anyone = _log_total(alone)
        if if_none + anyone > fit:
            return Verdict(if_none + anyone, np.exp(alone - anyone))
        return Verdict(fit, chance)

    def divisiveness(self) -> float:
        """How much of the evidence is explained as well by stronger tastes, both ways, for this side."""
        fits = (
            self._model.honest(self._records, wider)[0].best() + np.log(rarity) for wider, rarity in DIVISIVE.items()
        )
        return max(0, max(fits) - self._best_wins)


def _recentred(records: Records, elsewhere: Floats) -> Records:
    """A flood moves the crowd's score for the side. Take it from the accounts that mostly vote `elsewhere`."""
    (wins, losses, _), p = records.counts, _chance(records.gap)
    won, lost, due, not_due = 1 + np.array([wins, losses, (wins + losses) * p, (wins + losses) * (1 - p)]) @ elsewhere
    return records._replace(gap=records.gap + np.log(won / lost * not_due / due))


def _improve(suspicion: Floats, traits: Floats, suspect: Floats) -> tuple[Floats, float]:
    """A short Newton step of logistic regression, and what its freedom costs in evidence, by Laplace's method."""
    p, precision = _chance(suspicion @ traits), SUSPICION_SPREAD**-2.0
    curvature = traits * (p * (1 - p)) @ traits.T + np.diag(precision)
    step = np.linalg.solve(curvature, traits @ (suspect - p) - precision * (suspicion - SUSPICION))
    suspicion = suspicion + step / max(1, np.abs(step).max() / 2)
    return suspicion, (precision @ (suspicion - SUSPICION) ** 2 + np.log(np.linalg.det(curvature / precision))) / 2


def _chance(log_odds: Floats) -> Floats:
    """Never quite 0, so that its log exists."""
    return 1 / (1 + np.exp(-log_odds.clip(-100, 100)))


def _log_total(logs: Floats) -> float:
    return float(logs.max() + np.log(np.exp(logs - logs.max()).sum()))
