"""Which pairs a set of weights explains (Definition 1), and the item-by-item checks of section 3.2."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

from robust_core._common.errors import InputError, require_number
from robust_core._common.wording import listed
from robust_core.comparisons import Comparisons, Floats, Ints, Mask
from robust_core.estimators.majority import FALSE_ALARM_RATE
from robust_core.estimators.sample import EVERY, Sample
from robust_core.estimators.screening.misfit import OUTLIER_SIGMAS

THRESHOLD = 0.25  # Theorem 2

Weights = pd.Series | Mapping[str, float] | ArrayLike


@dataclass(frozen=True)
class Verification:
    passed: bool
    agreement: pd.Series  # for each item, the share of its pairs that the weights explain
    required: float
    failing: tuple[str, ...]  # worst first

    @property
    def summary(self) -> str:
        if self.passed:
            return (
                f"These weights explain over {self.required:.0%} of every item's pairs. On a dense random "
                "graph corrupted below Theorem 2's threshold, only the true weights do."
            )
        return (
            f"These weights explain no more than {self.required:.0%} of the pairs of {listed(self.failing)}: "
            "either they are wrong, or the corruption is past Theorem 2's threshold."
        )


@dataclass(frozen=True)
class Threshold:
    below: bool
    worst_item: str
    worst_rate: float
    threshold: float = THRESHOLD

    @property
    def summary(self) -> str:
        outlook = (
            "below Theorem 2's threshold of 25%, where a dense random graph almost surely stays identifiable"
            if self.below
            else "not below Theorem 2's threshold of 25%, past which a well-placed attack can hide the truth"
        )
        return f"{self.worst_rate:.0%} of {self.worst_item}'s pairs are corrupted, the most of any item: {outlook}."


def verify_weights(data: Comparisons, weights: Weights, *, epsilon: float = 0.0) -> Verification:
    """Corollary 2: do these weights explain more than 3/4 + ε of every item's pairs?"""
    require_number("epsilon", epsilon, 0, 0.2)
    scores = log_weights(data, weights)
    agreement = _item_shares(data, explained(Sample.of(data), scores[data.a] - scores[data.b]))
    required = 1 - THRESHOLD + epsilon
    failing = tuple(agreement[agreement <= required].sort_values(kind="stable").index)
    return Verification(not failing, agreement.rename("agreement"), required, failing)


def corruption_threshold(data: Comparisons, corrupted_mask: ArrayLike) -> Threshold:
    """Theorem 2: is less than a quarter of every item's pairs corrupted? Deleted pairs are not seen."""
    rates = _item_shares(data, as_mask("corrupted_mask", corrupted_mask, data.n_pairs, "pair"))
    return Threshold(bool(rates.max() < THRESHOLD), str(rates.idxmax()), float(rates.max()))


def explained(sample: Sample, gaps: Floats, pairs: Ints | slice = EVERY) -> Mask:
    """Whether each of these pairs agrees with its gap in scores, within sampling noise or rounding."""
    return sample.deviance(gaps, pairs) <= alarm_level(len(sample.wins))


def alarm_level(n_pairs: int) -> float:
    """The squared z-score that the worst of this many honest pairs rarely reaches."""
    return max(OUTLIER_SIGMAS, -ndtri(FALSE_ALARM_RATE / 2 / n_pairs)) ** 2


def log_weights(data: Comparisons, weights: Weights) -> Floats:
    """Scores in the order of the items, from weights that are labelled or already in that order."""
    if ((values := data.per_item(weights, "The weights")) <= 0).any():
        raise InputError(f"The weights must be a positive number for each of the {data.n_items:,} items.")
    return np.log(values)


def as_mask(name: str, values: ArrayLike, length: int, unit: str) -> Mask:
    mask = np.asarray(values)
    if mask.dtype != bool or mask.shape != (length,):
        raise InputError(f"{name} must hold True or False for each {unit}: {length:,} values.")
    return mask


def _item_shares(data: Comparisons, pairs: Mask) -> pd.Series:
    return pd.Series(data.by_item(pairs) / data.by_item(np.ones(len(pairs))).clip(1), data.names)
