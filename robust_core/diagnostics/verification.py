"""Which pairs a set of weights explains (Definition 1), and the item-by-item checks of section 3.2."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, rel_entr

from robust_core.comparisons import Comparisons, Floats, Mask
from robust_core.diagnostics.wording import listed
from robust_core.errors import InputError, require_number
from robust_core.estimators.graph import Graph

THRESHOLD = 0.25  # Theorem 2
NOISE_SIGMAS = 3.5
EXACT_TOLERANCE = 1e-6  # in log-odds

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
        return f"The worst-hit item, {self.worst_item}, has {self.worst_rate:.0%} of its pairs corrupted: {outlook}."


def verify_weights(data: Comparisons, weights: Weights, *, epsilon: float = 0.0) -> Verification:
    """Corollary 2: do these weights explain more than 3/4 + ε of every item's pairs?"""
    require_number("epsilon", epsilon, 0, 0.2)
    scores = log_weights(data, weights)
    agreement = _item_shares(data, explained(data, scores[data.a] - scores[data.b]))
    required = 1 - THRESHOLD + epsilon
    failing = tuple(agreement[agreement <= required].sort_values(kind="stable").index)
    return Verification(not failing, agreement.rename("agreement"), required, failing)


def corruption_threshold(data: Comparisons, corrupted_mask: ArrayLike) -> Threshold:
    """Theorem 2: is less than a quarter of every item's pairs corrupted? Deleted pairs are not seen."""
    rates = _item_shares(data, as_mask("corrupted_mask", corrupted_mask, data.n_pairs, "pair"))
    return Threshold(bool(rates.max() < THRESHOLD), str(rates.idxmax()), float(rates.max()))


def explained(data: Comparisons, gaps: Floats, pairs: Mask | slice = slice(None)) -> Mask:
    """Whether each of these pairs agrees with its gap in scores: exactly, or within sampling noise."""
    if data.exact:
        return np.abs(log_odds(data, pairs) - gaps) <= EXACT_TOLERANCE
    count = data.count[pairs]
    divergence = rel_entr(data.wins_a[pairs], count * expit(gaps)) + rel_entr(
        data.wins_b[pairs], count * expit(-gaps)
    )
    return 2 * divergence <= NOISE_SIGMAS**2


def log_odds(data: Comparisons, pairs: Mask | slice) -> Floats:
    """The reported log-odds, finite even for a clean sweep."""
    floor = 1e-300 if data.exact else 0.25
    wins_a, wins_b = (np.where(wins[pairs] > 0, wins[pairs], floor) for wins in (data.wins_a, data.wins_b))
    return np.log(wins_a) - np.log(wins_b)


def log_weights(data: Comparisons, weights: Weights) -> Floats:
    """Scores in the order of the items, from weights that are labelled or already in that order."""
    refusal = InputError(f"The weights must be a positive number for each of the {data.n_items:,} items.")
    try:
        if isinstance(weights, pd.Series | Mapping):
            weights = pd.Series(weights).rename(str).reindex(data.names)
        values = np.asarray(weights, float)
    except (TypeError, ValueError):
        raise refusal from None
    if values.shape != (data.n_items,) or not (np.isfinite(values) & (values > 0)).all():
        raise refusal
    return np.log(values)


def as_mask(name: str, values: ArrayLike, length: int, unit: str) -> Mask:
    mask = np.asarray(values)
    if mask.dtype != bool or mask.shape != (length,):
        raise InputError(f"{name} must hold True or False for each {unit}: {length:,} values.")
    return mask


def _item_shares(data: Comparisons, pairs: Mask) -> pd.Series:
    graph = Graph(data.n_items, data.a, data.b)
    degree = graph.total(np.ones(data.n_pairs))
    return pd.Series(graph.total(pairs.astype(float)) / np.maximum(degree, 1), data.names)
