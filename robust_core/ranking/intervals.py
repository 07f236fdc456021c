"""Standard errors of centred scores."""

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array
from scipy.special import expit

from robust_core._common.blas import one_thread
from robust_core.comparisons import Floats, Rows
from robust_core.estimators.algebra.graph import RIDGE, Graph
from robust_core.estimators.sample import Sample

EXACT_LIMIT = 1000  # items; beyond it the variances are estimated from random probes


def standard_errors(sample: Sample, scores: Floats, say: Floats, misfit: float, votes: Rows) -> Floats:
    """The sandwich estimate for a fit that believes the share `say` of each pair's count.

    Where voters or ballots are known, it is also computed with each as one unit, and the larger is kept:
    one person's votes are not independent, yet a few people say little about how people vary.
    """
    graph, gap = sample.graph, sample.graph.gaps(scores)
    information = sample.count * np.maximum(expit(gap) * expit(-gap), 1e-15)
    spread = say * np.sqrt(information * (1 + information * (1 - 1 / np.maximum(sample.count, 1)) * misfit**2))
    pairs = np.arange(len(gap))
    pulls = [_pulls(graph, pairs, pairs, spread)]
    if (unit := votes.ballot if votes.voter is None else votes.voter) is not None and not sample.exact:
        residual = votes.wins_a - (votes.wins_a + votes.wins_b) * expit(gap)[votes.pair]
        copies = 1 if votes.copies is None else votes.copies[votes.ballot]
        pulls.append(_pulls(graph, votes.pair, unit, say[votes.pair] * residual / np.sqrt(copies)))
    variances = _exact_variances if graph.n <= EXACT_LIMIT else _probed_variances
    fitted, weights = graph.subset(say > 0), (say * information)[say > 0]
    return np.sqrt(np.max([variances(fitted, weights, pull) for pull in pulls], axis=0).clip(0))


def _pulls(graph: Graph, pair: np.ndarray, unit: np.ndarray, size: Floats) -> csr_array:
    """(items, independent units): how hard each unit pulls on each item's score."""
    places = np.append(graph.a[pair], graph.b[pair]), np.tile(unit, 2)
    return csr_array((np.append(size, -size), places), shape=(graph.n, unit.max() + 1))


def _exact_variances(graph: Graph, weights: Floats, pulls: csr_array) -> Floats:
    diagonal, groups = graph.total(weights), graph.groups
    diagonal[diagonal == 0] = 1
    together = groups[:, None] == groups
    # Tying each group to its weighted mean makes the Laplacian invertible; centring undoes the choice.
    tie = together * np.outer(diagonal, diagonal / np.bincount(groups, diagonal)[groups])
    matrix = graph.dense(diagonal * (1 + RIDGE), weights, weights) + tie
    with one_thread(graph.n):
        response = lapack.dposv(matrix, np.eye(graph.n) - together / np.bincount(groups)[groups])[1]
        return np.einsum("ij,ij->j", response, (pulls @ pulls.T).toarray() @ response)


def _probed_variances(graph: Graph, weights: Floats, pulls: csr_array) -> Floats:
    """An item's own pairs give most of its variance exactly; random probes estimate the rest."""
    probes = 16 if len(weights) > 25 * graph.n else int(np.clip(4e6 / graph.n, 32, 256))
    rng = np.random.default_rng(0)
    net = np.column_stack([pulls @ (2.0 * rng.integers(2, size=pulls.shape[1], dtype=bool) - 1) for _ in range(probes)])
    moved = np.apply_along_axis(graph.centre, 0, graph.solve(weights, net, 1e-3))
    diagonal = np.maximum(graph.total(weights), 1e-100)
    own = pulls.power(2).sum(axis=1) / diagonal**2
    return own * np.sum(moved**2, axis=1) / np.maximum(np.sum((net / diagonal[:, None]) ** 2, axis=1), 1e-300)
