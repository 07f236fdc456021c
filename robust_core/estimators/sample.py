"""All that an estimator may see, and what it hands back."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Floats, Ints, Mask
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import softplus, win_variance

EXACT_COUNT = 1e12
LEAST_WIN = 1e-7  # of a whole one. Weights that decay with age get far smaller, and no solver can span them
EVERY = slice(None)


@dataclass(frozen=True, eq=False)
class Sample:
    """Wins and losses on a graph. Exact probabilities become counts too large to have noise."""

    graph: Graph
    wins: Floats
    losses: Floats
    exact: bool

    @classmethod
    def of(cls, data: Comparisons) -> Sample:
        sides = np.array([data.wins_a, data.wins_b])
        if data.exact:
            sides *= _count_behind(data.wins_a)
        else:
            sides = np.maximum(sides, (sides > 0) * LEAST_WIN * min(sides.max(), 1))
        return cls(Graph(data.n_items, data.a, data.b), sides[0], sides[1], data.exact)

    def information(self, gap: Floats) -> Floats:
        """The inverse of each pair's sampling variance, were this its true gap."""
        return self.count * win_variance(gap)

    def subset(self, pairs: Mask) -> Sample:
        return Sample(self.graph.subset(pairs), self.wins[pairs], self.losses[pairs], self.exact)

    @cached_property
    def count(self) -> Floats:
        return self.wins + self.losses

    @cached_property
    def usual_count(self) -> float:
        return float(np.median(self.count))

    @cached_property
    def share(self) -> Floats:
        return self.wins / self.count

    @cached_property
    def _smoothed(self) -> tuple[Floats, Floats]:
        """Half a win each keeps 0% and 100% finite. Exact probabilities are left as they are."""
        if self.exact:
            return np.where(self.wins > 0, self.wins, 0.5), np.where(self.losses > 0, self.losses, 0.5)
        return self.wins + 0.5, self.losses + 0.5

    @cached_property
    def log_odds(self) -> Floats:
        return np.log(self._smoothed[0] / self._smoothed[1])

    @cached_property
    def noise(self) -> Floats:
        """The sampling variance of `log_odds`."""
        return 1 / self._smoothed[0] + 1 / self._smoothed[1]

    @cached_property
    def _entropy(self) -> Floats:
        return -xlogy(self.share, self.share) - xlogy(1 - self.share, 1 - self.share)

    def deviance(self, gap: Floats, pairs: Ints | slice = EVERY) -> Floats:
        """Twice the log-likelihood that a pair loses at this score gap: a squared z-score, for any count."""
        divergence = softplus(gap) - self.share[pairs] * gap - self._entropy[pairs]
        return np.maximum(2 * self.count[pairs] * divergence, 1e-30)

    def surprise(self, gap: Floats, spread: Floats | float, pairs: Ints | slice = EVERY) -> Floats:
        """The deviance when the gap is itself uncertain, with variance `spread`."""
        return 1 / (1 / self.deviance(gap, pairs) + spread / ((self.log_odds[pairs] - gap) ** 2 + 1e-30))

    def say(self, gap: Floats, misfit: float, cap: float = np.inf) -> Floats:
        """The share of each pair's count that a fit should believe, given misfit and a cap on counts."""
        believed = np.minimum(self.count, cap)
        if misfit:
            believed /= 1 + np.maximum(believed - 1, 0) * win_variance(gap) * misfit**2
        return believed / self.count


def _count_behind(p: Floats) -> float:
    """A count whose sampling noise covers the rounding of these probabilities."""
    for decimals in range(2, 7):
        if np.abs(p - p.round(decimals)).max() < 1e-12:
            return 10 * 100**decimals * max(float(np.min(p * (1 - p))), 0.1**decimals)
    return EXACT_COUNT


@dataclass(frozen=True, eq=False)
class Screening:
    """A robust method's verdict on the pairs."""

    pruned: Mask
    scores: Floats | None = None  # near the final ones
    misfit: float | None = None
    # Suspect pairs that alone tie some items to the rest. If pruned, they hold the gaps that they have in `scores`.
    links: Ints = field(default_factory=lambda: np.zeros(0, np.intp))
    x: Floats | None = None  # the LP's solution
    notes: tuple[Note, ...] = ()
