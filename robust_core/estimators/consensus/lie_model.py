"""A probability model of the corruption, learned from the pairs that a fit disbelieves.

A pair is honest, or tells one of four kinds of lie: a reversed result, a flat 50/50, anything at all,
or a shift. Shifts are what a cut attack leaves: every item is secretly on a raised or a lowered side, and
some pairs across the sides are off by one shared amount. The sides are summed out by belief propagation.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from robust_core.comparisons import Floats, Ints, sum_by
from robust_core.estimators.sample import EVERY, Sample
from robust_core.estimators.screening.misfit import OUTLIER_SIGMAS
from robust_core.estimators.screening.pruning import Trial

SHIFT_GUESSES = 24
SHIFT_RANGE = 8  # a priori a shift is anywhere from 0 to this, in log-odds
WILD_SCALE = 1.3  # of the logistic law on a patternless lie's log-odds; 1 is a uniform probability
SIDE_DOUBT = 0.02  # no item's side is ever quite certain
MAX_SHIFT_RATE = 0.5  # a cut with more lies than that is better told the other way round


class Densities(NamedTuple):
    """The density of each pair's report under each explanation, as seen from the pair's first item."""

    honest: Floats
    raised: Floats
    lowered: Floats
    flipped: Floats
    flat: Floats
    wild: Floats


def densities(sample: Sample, gap: Floats, spread: Floats, shift: float, pairs: Ints | slice = EVERY) -> Densities:
    noise = sample.noise[pairs]
    peak, claims = 1 / np.sqrt(2 * np.pi * (noise + spread)), (gap, gap + shift, gap - shift, -gap)
    honest, raised, lowered, flipped = (peak * np.exp(-0.5 * sample.surprise(claim, spread, pairs)) for claim in claims)
    flat = np.exp(-0.5 * sample.deviance(np.zeros(1), pairs)) / np.sqrt(2 * np.pi * noise)
    level = expit(-np.abs(sample.log_odds[pairs]) / WILD_SCALE)
    return Densities(honest, raised, lowered, flipped, flat, level * (1 - level) / WILD_SCALE + 1e-100)


@dataclass(frozen=True)
class LieModel:
    shift: float
    shift_rate: float  # among pairs across the two sides
    flip_rate: float
    flat_rate: float
    wild_rate: float
    shift_charge: float  # Occam's factor in nats: the shift was fitted, and could have been any size

    @classmethod
    def learn(cls, sample: Sample, trial: Trial) -> LieModel:
        lies = np.flatnonzero(trial.pruned)
        gap, spread = trial.predicted.gap[lies], trial.predicted.variance[lies] + trial.misfit**2
        shift, variance = _commonest(np.abs(sample.log_odds[lies] - gap), sample.noise[lies] + spread)
        seen = densities(sample, gap, spread, shift, lies)
        kinds = np.array([(seen.raised + seen.lowered) / 2, seen.flipped, seen.flat, seen.wild])
        counts = np.ones(4)
        for _ in range(8):
            weighted = counts[:, None] * kinds
            counts = (weighted / weighted.sum(axis=0)).sum(axis=1) + 1e-9
        # Any lie fits a shift made to its measure, so it takes more than one to show a pattern.
        counts = np.append(np.maximum(counts[:3] - 1, 1e-6), counts[3] + 1)
        rates = counts / max(len(trial.pruned), 2.5 * counts.sum())
        charge = min(counts[0], 1) * max(np.log(SHIFT_RANGE / np.sqrt(2 * np.pi * variance)), 0)
        shifted, flipped, flat, wild = rates
        return cls(shift, min(2 * shifted, MAX_SHIFT_RATE), flipped, flat, wild, charge)

    @property
    def shares_shift(self) -> bool:
        return self.shift_charge > 0.5

    def by_sides(self, seen: Densities) -> tuple[Floats, Floats, Floats]:
        """A report's density if its items are on one side, if only the first is raised, or only the second."""
        honest = (1 - self.flip_rate - self.flat_rate - self.wild_rate) * seen.honest
        lie = self.flip_rate * seen.flipped + self.flat_rate * seen.flat + self.wild_rate * seen.wild
        across = (1 - self.shift_rate) * honest + lie
        return honest + lie, across + self.shift_rate * seen.raised, across + self.shift_rate * seen.lowered


def _commonest(sizes: Floats, variances: Floats) -> tuple[float, float]:
    """The size that the most lies share, and its variance."""
    if not len(sizes):
        return 0.0, 1.0
    guesses = np.sort(sizes)[np.linspace(0, len(sizes) - 1, SHIFT_GUESSES).astype(np.intp), None]
    close = (sizes - guesses) ** 2 < (OUTLIER_SIGMAS - 1) ** 2 * variances
    agreeing = close[close.sum(axis=1).argmax()]
    size, precision = np.average(sizes[agreeing], weights=1 / variances[agreeing], returned=True)
    return float(size), float(1 / precision)


def given_own_side(
    same: Floats, first_raised: Floats, second_raised: Floats, forward: Floats, other_raised: Floats
) -> Floats:
    """Log density of a report if one end is raised and if it is lowered, (2, arcs), given the other's chance."""
    up, down = (np.where(forward > 0, first_raised, second_raised), np.where(forward > 0, second_raised, first_raised))
    return np.log([other_raised * same + (1 - other_raised) * up, other_raised * down + (1 - other_raised) * same])


class Reading(NamedTuple):
    """What a model makes of all the pairs."""

    head_raised: Floats  # for each arc, the chance that its head is raised, by the head's other pairs
    honest: Floats  # for each pair, the chance that it is honest
    evidence: float  # the log-likelihood of all the reports
    lean: Floats  # for each item, the log-odds that it is raised


def read(sample: Sample, model: LieModel, gap: Floats, spread: Floats) -> Reading:
    graph, seen = sample.graph, densities(sample, gap, spread, model.shift)
    same, first, second = model.by_sides(seen)
    first_gain, second_gain = first - same, second - same
    a_raised = b_raised = np.full(len(gap), 0.5)
    for _ in range(3):
        a_down, b_down = same + b_raised * second_gain, same + a_raised * first_gain  # if that end is lowered
        to_a = np.log((first - b_raised * first_gain) / a_down)
        to_b = np.log((second - a_raised * second_gain) / b_down)
        lean = sum_by(graph.a, to_a, graph.n) + sum_by(graph.b, to_b, graph.n)
        a_raised = SIDE_DOUBT + (1 - 2 * SIDE_DOUBT) * expit(lean[graph.a] - to_a)
        b_raised = SIDE_DOUBT + (1 - 2 * SIDE_DOUBT) * expit(lean[graph.b] - to_b)
    only_a, only_b = a_raised * (1 - b_raised), b_raised * (1 - a_raised)
    density = (1 - only_a - only_b) * same + only_a * first + only_b * second
    plain = 1 - model.flip_rate - model.flat_rate - model.wild_rate
    honest = plain * (1 - model.shift_rate * (only_a + only_b)) * seen.honest / density
    evidence = np.logaddexp(lean, 0).sum() + np.log(a_down / density * b_down).sum()  # Bethe's approximation
    arcs = graph.arcs
    return Reading(np.where(arcs.sign > 0, b_raised[arcs.pair], a_raised[arcs.pair]), honest, float(evidence), lean)
