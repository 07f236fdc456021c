"""The default method: each pair counts by the chance that it is honest, averaged over the explanations of the data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from robust_core._common.wording import Note, counted
from robust_core.comparisons import Comparisons, Floats, Ints, Mask, Rows
from robust_core.estimators.adjusting import Adjust, adjusted
from robust_core.estimators.algebra.likelihood import most_probable, win_variance
from robust_core.estimators.algebra.placing import strong_blocks
from robust_core.estimators.consensus.careless import careless_share
from robust_core.estimators.consensus.explanations import LEAST_SIGMAS, supported_explanations
from robust_core.estimators.consensus.places import WINDOW
from robust_core.estimators.fit import Fit
from robust_core.estimators.majority import raises_alarm
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.canonical import Canonical
from robust_core.estimators.screening.pruning import Trial, reach, rival_places, unpruned_trial, weighted_counts
from robust_core.estimators.voters import Weighing, weigh_voters


class Verdict(NamedTuple):
    honest: Floats  # the chance, for each pair
    belief: Floats  # the weight on each pair's count that follows from it
    scores: Floats  # of the likeliest explanation
    misfit: float
    links: Ints  # as in `Screening`
    rivals: list[Floats]  # how far other explanations put each item from `scores`
    notes: tuple[Note, ...] = ()
    doubt: Floats | None = None  # as in `Explanation`


def consensus(data: Comparisons, *, adjust: Adjust = (), trust: Sequence[str] = ()) -> Fit:
    """Weigh the voters, then the pairs, and fit the most probable scores.

    Args:
        adjust: Effects to fit beside the scores: "side", columns, or pairs of columns.
        trust: Voters whose votes count in full, whatever the evidence against them.
    """
    weighing = weigh_voters(data, trust)
    return _with_weighing(adjusted(data.weighted(weighing.weights) if weighing else data, adjust, _fit_pairs), weighing)


def _with_weighing(fit: Fit, weighing: Weighing | None) -> Fit:
    if weighing is None:
        return fit
    again = partial(_repruned, fit, weighing)
    return replace(fit, weighing=weighing, notes=(*weighing.notes, *fit.notes), repruned=again)


def _repruned(fit: Fit, weighing: Weighing, pruned: Mask) -> Fit:
    return _with_weighing(fit.repruned(pruned), weighing)


def trusting(data: Comparisons) -> Fit:
    """The same prior, with every pair believed."""
    sample = Sample.of(data)
    trial = unpruned_trial(sample)
    return _fit(sample, data.rows, _trusting(trial), trial.pruned)


def _fit_pairs(data: Comparisons) -> Fit:
    sample = Sample.of(data)
    verdict = _judge(sample)
    return _fit(sample, data.rows, verdict, verdict.honest < 0.5)


def _trusting(trial: Trial, *notes: Note) -> Verdict:
    every = np.ones(len(trial.pruned))
    return Verdict(every, every, trial.scores, trial.misfit, trial.links, [], notes)


def _judge(sample: Sample) -> Verdict:
    unpruned = unpruned_trial(sample)
    if not unpruned.misfit and not raises_alarm(sample, unpruned):
        return _trusting(unpruned)
    if share := careless_share(sample, unpruned):
        text = f"Lopsided pairs are flatter than the model has them, as if {share:.0%} of the votes were random."
        return _trusting(unpruned, Note(text, "careless", share=share))

    ordered = Canonical.of(sample)
    explanations = supported_explanations(ordered.sample, unpruned.misfit)
    if not explanations:
        return _trusting(unpruned)
    best = explanations[0].trial
    honest = np.mean([explanation.honest for explanation in explanations], axis=0)
    honest = np.where(honest < np.exp(-WINDOW), 0, np.where(honest > 1 - np.exp(-WINDOW), 1, honest))
    # At this weight a pair moves the fit by its chance times what it would move it if believed, whatever its count.
    belief = honest / (1 + (1 - honest) * best.predicted.variance / (ordered.sample.noise + best.misfit**2))
    rivals = [
        *explanations[0].rivals,
        *(ordered.sample.graph.centre(other.trial.scores - best.scores) for other in explanations[1:]),
    ]
    notes: tuple[Note, ...] = ()
    if doubted := int(np.sum((honest >= 0.5) & (honest < 1))):
        notes = (
            Note(f"Gave less say to {counted(doubted, 'kept pair')} that may be false.", "doubted", pairs=doubted),
        )
    return Verdict(
        honest[ordered.pair_place],
        belief[ordered.pair_place],
        best.scores[ordered.place],
        best.misfit,
        ordered.origin[best.links],
        [rival[ordered.place] for rival in rivals],
        notes,
        None if explanations[0].doubt is None else explanations[0].doubt[ordered.place],
    )


def _fit(sample: Sample, rows: Rows, verdict: Verdict, pruned: Mask) -> Fit:
    """The most probable scores, given how far each pair is believed. `pruned` may overrule the verdict."""
    found, gap = verdict.honest < 0.5, sample.graph.gaps(verdict.scores)
    belief = verdict.belief
    if rows.voter is not None and found.any():
        belief = np.where(found, np.maximum(belief, _unlucky(sample, gap)), belief)
    belief = np.where(pruned == found, belief, ~pruned)
    held = verdict.links[(found & pruned)[verdict.links]]
    belief[held] = 1
    # Misfit limits what a count can tell. One gap stands for all, so that equal counts keep an equal say.
    typical = np.average(win_variance(gap), weights=belief)
    overlap = 1 if rows.ballot is None else np.average(rows.overlap, weights=rows.count)
    say = belief / overlap / (1 + np.maximum(sample.count - 1, 0) * typical * verdict.misfit**2)
    heard = say > 0
    graph = sample.graph.subset(heard)
    wins, losses = (side[heard] for side in weighted_counts(sample, say, gap, held))
    (scores, converged), prior = most_probable(graph, wins, losses, verdict.scores)
    scores = graph.centre(scores)

    rivals = np.array([rival_places(sample, scores, found & pruned, verdict.links), *verdict.rivals])
    behind = graph.centre(verdict.scores) - scores
    elsewhere = reach(behind, rivals[0], *(behind + rivals[1:])) * rivals.any(axis=0)
    doubt = None if verdict.doubt is None else verdict.doubt[:, None] / np.sqrt(2)
    again = partial(_fit, sample, rows, verdict)
    fit = Fit(sample, scores, pruned, graph.groups, again, strong_blocks(graph, wins, losses), elsewhere, say)
    return replace(
        fit, misfit=verdict.misfit, notes=verdict.notes, converged=converged, prior=prior, rows=rows, doubt=doubt
    )


def _unlucky(sample: Sample, gap: Floats) -> Floats:
    """The weight at which each pair pulls as hard as a usual pair does on a run of bad luck.

    Voters can choose their pairs. If a pruned pair counted for nothing, votes against an item on its unluckiest
    pairs would rid it of its honest losses.
    """
    p = expit(gap)
    allowed = LEAST_SIGMAS * np.sqrt(np.minimum(sample.count, sample.usual_count) * p * (1 - p))
    return allowed / np.maximum(np.abs(sample.wins - sample.count * p), allowed + 1e-300)
