"""The trial of one side: are its records likelier if some of the accounts are partisans?"""

from typing import NamedTuple

import numpy as np

from robust_core.comparisons import Floats
from robust_core.estimators.algebra.likelihood import softplus
from robust_core.estimators.voters.counts import MAX_STEPS, SETTLED
from robust_core.estimators.voters.records import Log, Records

SUREST = 0.95  # no account is surer than this to be a partisan before its votes are seen
DIVISIVE = 0.5, 1.5  # how much wider than usual honest tastes for an item may be, in log-odds
RARITY = np.log(20)  # one item in twenty is as divisive as that
# Normal priors on the log-odds of being a partisan: a constant, and the slopes on an account's focus, the log of its
# votes on the side and the log of all its votes. One hand makes accounts that look alike.
SUSPICION = np.array([0.0, 1, 0, 0])
SUSPICION_SPREAD = np.array([5, 0.5, 2, 2])
MOST_FOCUS = 10  # past this, one account would set the slope alone


class Verdict(NamedTuple):
    evidence: float  # the log of the likelihood ratio
    chance: Floats  # for each record, that its account is a partisan


class Trial:
    def __init__(self, log: Log, records: Records, share: float, taste: float) -> None:
        """`share` of all votes are on this side."""
        self._log, self._records, self._taste = log, records, taste
        self._wins, self._ties = log.honest(records, taste)
        self._best_wins, self._best_ties = self._wins.best(), self._ties.best()
        focus = log.focus(records, share).clip(max=MOST_FOCUS)
        self._traits = np.array([focus, np.log(records.size), np.log(log.votes[records.voter])])

    def verdict(self, kind: int) -> Verdict:
        """By EM on the side's score, its rate of ties and what makes an account suspect.

        How often an account met the side decides whom to suspect, but only how it voted is evidence.
        """
        records, partisan = self._records, self._log.partisan(self._records, kind)
        suspect = chance = (records.counts[kind] > 0.9 * records.size) * _chance(self._traits[0] - 1)
        usual = self._traits @ (chance * records.size) / (chance @ records.size + 1e-9)
        traits = np.vstack([np.ones(len(chance)), self._traits - usual[:, None]])
        score, tying, suspicion, fit = 0.0, 0.0, SUSPICION, -np.inf
        for _ in range(MAX_STEPS):
            score, tying = self._wins.improve(score, 1 - chance), self._ties.improve(tying, 1 - chance)
            suspicion, cost = _improve(suspicion, traits, suspect)
            prior = SUREST * _chance(suspicion @ traits)
            if_honest = np.log1p(-prior) + self._wins.log_chance(score) + self._ties.log_chance(tying)
            odds = np.log(prior) + partisan - if_honest
            chance = _chance(odds)
            suspect = chance + (1 - chance) * (prior / SUREST - prior) / (1 - prior)  # partisan, or spared by SUREST
            fit, before = np.sum(if_honest + softplus(odds)) - cost, fit
            if abs(fit - before) < SETTLED:
                break
        return Verdict(fit - self._best_wins - self._best_ties, chance)

    def divisiveness(self) -> float:
        """How much of the evidence is explained as well by stronger tastes, both ways, for this side."""
        wider = (self._log.honest(self._records, self._taste + more)[0] for more in DIVISIVE)
        return max(0, max(wins.best() for wins in wider) - self._best_wins - RARITY)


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
