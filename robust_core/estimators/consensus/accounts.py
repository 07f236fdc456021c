"""The most probable account of the data: scores, and a story of the lies, under `lie_model`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from robust_core._common import progress
from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.estimators.consensus.lie_model import LieModel, densities, given_own_side, read
from robust_core.estimators.fit import Fit
from robust_core.estimators.hmm import LIKELIEST
from robust_core.estimators.majority import follow_majority, settle
from robust_core.estimators.sample import Sample, Screening
from robust_core.estimators.screening.canonical import screen_canonically
from robust_core.estimators.screening.least_deviation import least_deviation
from robust_core.estimators.screening.misfit import rough_misfit
from robust_core.estimators.screening.pruning import Trial, about_the_same, farthest, links_needed, refit

MAX_ROUNDS = 8
PROPOSALS = 6  # pairs of each doubtful item that may propose a new place for it
LEAST_SIGMAS = 2  # a pair closer than this to its forecast is never pruned
NEAR_SIGMAS = 3
ELSEWHERE_SIGMAS = 4
SLIGHT_MISFIT = 4  # times the sampling variance
CLOSE_CALL = 3.0  # a rival within this many nats (odds of 20) makes an item contested
LIE_CHARGE = 1.0  # nats; between whole accounts, keeps the prior on scores from outvoting the pairs


class Account(NamedTuple):
    trial: Trial
    evidence: float
    elsewhere: Floats


def consensus(data: Comparisons) -> Fit:
    sample = Sample.of(data)
    return LIKELIEST.fit(sample, screen_canonically(_screen, sample))


def _screen(sample: Sample) -> Screening:
    """Refine `majority`'s fit and one that distrusts lopsided results, and keep the more probable."""
    first = follow_majority(sample)
    if not first.pruned.any() and not first.misfit:
        return Screening(first.pruned, first.scores, 0)

    best, rivals = _refine(sample, first), [first]
    second = _second_opinion(sample)
    if second.misfit < best.trial.misfit / 2 or all(_apart(sample, t, second).any() for t in (first, best.trial)):
        best, other = sorted([best, _refine(sample, second)], key=lambda account: -account.evidence)
        if best.evidence - other.evidence < CLOSE_CALL:
            rivals.append(other.trial)

    trial = best.trial
    elsewhere = farthest(best.elsewhere, *(_apart(sample, trial, rival) for rival in rivals))
    return Screening(trial.pruned, trial.scores, trial.misfit, trial.links, elsewhere)


def _second_opinion(sample: Sample) -> Trial:
    """A start that distrusts lopsided results, and suspects that a slight misfit is really lies."""
    evenness = np.sqrt(expit(sample.log_odds) * expit(-sample.log_odds))
    scores = least_deviation(sample, 0.01 + 2 * evenness)
    misfit = rough_misfit(sample, scores)
    return settle(
        sample,
        scores,
        misfit if misfit**2 > SLIGHT_MISFIT * np.median(sample.noise) else 0,
        rounds=2,
        sigmas=2.5,
    )


def _refine(sample: Sample, trial: Trial) -> Account:
    """Learn the lies, move items to likelier places, judge the pairs afresh and refit, until it settles."""
    graph = sample.graph
    for round_ in range(MAX_ROUNDS):
        progress.report("Weighing accounts of the lies")
        model, prior = LieModel.learn(sample, trial), _score_prior(graph.centre(trial.scores))
        spread = trial.predicted.variance + trial.misfit**2
        reading = read(sample, model, trial.predicted.gap, spread)
        moves, elsewhere = _weigh_moves(sample, trial, model, reading.head_raised, prior)
        scores, honest, surprise = trial.scores + moves, reading.honest, trial.surprise
        if moves.any():
            moved = graph.gaps(moves) != 0
            surprise = np.where(moved, sample.surprise(graph.gaps(scores), spread + sample.noise), surprise)
            honest = np.where(moved, 0, honest)
        pruned = (honest < 0.5) & (surprise > LEAST_SIGMAS**2)
        if round_ == MAX_ROUNDS - 1 or (not moves.any() and about_the_same(pruned, trial.pruned)):
            break
        trial = refit(sample, scores, pruned, links_needed(graph, pruned, surprise), trial.misfit)

    evidence = read(sample, model, graph.gaps(trial.scores), np.full(len(spread), trial.misfit**2)).evidence
    evidence += prior(graph.centre(trial.scores)).sum() - LIE_CHARGE * trial.pruned.sum()
    return Account(trial, evidence, elsewhere)


