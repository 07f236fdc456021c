"""The test of one side: are its records likelier if some of the accounts are partisans?"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaln, expit

from robust_core.comparisons import Floats
from robust_core.estimators.voters.records import Counts, Log, Records

LOYALTY = 4, 0.1  # beta distribution of the share of its votes that a partisan casts its way: nearly always all
SUREST = 0.95  # no account is surer than this to be a partisan before its votes are seen
DIVISIVE = 2, 4  # the multiples of the usual spread of tastes that an honest item may have
ODDS = np.arange(-12.0, 1.0)  # the log-odds of a partisan that are tried; they are never the rule
MAX_STEPS = 30
SETTLED = 0.02  # in log-likelihood


class Verdict(NamedTuple):
    evidence: float  # the log of the likelihood ratio
    chance: Floats  # for each record, that its account is a partisan


def as_partisan(counts: Floats, kind: int | np.ndarray, tie_rate: float) -> Floats:
    """The log of the chance of each record. A partisan's other votes fall as the log's do."""
    rates = np.array([(1 - tie_rate) / 2, (1 - tie_rate) / 2, tie_rate])
    loyal = counts[kind, np.arange(counts.shape[1])]
    others = counts.sum(axis=0) - loyal
    split = np.log(rates) @ counts - loyal * np.log(rates[kind]) - others * np.log1p(-rates[kind])
    return betaln(LOYALTY[0] + loyal, LOYALTY[1] + others) - betaln(*LOYALTY) + split


class Trial:
    """One side's records, each counting as far as its account is still believed."""

    def __init__(self, log: Log, records: Records, believed: Floats, taste: float) -> None:
        self._log, self._records, self._believed, self._taste = log, records, believed[records.voter], taste
        self._honest = log.honest(records, taste)
        share = self._believed @ np.minimum(records.size, 1e9) / (believed @ log.votes)
        self._prior = SUREST * expit(ODDS[:, None] + log.focus(records, share))
        self._all_honest = self._without_partisans(self._honest)

    def _without_partisans(self, honest: tuple[Counts, ...]) -> list[float]:
        """The greatest log-likelihood of each kind of count."""
        best = []
        for counts in honest:
            shift, fits = 0.0, [-np.inf]
            for _ in range(MAX_STEPS):
                fits.append(self._believed @ counts.log_chance(shift))
                if abs(fits[-1] - fits[-2]) < SETTLED:
                    break
                shift = counts.improve(shift, self._believed)
            best.append(max(fits))
        return best

    def verdict(self, kind: int) -> Verdict:
        """By EM on the side's score, its rate of ties and the odds of a partisan.

        How often an account met the side decides whom to suspect, but only how it voted is evidence.
        """
        records, believed = self._records, self._believed
        partisan = as_partisan(records.counts, kind, self._log.tie_rate)
        chance = (records.counts[kind] > 0.9 * records.size) * self._prior[-2]
        shifts, fit = [0.0, 0.0], -np.inf
        for _ in range(MAX_STEPS):
            shifts = [c.improve(shift, believed * (1 - chance)) for c, shift in zip(self._honest, shifts, strict=True)]
            honest = sum(counts.log_chance(shift) for counts, shift in zip(self._honest, shifts, strict=True))
            larger = np.maximum(honest, partisan)
            if_honest, if_partisan = np.exp(honest - larger), np.exp(partisan - larger)
            either = if_honest + self._prior * (if_partisan - if_honest)
            fits = np.log(either + 1e-300) @ believed
            odds = fits.argmax()
            chance = self._prior[odds] * if_partisan / (either[odds] + 1e-300)
            fit, before = fits[odds] + believed @ larger, fit
            if abs(fit - before) < SETTLED:
                break
        return Verdict(fit - sum(self._all_honest), chance)

    def divisiveness(self) -> float:
        """How much of the evidence is explained as well by stronger tastes, both ways, for this side."""
        wider = tuple(self._log.honest(self._records, times * self._taste)[0] for times in DIVISIVE)
        return max(0, max(self._without_partisans(wider)) - self._all_honest[0])
