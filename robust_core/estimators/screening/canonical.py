"""An order of items and pairs that depends on the comparisons alone.

Pruning meets ties, and breaks them by position. In this order, renaming or reordering the data changes
nothing, unless the data is perfectly symmetric between the tied items.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from robust_core.comparisons import Ints, pair_keys
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.sample import Sample, Screening

ROUNDS = 4
PRIME = 2**31 - 1


class Canonical(NamedTuple):
    sample: Sample
    place: Ints  # of each original item in `sample`
    pair_place: Ints  # of each original pair
    origin: Ints  # of each of its pairs

    @classmethod
    def of(cls, sample: Sample) -> Canonical:
        graph = sample.graph
        place = np.argsort(np.argsort(_colours(sample), kind="stable"))
        a, b = place[graph.a], place[graph.b]
        origin = np.argsort(pair_keys(graph.n, a, b))
        wins, losses = np.where(a < b, sample.wins, sample.losses), np.where(a < b, sample.losses, sample.wins)
        relabelled = Graph(graph.n, np.minimum(a, b)[origin], np.maximum(a, b)[origin])
        pair_place = np.empty_like(origin)
        pair_place[origin] = np.arange(len(origin))
        return cls(Sample(relabelled, wins[origin], losses[origin], sample.exact), place, pair_place, origin)

    def restore(self, found: Screening) -> Screening:
        """A screening of `sample`, in the original order."""
        return replace(
            found,
            pruned=found.pruned[self.pair_place],
            links=self.origin[found.links],
            x=None if found.x is None else found.x[self.pair_place],
            scores=None if found.scores is None else found.scores[self.place],
        )


def screen_canonically(screen: Callable[[Sample], Screening], sample: Sample) -> Screening:
    ordered = Canonical.of(sample)
    return ordered.restore(screen(ordered.sample))


def _colours(sample: Sample) -> np.ndarray:
    """Colour refinement: hash each item's results together with its opponents' colours."""
    graph, scale = sample.graph, 1e6 / sample.count.max() if sample.exact else 64
    wins, losses = (np.rint(side * scale % PRIME).astype(np.int64) for side in (sample.wins, sample.losses))
    from_a, from_b = wins * 48271 + losses + 1, losses * 48271 + wins + 1
    colours = np.zeros(graph.n, np.int64)
    for _ in range(ROUNDS):
        at_a, at_b = ((mine + 69621 * colours[other]) % PRIME for mine, other in ((from_a, graph.b), (from_b, graph.a)))
        # Whole numbers this small add up exactly, in any order.
        sums = np.bincount(graph.a, at_a**2 % PRIME, graph.n) + np.bincount(graph.b, at_b**2 % PRIME, graph.n)
        colours = (sums.astype(np.int64) + colours) % PRIME
        if len(np.unique(colours)) == graph.n:
            break
    return colours
