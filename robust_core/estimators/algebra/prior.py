"""A prior on the scores, learned from the data. docs/method.md has the formulas."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from robust_core.comparisons import Floats
from robust_core.estimators.algebra.graph import Graph

IMAGINED_ITEMS = 2  # of variance 1 join the real ones, so that a few close results do not make all items equal
SHARED_ITEMS = 8  # of the overall variance join each side of the middle: skew needs more evidence than width
LOOSE_VARIANCE = 4.0  # of the gap between items that meet; an item with less information than its inverse is loose


@dataclass(frozen=True, eq=False)
class Prior:
    """Normal around the middle, with one width below it and another above."""

    graph: Graph
    below: float
    above: float
    likeness: float  # the correlation of the scores of items that meet
    ties: Floats  # for each pair, the precision with which its gap is drawn to 0

    @classmethod
    def learn(cls, graph: Graph, scores: Floats, information: Floats, last: Prior | None = None) -> Prior:
        """MacKay's update, given the information that the results hold on each item."""
        scores = graph.centre(scores) if last is None else last.settle(scores)
        settled = information / (information + (0 if last is None else last.width(scores) ** -2) + 1e-300)
        squares = scores**2
        variance = (squares.sum() + IMAGINED_ITEMS) / (max(settled.sum() - 1, 0) + IMAGINED_ITEMS)
        low = ndtr(-scores * np.sqrt(information + 1 / variance))  # the chance that an item is below the middle
        below, above = (
            np.sqrt((side @ squares + SHARED_ITEMS * variance) / (side @ settled + SHARED_ITEMS))
            for side in (low, 1 - low)
        )
        degree, gaps = graph.degree, graph.gaps(scores)
        spread = np.average((scores - np.average(scores, weights=degree)) ** 2, weights=degree)
        likeness = max(1 - float(np.mean(gaps**2) / (2 * spread)), 0) if spread > 1e-12 else 0
        hold = likeness / np.maximum(degree, 1) / (1 + LOOSE_VARIANCE * information)
        return cls(graph, float(below), float(above), likeness, np.maximum(hold[graph.a], hold[graph.b]))

    def width(self, scores: Floats) -> Floats:
        return np.where(scores < 0, self.below, self.above)

    def precision(self, scores: Floats) -> Floats:
        """Where like meets like, as on a ladder, a full pull on every item would add up and fold the ladder."""
        return (1 - self.likeness) * (1 - self.likeness**2) / self.width(scores) ** 2

    def settle(self, scores: Floats) -> Floats:
        """Shift each group to where the prior's pulls on it balance, which puts the middle at 0."""
        for _ in range(3):
            scores = self.graph.centre(scores, self.width(scores) ** -2)
        return scores

    def penalty(self, scores: Floats) -> float:
        return float(self.precision(scores) @ scores**2 + self.ties @ self.graph.gaps(scores) ** 2) / 2
