"""What a method hands back, and the last step of the textbook ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from robust_core._common.wording import Note
from robust_core.comparisons import Floats, Ints, Mask
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.placing import Solver, place
from robust_core.estimators.sample import Sample, Screening
from robust_core.estimators.screening.pruning import farthest, rival_places, weighted_counts


@dataclass(frozen=True, eq=False)
class Fit:
    """Scores, and how they came about. Arrays follow the order of the data's items and pairs."""

    sample: Sample  # the counts that were fitted
    scores: Floats
    pruned: Mask
    groups: Ints
    repruned: Callable[[Mask], "Fit"]  # the fit if these pairs were the pruned ones
    unbounded: Mask
    elsewhere: Floats  # how far off each item's rival place is; 0 where it has none
    say: Floats | None = None  # the weight on each pair's count; without it there are no intervals
    misfit: float | None = None  # if the method measured it
    x: Floats | None = None  # the LP's solution
    cycle_options: Mapping[str, Any] = field(default_factory=dict)  # how the method tests cycles
    notes: tuple[Note, ...] = ()
    converged: bool = True


@dataclass(frozen=True)
class Textbook:
    """Fits the pairs that a screening keeps."""

    solver: Solver
    emphasis: Callable[[Graph, Floats], Floats] | None = None  # the solver's own weight on each pair

    def fit(self, sample: Sample, screening: Screening | None = None) -> Fit:
        screening = screening or Screening(np.zeros(len(sample.wins), bool))
        fit = self._kept(sample, screening, screening.pruned)
        elsewhere = farthest(fit.elsewhere, rival_places(sample, fit.scores, screening.pruned, screening.links))
        return replace(
            fit, elsewhere=elsewhere, repruned=partial(self._kept, sample, replace(screening, elsewhere=elsewhere))
        )

    def _kept(self, sample: Sample, screening: Screening, pruned: Mask) -> Fit:
        gap = np.zeros(len(pruned)) if screening.scores is None else sample.graph.gaps(screening.scores)
        say = sample.say(gap, screening.misfit or 0, np.inf)
        held = screening.links[(pruned & screening.pruned)[screening.links]]
        fitted = ~pruned
        fitted[held] = True
        wins, losses = weighted_counts(sample, say, gap, held)
        graph = sample.graph.subset(fitted)
        scores, converged, unbounded = place(self.solver, graph, wins[fitted], losses[fitted], screening.scores)
        return Fit(
            sample,
            scores,
            pruned,
            graph.groups,
            partial(self._kept, sample, screening),
            unbounded,
            np.zeros(graph.n) if screening.elsewhere is None else screening.elsewhere,
            say * fitted * (self.emphasis(sample.graph, scores) if self.emphasis else 1),
            screening.misfit,
            screening.x,
            notes=screening.notes,
            converged=converged,
        )
