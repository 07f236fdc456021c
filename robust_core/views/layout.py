"""Where to draw the items: evenly spread, with compared items near one another."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from robust_core.comparisons import Floats, Mask
from robust_core.estimators.algebra.graph import Graph

HALF_SIZE = np.array([330, 230])
RING_LIMIT = 20
SPARSE_CUT = 0.1
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def positions(graph: Graph, left: Mask | None = None) -> Floats:
    """(n, 2) places, with the items of `left` on the left. Only a sparse cut opens a gap between the sides."""
    slots = _slots(graph.n)
    left = np.zeros(graph.n, bool) if left is None else left
    order = np.argsort(slots[:, 0], kind="stable")
    sides = [(left, np.sort(order[: left.sum()])), (~left, np.sort(order[left.sum() :]))]
    places = np.empty_like(slots)
    for items, theirs in sides:
        places[items] = slots[theirs]
    degree = np.maximum(graph.degree, 1)
    for _ in range(0 if graph.n <= RING_LIMIT else 8 if graph.n <= 200 else 2):
        towards = np.column_stack([graph.net(graph.gaps(axis)) / degree for axis in places.T])
        wanted = places - 0.8 * towards
        for items, theirs in sides:
            if items.any():
                standard = [(p - p.mean(axis=0)) / (p.std(axis=0) + 1e-9) for p in (wanted[items], slots[theirs])]
                places[items] = slots[theirs[linear_sum_assignment(cdist(*standard, "sqeuclidean"))[1]]]
    if left.any() and np.mean(left[graph.a] != left[graph.b]) < SPARSE_CUT:
        places[:, 0] += np.where(left, -0.2, 0.2)
    return places * HALF_SIZE


def _slots(n: int) -> Floats:
    index = np.arange(n)
    if n <= RING_LIMIT:
        angle = 2 * np.pi * (index + 0.5) / n + (np.pi / n if n % 2 else 0)
        return np.column_stack([-np.sin(angle), -np.cos(angle)])
    angle = GOLDEN_ANGLE * index
    return np.column_stack([np.cos(angle), np.sin(angle)]) * np.sqrt((index + 0.5) / n)[:, None]
