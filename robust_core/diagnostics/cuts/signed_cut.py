"""Is there a cut without an honest majority? A signed minimum cut, hard in general and usually easy.

An honest pair weighs +1 and a corrupted one −1. A cut's margin is the weight that crosses it, and a
witness is a cut with a margin of at most 0.
"""

import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from time import monotonic

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from robust_core._common.progress import report
from robust_core.comparisons import Floats, Ints, Mask

MAX_SPECTRAL_ITEMS = 800  # one eigendecomposition, which cannot be interrupted, takes about 0.1 s
MAX_PROGRAM_PAIRS = 400  # beyond this HiGHS rarely finishes, and is slow to notice its time limit
REROUTING_ROUNDS = 60
ROUTING_WORK = 1_000_000  # sources times pairs, in one round of shortest paths
CVXPY_IMPORT_SECONDS = 1.0
PROGRAM_OVERHEAD_SECONDS = 0.15


@dataclass(frozen=True, eq=False)
class Decision:
    """A witness, or a proof that there is none, or neither."""

    how: str
    witness: Mask | None = None
    proven: bool = False


@dataclass(frozen=True, eq=False)
class SignedGraph:
    n: int
    a: Ints
    b: Ints
    corrupted: Mask

    @cached_property
    def sign(self) -> Floats:
        return np.where(self.corrupted, -1.0, 1.0)

    @cached_property
    def adjacency(self) -> csr_array:
        upper = csr_array((self.sign, (self.a, self.b)), shape=(self.n, self.n))
        return upper + upper.T

    @cached_property
    def item_margin(self) -> Floats:
        return self.adjacency.sum(axis=1)

    def is_witness(self, side: Mask) -> bool:
        return bool(0 < side.sum() < self.n and self.sign[side[self.a] != side[self.b]].sum() <= 0)

    def obvious_witnesses(self, hint: Mask | None) -> Iterator[Decision]:
        """Witnesses that take no search: the hint, outvoted items, and parts with no honest link."""
        if hint is not None and self.is_witness(hint):
            yield Decision("the suggested cut", hint)
        outvoted = np.flatnonzero(self.item_margin <= 0)
        honest = (self.adjacency[outvoted] > 0).sum(axis=1)  # the fewer, the likelier a rival exists
        for item in outvoted[np.argsort(honest, kind="stable")]:
            yield Decision("a single item", np.arange(self.n) == item)
        n_parts, part = connected_components(self.adjacency > 0, directed=False)
        if n_parts > 1:
            yield Decision("a part with no honest link", part == np.bincount(part).argmin())

    def decide(self, hint: Mask | None, deadline: float) -> Decision:
        """Search, cheapest means first. Only for a graph without an obvious witness."""
        if not self.corrupted.any():
            return Decision("no corrupted pair", proven=True)
        if hint is not None and self.is_witness(side := self._descend(hint, deadline)):
            return Decision("local search", side)
        return self._spectral(deadline) or self._integer_program(deadline) or Decision("nothing conclusive")

    def _descend(self, side: Mask, deadline: float) -> Mask:
        """Move one item at a time across the cut while that lowers its margin."""
        spin = np.where(side, 1.0, -1.0)
        while monotonic() < deadline:
            change = spin * (self.adjacency @ spin)
            item = change.argmin()
            if change[item] >= 0:
                break
            spin[item] *= -1
        return spin > 0

    def _best_prefix(self, position: Floats) -> Mask:
        """The cut with the lowest margin among those that split the items by `position`."""
        place = position.argsort().argsort()
        ends = place[self.a], place[self.b]
        opened = np.bincount(np.minimum(*ends), self.sign, self.n)
        closed = np.bincount(np.maximum(*ends), self.sign, self.n)
        return place <= np.cumsum(opened - closed)[:-1].argmin()

    def _spectral(self, deadline: float) -> Decision | None:
        """A margin is x'Lx for the cut's indicator x, so L positive definite beside 1 is a proof.

        Where it is not, a corrupted pair can be charged to an honest path between its ends: a cut that
        crosses the pair crosses the path too, so no margin rises. Frank-Wolfe steps mix such routes to
        lift the lowest eigenvalues, and the lowest eigenvector suggests a witness at each step.
        """
        if self.n > MAX_SPECTRAL_ITEMS:
            return None
        weight, last_round = self.sign, 0.0
        sharpness = max(8 * self.n / len(self.a), 0.3)  # denser graphs spread their eigenvalues wider
        for step in range(REROUTING_ROUNDS):
            started = monotonic()
            if started + last_round >= deadline:
                break
            report("Checking every cut", step / REROUTING_ROUNDS)
            matrix = np.zeros((self.n, self.n))
            matrix[self.a, self.b] = matrix[self.b, self.a] = -weight
            # Adding 1 everywhere lifts the constant vector, which is no cut, and moves nothing else.
            values, vectors = np.linalg.eigh(matrix - np.diag(matrix.sum(axis=1)) + 1)
            if values[0] > 1e-7:
                return Decision("a spectral certificate", proven=True)
            side = self._best_prefix(vectors[:, 0])
            if self.is_witness(side) or self.is_witness(side := self._descend(side, deadline)):
                return Decision("local search", side)
            points = vectors * np.exp(sharpness * (values[0] - values))
            gram = points @ points.T
            length = np.abs(gram[self.a, self.a] + gram[self.b, self.b] - 2 * gram[self.a, self.b])
            weight = weight + (self._rerouted(length + 1e-3 * length.mean()) - weight) / (step + 10)
            last_round = monotonic() - started
        return None

    def _rerouted(self, length: Floats) -> Floats:
        """The weights after charging each corrupted pair to an honest path shorter than itself."""
        honest, lies = ~self.corrupted, np.flatnonzero(self.corrupted)
        lies = lies[np.argsort(-length[lies])[: ROUTING_WORK // len(self.a) + 1]]
        sources, row = np.unique(self.a[lies], return_inverse=True)
        roads = csr_array((length[honest], (self.a[honest], self.b[honest])), shape=(self.n, self.n))
        distance, previous = dijkstra(roads, directed=False, indices=sources, return_predecessors=True)
        shorter = distance[row, self.b[lies]] < length[lies]
        row, here = row[shorter], self.b[lies[shorter]]
        load = np.zeros((self.n, self.n))
        while len(here):
            back = previous[row, here]
            np.add.at(load, (here, back), 1)
            unfinished = back != sources[row]
            row, here = row[unfinished], back[unfinished]
        weight = self.sign - (load + load.T)[self.a, self.b]
        weight[lies[shorter]] = 0
        return weight

    def _integer_program(self, deadline: float) -> Decision | None:
        """Ask HiGHS for a witness. Only a proof that the program is infeasible shows there is none."""
        loading = 0 if "cvxpy" in sys.modules else CVXPY_IMPORT_SECONDS
        if len(self.a) > MAX_PROGRAM_PAIRS or deadline - monotonic() < loading + 2 * PROGRAM_OVERHEAD_SECONDS:
            return None
        import cvxpy as cp
        from cvxpy.atoms.norm1 import norm1

        report("Solving the integer program")
        side = cp.Variable(self.n, boolean=True)
        honest, lies = ~self.corrupted, self.corrupted
        honest_crossing = norm1(side[self.a[honest]] - side[self.b[honest]])
        lies_crossing = lies.sum() - norm1(side[self.a[lies]] + side[self.b[lies]] - 1)
        anchored = side[int(self.item_margin.argmax())] == 0  # a cut and its complement are the same
        problem = cp.Problem(cp.Minimize(0), [honest_crossing <= lies_crossing, anchored, side.sum() >= 1])
        seconds = max(deadline - monotonic() - PROGRAM_OVERHEAD_SECONDS, 0.0)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # a time-out warns
            try:
                problem.solve(cp.HIGHS, time_limit=seconds)
            except cp.SolverError:
                return None
        if problem.status == cp.INFEASIBLE:
            return Decision("the integer program", proven=True)
        if side.value is not None and self.is_witness(found := np.asarray(side.value) > 0.5):
            return Decision("the integer program", found)
        return None
