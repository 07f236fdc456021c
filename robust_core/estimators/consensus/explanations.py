"""Find the explanations that the data supports. An explanation is scores, and a story of the lies under `lie_model`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from robust_core._common import progress
from robust_core.comparisons import Floats, Mask
from robust_core.estimators.algebra.likelihood import win_variance
from robust_core.estimators.consensus.faint_cut import faint_cut
from robust_core.estimators.consensus.lie_model import LieModel, read
from robust_core.estimators.consensus.places import NEAR_SIGMAS, WINDOW, apart, score_prior, weigh_places
from robust_core.estimators.majority import follow_majority, raises_alarm, settle
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.least_deviation import least_deviation
from robust_core.estimators.screening.misfit import rough_misfit
from robust_core.estimators.screening.pruning import Trial, about_the_same, links_needed, refit

MAX_ROUNDS = 8
LEAST_SIGMAS = 2  # a pair closer than this to its forecast is never pruned
SLIGHT_MISFIT = 4  # times the sampling variance
LIE_CHARGE = 1.0  # nats; between whole explanations, keeps the prior on scores from outvoting the pairs
MISFIT_FREEDOM = 8  # real misfit has tails like Student's t with this many degrees of freedom
WIDELY = 1 / 4  # of the items


class Explanation(NamedTuple):
    trial: Trial
    evidence: float  # its log probability
    honest: Floats  # the chance, for each pair
    rivals: list[Floats]  # how far off items have other places that are nearly as likely
    model: LieModel
    lean: Floats  # for each item, the log-odds that it is on the raised side of a cut
    doubt: Floats | None = None  # how the scores would move under an explanation that is unlikely, but not ruled out


def supported_explanations(sample: Sample, unpruned_misfit: float) -> list[Explanation]:
    """The likeliest explanation, then any that differ from it widely and fit about as well. None if nobody lies."""
    first = follow_majority(sample)
    if not first.pruned.any() and not first.misfit:
        return []
    found, second = [_refine(sample, first)], _second_opinion(sample)
    if second.misfit < found[0].trial.misfit / 2 or all(
        apart(sample, t, second).any() for t in (first, found[0].trial)
    ):
        found.append(_refine(sample, second))
    found += [_refine(sample, start) for start in _other_sides(sample, max(found, key=lambda each: each.evidence))]
    best, *others = sorted(found, key=lambda each: -each.evidence)
    if _only_misfit(sample, best.trial, unpruned_misfit):
        return _with_faint_cut(sample, best, second)

    explanations, rivals = [best], [*best.rivals, apart(sample, best.trial, first)]
    for other in others:
        moved = [int(np.count_nonzero(apart(sample, explanation.trial, other.trial))) for explanation in explanations]
        if best.evidence - other.evidence < _window(moved[0]):
            rivals.append(apart(sample, best.trial, other.trial))
            if min(moved) > max(WIDELY * sample.graph.n, 1):
                explanations.append(other)
    return [best._replace(rivals=rivals), *explanations[1:]]


def _with_faint_cut(sample: Sample, best: Explanation, second: Trial) -> list[Explanation]:
    """No lie stands out. A cut may still explain the misfit better, or well enough to widen the intervals."""
    if not best.trial.misfit or not (faint := faint_cut(sample, second.scores, best.trial)):
        return []
    if faint.gain > 0:
        return [best._replace(trial=best.trial._replace(scores=faint.scores), honest=faint.honest, rivals=[])]
    return [best._replace(honest=np.ones(len(faint.honest)), rivals=[], doubt=faint.scores - best.trial.scores)]


def _window(moved: int) -> float:
    """The prior is only roughly right about each item, and those errors add up over the items that differ."""
    return WINDOW * np.sqrt(moved)


def misfit_freedom(sample: Sample, misfit: float) -> float:
    """The degrees of freedom of an honest pair's error: the more of it is misfit, the heavier its tails."""
    return MISFIT_FREEDOM * (1 + float(np.median(sample.noise)) / misfit**2) ** 2 if misfit else np.inf


