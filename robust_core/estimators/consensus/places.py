"""Where else an item could stand, and how the data and the prior weigh that place against its own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from robust_core.comparisons import Floats, Ints, Mask, sum_by
from robust_core.estimators.algebra.prior import IMAGINED_ITEMS, SHARED_ITEMS
from robust_core.estimators.consensus.lie_model import LieModel, densities, given_own_side
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.pruning import Trial

WINDOW = 3.0  # nats: an explanation counts if it is within odds of 20 of the best (Occam's window)
TOSS_UP = np.log(2)  # nats: two places within these odds are averaged. Past them, that adds more error than it saves
NEAR_SIGMAS = 3  # a result or a place this close to another agrees with it
APART_SIGMAS = 4  # and this far, clearly does not
TAIL_FREEDOM = 15  # of Student's t: nearly normal, but one true outlier cannot cost more than a few lies do
PROPOSALS = 6  # pairs of each doubtful item that may propose a new place for it

LogDensity = Callable[[Floats], Floats]


def score_prior(scores: Floats) -> LogDensity:
    """The prior's log density, with heavier tails, and widths that a misplaced item cannot stretch."""
    ordered, n = np.sort(scores), len(scores)
    middle, edge = (ordered[(n - 1) // 2] + ordered[n // 2]) / 2, int(np.ceil(n / 25)) * (n > 4)
    squares = (ordered.clip(ordered[edge], ordered[-1 - edge]) - middle) ** 2  # the outermost may be misplaced
    shared = (squares.sum() + IMAGINED_ITEMS) / (n + IMAGINED_ITEMS)
    sides = np.array([squares[: n // 2].sum(), squares[n // 2 :].sum()])
    below, above = np.sqrt((sides + SHARED_ITEMS * shared) / (n / 2 + SHARED_ITEMS))

    def log_density(at: Floats) -> Floats:
        width = np.where(at < middle, below, above)
        freedom = TAIL_FREEDOM * (min(below, above) / width) ** 3  # skewed scores have a long tail on their wide side
        return -(freedom + 1) / 2 * np.log1p(((at - middle) / width) ** 2 / freedom) - np.log(below + above)

    return log_density


def item_variance(sample: Sample, trial: Trial) -> Floats:
    fitted = ~trial.pruned
    fitted[trial.links] = True
    return 1 / np.maximum(sample.graph.total(fitted / (sample.noise + trial.misfit**2)), 1e-3)


def apart(sample: Sample, trial: Trial, rival: Trial) -> Floats:
    """How far `rival` puts each item from where `trial` does; 0 where that is within the noise."""
    groups, shift = sample.graph.groups, rival.scores - trial.scores
    size = np.bincount(groups)
    shift -= shift[np.lexsort((shift, groups))[np.cumsum(size) - (size + 1) // 2]][groups]  # align the medians
    variance = item_variance(sample, trial)
    return shift * (shift**2 > APART_SIGMAS**2 * (variance + np.median(variance)))


class Rivals(NamedTuple):
    """Each item's best other place."""

    shift: Floats
    gain: Floats  # its log-odds against the present one

    def moves(self, sample: Sample) -> Floats:
        """Each gain assumes that the neighbours stay put, so of two neighbours only the keener moves."""
        graph, moving = sample.graph, self.gain > 0.1
        moving[np.where(self.gain[graph.a] < self.gain[graph.b], graph.a, graph.b)] = False
        return self.shift * moving

    def averaged(self, sample: Sample, trial: Trial, honest: Floats) -> Floats:
        """Each pair's chance of being honest, over both places of an item that is a toss-up."""
        graph, chance = sample.graph, expit(self.gain.clip(max=-0.01)) * (self.gain > -TOSS_UP)
        gap, spread = graph.gaps(trial.scores), trial.predicted.variance + trial.misfit**2
        for end, sign in ((graph.a, 1), (graph.b, -1)) if chance.any() else ():
            there = sample.surprise(gap + sign * self.shift[end], spread) < NEAR_SIGMAS**2
            honest = honest + chance[end] * (there - honest)
        return honest


def weigh_places(sample: Sample, trial: Trial, model: LieModel, head_raised: Floats, prior: LogDensity) -> Rivals:
    """Try each doubtful item at the places that its pruned pairs, and the shared shift, suggest."""
    graph, arcs = sample.graph, sample.graph.arcs
    scores, variance = graph.centre(trial.scores), item_variance(sample, trial)
    item, shift = _proposals(sample, trial, model, scores, prior)
    option, arc = arcs.leaving(item)
    pair, head, sign = arcs.pair[arc], arcs.head[arc], arcs.sign[arc]
    spread, gap = variance[head] + trial.misfit**2, sign * ((scores[item] + shift)[option] - scores[head])

    def total(values: Floats | Mask) -> Floats:
        return sum_by(option, values, len(item))

    # A proposal comes from one noisy pair, so slide it to the mean of the pairs that it explains, as honest or shifted.
    precision, residual = 1 / (sample.noise[pair] + spread), sample.log_odds[pair] - gap
    agrees = residual**2 * precision < APART_SIGMAS**2
    if model.shares_shift:
        residual = np.where(np.abs(residual) > model.shift / 2, residual - np.sign(residual) * model.shift, residual)
    weight = precision * (residual**2 * precision < APART_SIGMAS**2)
    slide = total(weight * sign * residual) / (total(weight) + 1e-30)
    shift, gap = shift + slide, gap + sign * slide[option]

    seen = densities(sample, gap, spread, model.shift, pair)
    same, first, second = model.by_sides(seen)
    stories = [*map(total, given_own_side(same, first, second, sign, head_raised[arc]))]
    # Or it is the one item that an adversary went for, with as many as half of its pairs.
    degree = graph.degree[item]
    chosen = np.where(
        (2 * total(agrees) >= degree - 1) & (degree > 3) & model.shares_shift, -np.log(2 * graph.n), -np.inf
    )
    for lie in np.where(sign > 0, [seen.raised, seen.lowered], [seen.lowered, seen.raised]):
        stories.append(chosen + total(np.log((same + lie) / 2)))
    evidence = np.logaddexp.reduce(stories) + prior(scores[item] + shift)

    stays = np.full(graph.n, -np.inf)
    here = shift**2 < NEAR_SIGMAS**2 * variance[item]
    here[np.unique(item, return_index=True)[1]] = True
    np.maximum.at(stays, item[here], evidence[here])
    order = np.flatnonzero(~here)[np.argsort(evidence[~here])]
    gain, best = np.full(graph.n, -np.inf), np.zeros(graph.n)
    gain[item[order]], best[item[order]] = (evidence - stays[item])[order], shift[order]
    return Rivals(best, gain)


def _proposals(sample: Sample, trial: Trial, model: LieModel, scores: Floats, prior: LogDensity) -> tuple[Ints, Floats]:
    """Items and shifts to try. Each item's first entry is to stay where it is."""
    graph, arcs = sample.graph, sample.graph.arcs
    lies, kept = graph.total(trial.pruned), graph.total(~trial.pruned)
    doubtful = np.flatnonzero((kept <= 2 * lies + 2) | (prior(scores) < prior(scores).max() - WINDOW))
    _, arc = arcs.leaving(doubtful)
    arc = arc[trial.pruned[arcs.pair[arc]]]
    item = arcs.tail[arc]
    arc = arc[np.arange(len(arc)) - np.searchsorted(item, item) < PROPOSALS]
    believed = (sample.log_odds - graph.gaps(scores))[arcs.pair[arc]] * arcs.sign[arc]
    shifts = np.repeat([0, model.shift, -model.shift], len(doubtful))
    return np.append(np.tile(doubtful, 3), arcs.tail[arc]), np.append(shifts, believed)