def _score_prior(scores: Floats) -> Callable[[Floats], Floats]:
    """The log density of Student's t (4 degrees of freedom), with its own width on each side of the median."""
    ordered = np.sort(scores)
    low, middle, high = ordered[(np.array([0.15, 0.5, 0.85]) * len(scores)).astype(np.intp)]
    floor = 0.1 + 3 / len(scores)  # a few scores say little about the spread of scores
    below, above = np.hypot([middle - low, high - middle], floor)

    def log_density(at: Floats) -> Floats:
        standard = (at - middle) / np.where(at < middle, below, above)
        return -2.5 * np.log1p(standard**2 / 4) - np.log(below + above)

    return log_density


def _item_variance(sample: Sample, trial: Trial) -> Floats:
    fitted = ~trial.pruned
    fitted[trial.links] = True
    return 1 / np.maximum(sample.graph.total(fitted / (sample.noise + trial.misfit**2)), 1e-3)


def _apart(sample: Sample, trial: Trial, rival: Trial) -> Floats:
    """How far `rival` puts each item from where `trial` does; 0 where that is within the noise."""
    groups, shift = sample.graph.groups, rival.scores - trial.scores
    size = np.bincount(groups)
    shift -= shift[np.lexsort((shift, groups))[np.cumsum(size) - (size + 1) // 2]][groups]  # align the medians
    variance = _item_variance(sample, trial)
    return shift * (shift**2 > ELSEWHERE_SIGMAS**2 * (variance + np.median(variance)))


def _weigh_moves(
    sample: Sample, trial: Trial, model: LieModel, head_raised: Floats, prior: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    """Try doubtful items at other places. Returns the moves to make, and the close calls among the rest."""
    graph, arcs = sample.graph, sample.graph.arcs
    scores, variance = graph.centre(trial.scores), _item_variance(sample, trial)
    item, shift = _proposals(sample, trial, model, scores)
    option, arc = arcs.leaving(item)
    pair, head, sign = arcs.pair[arc], arcs.head[arc], arcs.sign[arc]
    spread, gap = variance[head] + trial.misfit**2, sign * ((scores[item] + shift)[option] - scores[head])

    # A proposal comes from one noisy pair, so slide it to the mean of the pairs that agree with it.
    precision, residual = 1 / (sample.noise[pair] + spread), sample.log_odds[pair] - gap
    agreeing = precision * (residual**2 * precision < 2 * NEAR_SIGMAS**2)
    slide = np.bincount(option, agreeing * sign * residual, len(item)) / (
        np.bincount(option, agreeing, len(item)) + 1e-30
    )
    shift, gap = shift + slide, gap + sign * slide[option]

    seen = densities(sample, gap, spread, model.shift, pair)
    up, down = given_own_side(*model.by_sides(seen), sign, head_raised[arc])
    evidence = np.logaddexp(np.bincount(option, up, len(item)), np.bincount(option, down, len(item)))
    evidence += prior(scores[item] + shift)

    stays = np.full(graph.n, -np.inf)
    here = shift**2 < NEAR_SIGMAS**2 * variance[item]
    here[np.unique(item, return_index=True)[1]] = True
    np.maximum.at(stays, item[here], evidence[here])
    order = np.flatnonzero(~here)[np.argsort(evidence[~here])]
    gain, best = np.full(graph.n, -np.inf), np.zeros(graph.n)
    gain[item[order]], best[item[order]] = (evidence - stays[item])[order], shift[order]

    # Each gain assumes that the neighbours stay put, so of two neighbours only the keener moves.
    outbid = np.zeros(graph.n, bool)
    outbid[np.where(gain[graph.a] < gain[graph.b], graph.a, graph.b)] = True
    return best * ((gain > 0.1) & ~outbid), best * (gain > -CLOSE_CALL)


def _proposals(sample: Sample, trial: Trial, model: LieModel, scores: Floats) -> tuple[Ints, Floats]:
    """Items and shifts to try. Each item's first entry is to stay where it is."""
    graph, arcs = sample.graph, sample.graph.arcs
    lies, kept = graph.total(trial.pruned), graph.total(~trial.pruned)
    doubtful = np.flatnonzero(kept <= 2 * lies + 2)
    _, arc = arcs.leaving(doubtful)
    arc = arc[trial.pruned[arcs.pair[arc]]]
    item = arcs.tail[arc]
    arc = arc[np.arange(len(arc)) - np.searchsorted(item, item) < PROPOSALS]
    believed = (sample.log_odds - graph.gaps(scores))[arcs.pair[arc]] * arcs.sign[arc]
    shifts = np.repeat([0, model.shift, -model.shift], len(doubtful))
    return np.append(np.tile(doubtful, 3), arcs.tail[arc]), np.append(shifts, believed)
