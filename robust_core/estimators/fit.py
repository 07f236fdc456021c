"""What a method hands back, and the last step of the textbook ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from robust_core._common.wording import Note
from robust_core.comparisons import Floats, Ints, Mask, Rows
from robust_core.estimators.algebra.graph import LEAST_RIDGE, Graph
from robust_core.estimators.algebra.placing import Solver, place
from robust_core.estimators.algebra.prior import Prior
from robust_core.estimators.sample import Sample, Screening
from robust_core.estimators.screening.pruning import reach, rival_places, weighted_counts
from robust_core.estimators.voters import Weighing


class Effects(NamedTuple):
    """What was adjusted for, in log-odds."""

    names: tuple[str, ...]
    estimates: Floats
    errors: Floats  # standard ones
    offsets: Floats  # what they add to each row's gap


@dataclass(frozen=True, eq=False)
class Fit:
    """Scores, and how they came about. Arrays follow the order of the data's items and pairs."""

    sample: Sample  # the counts that were fitted
    scores: Floats
    pruned: Mask
    groups: Ints
    repruned: Callable[[Mask], Fit]  # the fit if these pairs were the pruned ones
    blocks: Ints  # results link two blocks of a group one way only
    elsewhere: Floats  # (2, items): how far below and above it each item has a rival place, or 0
    say: Floats | None = None  # the weight on each pair's count; without it there are no intervals
    misfit: float | None = None  # if the method measured it
    x: Floats | None = None  # the LP's solution
    cycle_options: Mapping[str, Any] = field(default_factory=dict)  # how the method tests cycles
    notes: tuple[Note, ...] = ()
    converged: bool = True
    prior: Prior | None = None  # on the graph of the pairs that have a say
    rows: Rows | None = None  # those behind `sample`, if the method weighed the data's own
    effects: Effects | None = None
    doubt: Floats | None = None  # (items, k): how independent errors other than sampling would move the scores
    weighing: Weighing | None = None  # what the method made of the voters

    @cached_property
    def heard(self) -> Mask:
        """The pairs that have a say."""
        return ~self.pruned if self.say is None else self.say > 0

    @cached_property
    def graph(self) -> Graph:
        """The graph of those pairs."""
        return self.prior.graph if self.prior else self.sample.graph.subset(self.heard)

    @cached_property
    def prior_precision(self) -> Floats:
        """How firmly the prior draws each item to the middle."""
        return self.prior.precision(self.prior.settle(self.scores)) if self.prior else np.zeros(self.graph.n)

    @property
    def prior_ties(self) -> Floats | float:
        """How firmly the prior draws the gap of each pair of `graph` to 0."""
        return self.prior.ties if self.prior else 0

    @cached_property
    def stiffness(self) -> Floats:
        """How firmly the fit holds the gap of each pair of `graph`."""
        information = self.sample.information(self.sample.graph.gaps(self.scores))
        return ((1 if self.say is None else self.say) * information)[self.heard] + self.prior_ties

    def response(self, pulls: Floats, tolerance: float = 1e-6) -> Floats:
        """How far the scores move for small extra wins: (items,) or (items, k), summing to 0 in each group."""
        return self.graph.solve(self.stiffness, pulls, tolerance, self.prior_precision, LEAST_RIDGE)


@dataclass(frozen=True)
class Textbook:
    """Fits the pairs that a screening keeps."""

    solver: Solver
    emphasis: Callable[[Graph, Floats], Floats] | None = None  # the solver's own weight on each pair

    def fit(self, sample: Sample, screening: Screening | None = None) -> Fit:
        screening = screening or Screening(np.zeros(len(sample.wins), bool))
        return self._kept(sample, screening, screening.pruned)

    def _kept(self, sample: Sample, screening: Screening, pruned: Mask) -> Fit:
        gap = np.zeros(len(pruned)) if screening.scores is None else sample.graph.gaps(screening.scores)
        say = sample.say(gap, screening.misfit or 0)
        held = screening.links[(pruned & screening.pruned)[screening.links]]
        fitted = ~pruned
        fitted[held] = True
        wins, losses = weighted_counts(sample, say, gap, held)
        graph = sample.graph.subset(fitted)
        scores, converged, blocks = place(self.solver, graph, wins[fitted], losses[fitted], screening.scores)
        return Fit(
            sample,
            scores,
            pruned,
            graph.groups,
            partial(self._kept, sample, screening),
            blocks,
            reach(rival_places(sample, scores, pruned & screening.pruned, screening.links)),
            say * fitted * (self.emphasis(sample.graph, scores) if self.emphasis else 1),
            screening.misfit,
            screening.x,
            notes=screening.notes,
            converged=converged,
        )