def _only_misfit(sample: Sample, trial: Trial, unpruned_misfit: float) -> bool:
    """Do the supposed lies leave most of the misfit unexplained, and lie within its own tail?"""
    if not trial.pruned.any():
        return True
    if trial.misfit**2 <= unpruned_misfit**2 / 2:
        return False
    return not raises_alarm(sample, trial, misfit_freedom(sample, trial.misfit))


def _second_opinion(sample: Sample) -> Trial:
    """A start that distrusts lopsided results, and suspects that a slight misfit is really lies."""
    evenness = np.sqrt(win_variance(sample.log_odds))
    scores = least_deviation(sample, 0.01 + 2 * evenness)
    misfit = rough_misfit(sample, scores)
    return settle(sample, scores, misfit if misfit**2 > SLIGHT_MISFIT * np.median(sample.noise) else 0, 2, 2.5)


def _other_sides(sample: Sample, explanation: Explanation) -> Iterator[Trial]:
    """Starts in which the lies across a cut are the truth, and the pairs that agreed with the explanation are lies."""
    graph, trial, scores = sample.graph, explanation.trial, explanation.trial.scores
    spread = trial.predicted.variance + trial.misfit**2 + sample.noise
    looks = graph.net(np.sign(sample.log_odds - graph.gaps(scores)) * trial.pruned)
    if not explanation.model.shares_shift or min(np.sum(looks > 0), np.sum(looks < 0)) < 2:
        return

    def promise(scores: Floats, pruned: Mask) -> float:
        """A rough evidence, which spares most starts their refinement."""
        centred = graph.centre(scores)
        return score_prior(centred)(centred).sum() - (1 + LIE_CHARGE) * pruned.sum()

    undecided = np.mean((looks == 0) & (np.abs(explanation.lean) < WINDOW)) > WIDELY  # these could go with either side
    for side in (looks > 0, looks >= 0) if undecided else (explanation.lean > 0,):
        moved = scores + explanation.model.shift * side
        surprise = sample.surprise(graph.gaps(moved), spread)
        pruned = surprise > NEAR_SIGMAS**2
        if promise(moved, pruned) > promise(scores, trial.pruned) - _window(graph.n // 2) - WINDOW:
            yield refit(sample, moved, pruned, links_needed(graph, pruned, surprise), trial.misfit)


def _refine(sample: Sample, trial: Trial) -> Explanation:
    """Learn the lies, move items to likelier places, judge the pairs afresh and refit, until it settles."""
    graph = sample.graph
    for round_ in range(MAX_ROUNDS):
        progress.report("Weighing explanations of the lies")
        model, prior = LieModel.learn(sample, trial), score_prior(graph.centre(trial.scores))
        spread = trial.predicted.variance + trial.misfit**2
        reading = read(sample, model, trial.predicted.gap, spread)
        rivals = weigh_places(sample, trial, model, reading.head_raised, prior)
        moves = rivals.moves(sample)
        scores, honest, surprise = trial.scores + moves, reading.honest, trial.surprise
        if moves.any():
            moved = graph.gaps(moves) != 0
            surprise = np.where(moved, sample.surprise(graph.gaps(scores), spread + sample.noise), surprise)
            honest = np.where(moved, 0, honest)
        pruned = (honest < 0.5) & (surprise > LEAST_SIGMAS**2)
        if round_ == MAX_ROUNDS - 1 or (
            about_the_same(moves != 0, np.zeros(graph.n, bool)) and about_the_same(pruned, trial.pruned)
        ):
            break
        trial = refit(sample, scores, pruned, links_needed(graph, pruned, surprise), trial.misfit)

    evidence = read(sample, model, graph.gaps(trial.scores), np.full(len(spread), trial.misfit**2)).evidence
    evidence += prior(graph.centre(trial.scores)).sum() - LIE_CHARGE * trial.pruned.sum() - model.shift_charge
    honest = np.where(trial.pruned, 0.0, 1.0)
    if not sample.exact:  # exact data is owed an exact answer, which no average is
        honest = rivals.averaged(sample, trial, np.clip(reading.honest, honest / 2, 0.49 + honest))
    return Explanation(trial, evidence, honest, [rivals.shift * (rivals.gain > -WINDOW)], model, reading.lean)
