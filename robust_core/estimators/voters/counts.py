"""Counts that vary more than a coin's do, because each has a chance of its own."""

import numpy as np
from scipy.special import digamma, gammaln

from robust_core.comparisons import Floats

MAX_STEPS = 30
SETTLED = 0.1  # in log-likelihood


def log_sequence(a: Floats | float, b: Floats | float, hits: Floats, misses: Floats) -> Floats:
    """The log of the chance of one sequence of hits and misses, if the chance of a hit is Beta(a, b)."""
    before = gammaln(a) + gammaln(b) - gammaln(a + b)
    return gammaln(a + hits) + gammaln(b + misses) - gammaln(a + b + hits + misses) - before


def shape(odds: Floats, variance: Floats | float) -> tuple[Floats, Floats]:
    """The beta distribution whose mean has these odds, and whose log-odds have about this variance."""
    return (1 + odds) / variance, (1 + 1 / odds) / variance


class Counts:
    """Beta-binomial counts, whose log-odds vary about `centre` plus a common shift."""

    def __init__(self, hits: Floats, misses: Floats, centre: Floats, variance: Floats) -> None:
        self._hits, self._size, self._variance = hits, hits + misses, variance
        self._odds = np.exp(centre.clip(-20, 20))
        self._many = np.flatnonzero(self._size > 1)  # the others, which are most, need no gamma functions
        self._repeated = hits[self._many], misses[self._many]

    def mean(self, shift: float = 0) -> Floats:
        return 1 - 1 / (1 + self._odds * np.exp(shift))

    def log_chance(self, shift: float = 0) -> Floats:
        odds = self._odds * np.exp(shift)
        chance = self._hits * np.log(odds) - self._size * np.log1p(odds)
        chance[self._many] = log_sequence(*shape(odds[self._many], self._variance[self._many]), *self._repeated)
        return chance

    def improve(self, shift: float, weights: Floats) -> float:
        """A scoring step towards the likeliest shift."""
        odds, (hits, misses) = self._odds * np.exp(shift), self._repeated
        expected = self._size * odds / (1 + odds)
        slope, noise = self._hits - expected, expected / (1 + odds)
        a, b = shape(odds[self._many], self._variance[self._many])
        both = digamma(a + b) - digamma(a + b + hits + misses)
        by_a, by_b = digamma(a + hits) - digamma(a) + both, digamma(b + misses) - digamma(b) + both
        slope[self._many] = (a * a * by_a - b * b * by_b) / (a + b)
        noise[self._many] *= (1 + a + b) / (a + b + hits + misses)
        return shift + max(-1.0, min(1.0, float(weights @ slope / (weights @ noise + 0.1))))

    def best(self) -> float:
        """The log-likelihood at the likeliest shift."""
        shift, fits = 0.0, [-np.inf, float(self.log_chance().sum())]
        while len(fits) < MAX_STEPS and abs(fits[-1] - fits[-2]) > SETTLED:
            shift = self.improve(shift, np.ones(len(self._size)))
            fits.append(float(self.log_chance(shift).sum()))
        return max(fits)
