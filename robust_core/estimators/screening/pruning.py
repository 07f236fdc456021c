"""What every pruning method needs: a graph that stays connected, and a fit of what is kept."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from robust_core.comparisons import Floats, Ints, Mask
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import maximum_likelihood
from robust_core.estimators.algebra.placing import outside_largest
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.misfit import Forecast, fitted_misfit, forecast

SEARCH_CAP = 3  # while looking for lies, no pair counts for more than this many usual pairs
SETTLED_SHARE = 0.001
SEARCH_PRIOR = 0.05  # wins lent to a side that has none, to keep the search finite


def links_needed(graph: Graph, pruned: Mask, suspicion: Floats) -> Ints:
    """The least suspect pruned pairs that keep each group connected."""
    if not pruned.any() or graph.components(~pruned, ~pruned).max() == graph.groups.max():
        return np.zeros(0, np.intp)
    forest = graph.spanning_forest(np.where(pruned, suspicion.round(6), -np.inf))
    return forest[pruned[forest]]


def rival_places(sample: Sample, scores: Floats, pruned: Mask, links: Ints) -> Floats:
    """For items that hang on `links`, or lost half their pairs, how far away the doubted pairs would put them."""
    graph = sample.graph
    outvoted = graph.total(pruned) >= np.maximum(graph.total(~pruned), 1)
    if not len(links) and not outvoted.any():
        return np.zeros(graph.n)
    trusted = ~(pruned | outvoted[graph.a] | outvoted[graph.b])
    trusted[links] = False
    blocks = graph.components(trusted, trusted)
    across = np.flatnonzero(blocks[graph.a] != blocks[graph.b])
    residual = (sample.log_odds - graph.gaps(scores))[across]
    shift, block = np.append(residual, -residual), blocks[np.append(graph.a[across], graph.b[across])]
    order = np.argsort(np.abs(shift))
    largest = np.zeros(graph.n)
    largest[block[order]] = shift[order]
    return np.copysign(np.maximum(np.abs(largest), 1e-9), largest)[blocks] * outside_largest(graph.groups, blocks)


def reach(*shifts: Floats) -> Floats:
    """(2, items): how far down and how far up these shifts take each item."""
    return np.array([np.min(shifts, axis=0).clip(max=0), np.max(shifts, axis=0).clip(min=0)])


def about_the_same(pruned: Mask, before: Mask) -> bool:
    """Among very many pairs a few always hover at the threshold, and they move no score."""
    return bool(np.count_nonzero(pruned != before) <= len(pruned) * SETTLED_SHARE)


class Trial(NamedTuple):
    """A fit of the pairs that are not pruned, and how it sees every pair."""

    scores: Floats
    pruned: Mask
    links: Ints
    misfit: float
    predicted: Forecast
    surprise: Floats


def refit(sample: Sample, start: Floats | None, pruned: Mask, links: Ints, misfit: float) -> Trial:
    """Fit the kept pairs. Those of `links` that are pruned keep the gap that they have in `start`."""
    graph = sample.graph
    gap = np.zeros(len(pruned)) if start is None else graph.gaps(start)
    say = sample.say(gap, misfit, SEARCH_CAP * sample.usual_count)
    wins, losses = weighted_counts(sample, say, gap, links[pruned[links]])
    fitted = ~pruned
    fitted[links] = True
    floor = SEARCH_PRIOR * np.minimum(wins + losses, 1)
    wins, losses = (np.where(side > 0, side, floor) * fitted for side in (wins, losses))
    tolerance = 1e-9 if sample.exact and not misfit else 0.01 * sample.noise.min()
    scores = maximum_likelihood(graph, wins, losses, start, tolerance=tolerance).scores

    predicted = forecast(sample, scores, say, ~pruned)
    misfit = fitted_misfit(sample, predicted, misfit)
    surprise = sample.surprise(predicted.gap, predicted.variance + misfit**2)
    return Trial(scores, pruned, links, misfit, predicted, surprise)


def unpruned_trial(sample: Sample, start: Floats | None = None, misfit: float = 0) -> Trial:
    """The fit that prunes nothing."""
    return refit(sample, start, np.zeros(len(sample.wins), bool), np.zeros(0, np.intp), misfit)


def weighted_counts(sample: Sample, say: Floats, gap: Floats, held: Ints) -> tuple[Floats, Floats]:
    """Wins and losses scaled by `say`, with those of the `held` pairs rewritten to match `gap`."""
    wins, losses = say * sample.wins, say * sample.losses
    count = wins[held] + losses[held]
    wins[held], losses[held] = count * expit(gap[held]), count * expit(-gap[held])
    return wins, losses
