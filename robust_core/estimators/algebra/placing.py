"""Finite scores where results link some items to the rest one way only."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from robust_core.comparisons import Floats, Ints, Mask
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import Solution, maximum_likelihood

PRIOR_LOSS = 0.5


class Placed(NamedTuple):
    scores: Floats
    converged: bool
    blocks: Ints


Solver = Callable[[Graph, Floats, Floats, Floats | None], Solution]


def place(solver: Solver, graph: Graph, wins: Floats, losses: Floats, start: Floats | None = None) -> Placed:
    """Centred scores that are finite on any data.

    The solver fits each strongly connected block, where the estimate exists. Blocks linked one way only
    are then placed by a prior of half a loss, shared among a block's one-way pairs. A pair
    with less than a whole win gets less of it, so the winner stays ahead.
    """
    blocks = strong_blocks(graph, wins, losses)
    inner = blocks[graph.a] == blocks[graph.b]
    if inner.all():
        scores, converged = solver(graph, wins, losses, start)
        return Placed(graph.centre(scores), converged, blocks)

    scores, converged = np.zeros(graph.n), True
    if inner.any():
        within = graph.subset(inner)
        scores, converged = solver(within, wins[inner], losses[inner], start)
        scores = within.centre(scores)
    outer = graph.subset(~inner)
    between = Graph(int(blocks.max()) + 1, blocks[outer.a], blocks[outer.b])
    unbounded = outside_largest(graph.groups, blocks)
    links = between.degree * (np.bincount(blocks, unbounded) > 0)
    prior = PRIOR_LOSS * np.minimum((wins + losses)[~inner], 1) / np.maximum(links[between.a], links[between.b])
    won, lost = (np.where(side[~inner] > 0, side[~inner], prior) for side in (wins, losses))
    heights = maximum_likelihood(between, won, lost, offset=outer.gaps(scores))
    scores = graph.centre(scores + heights.scores[blocks])
    return Placed(scores, converged and heights.converged, blocks)


def strong_blocks(graph: Graph, wins: Floats, losses: Floats) -> Ints:
    """Label the sets of items in which each has beaten each other one, if only through others."""
    return graph.groups if wins.all() and losses.all() else graph.components(wins > 0, losses > 0)


def outside_largest(groups: Ints, blocks: Ints) -> Mask:
    """The items outside the largest block of their group; all of the group, if it has no single largest."""
    size, largest = np.bincount(blocks)[blocks], np.zeros(groups.max() + 1, np.intp)
    np.maximum.at(largest, groups, size)
    inside = size == largest[groups]
    return ~inside | (np.bincount(groups, inside) > largest)[groups]
