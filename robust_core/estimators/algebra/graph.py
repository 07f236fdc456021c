"""The comparison graph as arrays, and the linear algebra on it that every estimator shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from robust_core._common.blas import one_thread
from robust_core.comparisons import Floats, Ints, Mask, ranges, sum_by
from robust_core.estimators.algebra.sparse_solver import SparseSolver

DENSE_LIMIT = 400  # items; up to here a dense factorisation beats iterating on real schedules, which mix slowly
TINY_LIMIT = 63  # items; up to here, squaring the matrix of links is quicker than setting up a sparse search
RIDGE = 1e-11  # relative to the diagonal: makes a Laplacian definite. A fit's next step makes up for its pull
LEAST_RIDGE = 1e-13  # for a single solve: just above the rounding in a sum of DENSE_LIMIT weights


class Arcs(NamedTuple):
    """Each pair in both directions, sorted by tail and then head."""

    tail: Ints
    head: Ints
    pair: Ints
    sign: Floats  # +1 from a to b, −1 from b to a
    start: Ints  # item u's arcs are start[u]:start[u + 1]

    def leaving(self, items: Ints) -> tuple[Ints, Ints]:
        """Every arc out of each of `items`, as (position in `items`, arc)."""
        first = self.start[items]
        return ranges(first, self.start[items + 1] - first)


@dataclass(frozen=True, eq=False)
class Graph:
    """`n` items, and pairs `(a, b)` of them."""

    n: int
    a: Ints
    b: Ints

    def subset(self, pairs: Mask) -> Graph:
        return self if pairs.all() else Graph(self.n, self.a[pairs], self.b[pairs])

    def gaps(self, scores: Floats) -> Floats:
        return scores[self.a] - scores[self.b]

    def net(self, flow: Floats) -> Floats:
        """For each item, what flows out of it along the pairs a → b."""
        return sum_by(self.a, flow, self.n) - sum_by(self.b, flow, self.n)

    def total(self, values: Floats | Mask) -> Floats:
        """For each item, the sum over its pairs."""
        return sum_by(self.a, values, self.n) + sum_by(self.b, values, self.n)

    @cached_property
    def degree(self) -> Ints:
        return np.bincount(self.a, minlength=self.n) + np.bincount(self.b, minlength=self.n)

    @cached_property
    def arcs(self) -> Arcs:
        tail, head, m = np.concatenate([self.b, self.a]), np.concatenate([self.a, self.b]), len(self.a)
        order = np.argsort(tail * self.n + head)
        start = np.searchsorted(tail[order], np.arange(self.n + 1))
        return Arcs(tail[order], head[order], order % max(m, 1), np.where(order < m, -1.0, 1.0), start)

    @cached_property
    def _both_ways(self) -> tuple[np.ndarray, np.ndarray]:
        return np.concatenate([self.b, self.a], dtype=np.int32), np.concatenate([self.a, self.b], dtype=np.int32)

    def adjacency(self, forward: Floats, backward: Floats) -> coo_array:
        """The matrix with `forward` at (a, b) and `backward` at (b, a)."""
        return coo_array((np.concatenate([backward, forward]), self._both_ways), shape=(self.n, self.n))

    def components(self, forward: Mask, backward: Mask) -> Ints:
        """Label the sets of items that can all reach one another along these directions of the pairs."""
        usable, (tail, head) = np.concatenate([backward, forward]), self._both_ways
        if self.n <= TINY_LIMIT:
            reach = np.eye(self.n, dtype=np.float32)
            reach[tail[usable], head[usable]] = 1
            for _ in range(int(self.n).bit_length()):
                reach = np.minimum(reach @ reach, 1)
            first = (reach * reach.T).argmax(axis=1)
            return (np.cumsum(first == np.arange(self.n)) - 1)[first]
        links = csr_array((np.ones(np.count_nonzero(usable)), (tail[usable], head[usable])), shape=(self.n, self.n))
        return connected_components(links, connection="strong")[1].astype(np.intp)

    @cached_property
    def groups(self) -> Ints:
        """Label the connected components."""
        every = np.ones(len(self.a), bool)
        return self.components(every, every)

    @cached_property
    def free_scores(self) -> int:
        """How many scores the data can settle: all but one in each group."""
        return self.n - int(self.groups.max()) - 1

    def centre(self, scores: Floats, weights: Floats | None = None) -> Floats:
        """Less the mean of each group."""
        total = np.bincount(self.groups, scores if weights is None else weights * scores)
        return scores - (total / np.bincount(self.groups, weights))[self.groups]

    def spanning_forest(self, cost: Floats) -> Ints:
        """The pairs of a cheapest spanning forest."""
        order = np.argsort(cost, kind="stable")
        ends = self.a[order].astype(np.int32), self.b[order].astype(np.int32)  # older SciPy takes no wider indices
        places = csr_array((np.arange(1.0, len(order) + 1), ends), (self.n, self.n))
        return order[minimum_spanning_tree(places).data.astype(np.intp) - 1]

    def dense(self, diagonal: Floats, forward: Floats, backward: Floats) -> Floats:
        """A Laplacian-like matrix: `diagonal`, less `forward` at (a, b) and `backward` at (b, a)."""
        entries = np.concatenate([diagonal, -forward, -backward])
        return sum_by(self._dense_places, entries, self.n**2).reshape(self.n, self.n)

    @cached_property
    def _dense_places(self) -> Ints:
        n = self.n
        return np.concatenate([np.arange(n) * (n + 1), self.a * n + self.b, self.b * n + self.a])

    @cached_property
    def _sparse(self) -> SparseSolver:
        return SparseSolver(self.groups)

    def solve(
        self, weights: Floats, net: Floats, tolerance: float = 1e-6, precision: Floats | float = 0, ridge: float = RIDGE
    ) -> Floats:
        """Scores x with (Laplacian(weights) + diag(precision)) · x = net, up to a constant in each group.

        Each column of `net` sums to zero in each group, and the weights keep the groups connected.
        """
        diagonal = self.total(weights) * (1 + ridge) + precision
        diagonal[diagonal == 0] = 1
        if self.n > DENSE_LIMIT:
            return self._sparse.symmetric(diagonal, self.adjacency(weights, weights), net, tolerance)
        with one_thread(self.n):
            # The transpose is the same matrix in the memory order that LAPACK works in.
            return lapack.dposv(self.dense(diagonal, weights, weights).T, net, overwrite_a=True)[1]

    def solve_jointly(
        self, weights: Floats, net: Floats, cross: Floats, own: Floats, pull: Floats, precision: Floats | float = 0
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """As `solve`, with k more unknowns: `cross` (k, pairs) ties them to the gaps, `own` (k, k) to each other.

        Returns the step in the scores and in those unknowns, how the scores give way to each (items, k), and
        the information that is left on them (k, k).
        """
        nets = np.column_stack([*map(self.net, cross), net])
        solved = self.solve(weights, nets, 1e-8, precision)
        response, coupling = solved[:, :-1], nets[:, :-1].T
        left = own - coupling @ response
        step = np.linalg.lstsq(left, pull - coupling @ solved[:, -1])[0]
        return solved[:, -1] - response @ step, step, response, left

    def solve_directed(self, diagonal: Floats, forward: Floats, backward: Floats, rhs: Floats) -> Floats:
        """Solve the non-singular system whose matrix is `dense(diagonal, forward, backward)`."""
        if self.n > DENSE_LIMIT:
            return self._sparse.general(diagonal, self.adjacency(forward, backward), rhs)
        with one_thread(self.n):
            return lapack.dgesv(self.dense(diagonal, forward, backward), rhs)[2]
