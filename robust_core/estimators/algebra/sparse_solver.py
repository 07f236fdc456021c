"""Laplacian systems too large to factorise densely."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.csgraph import minimum_spanning_tree, reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, SuperLU, bicgstab, splu

from robust_core.comparisons import Floats, Ints

QUICK_STEPS = 80
MAX_STEPS = 1000
MAX_ENVELOPE = 10_000_000  # entries that an exact factorisation may fill
FIND_ORDER = "MMD_AT_PLUS_A"

Preconditioner = Callable[[Floats], Floats]


class SparseSolver:
    """Solves (diag(diagonal) − links) x = rhs, again and again on one graph.

    Well-mixed graphs converge in a few steps of plain iteration, but would fill a factorisation.
    Chains and grids do the opposite. The first slow solve shows which kind this graph is.
    """

    def __init__(self, groups: Ints) -> None:
        self._members = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
        self._share = (1 / np.bincount(groups))[groups, None]
        self._mixes_well = True
        self._factorisable: bool | None = None
        self._place: Ints | None = None  # of each item in the factors

    def symmetric(self, diagonal: Floats, links: coo_array, rhs: Floats, tolerance: float) -> Floats:
        if rhs.ndim == 2 and self._mixes_well:  # one column is a cheaper way to find out
            self.symmetric(diagonal, links, rhs[:, 0], tolerance)
        product = links.tocsr() if rhs.ndim == 2 else links  # converting pays only for many columns
        columns, scale = rhs.reshape(len(rhs), -1), diagonal[:, None]
        # Rounding leaves a part that no scores can explain, and iterating on it would blow up.
        residual = columns - self._share * (self._members.T @ (self._members @ columns))

        def conjugate_gradients(precondition: Preconditioner, steps: int) -> tuple[Floats, bool]:
            x, left = np.zeros_like(residual), residual.copy()
            direction = precondition(left)
            size = np.einsum("ij,ij->j", left, direction)
            goal = tolerance**2 * size
            for _ in range(steps):
                if (size <= goal).all():
                    break
                image = scale * direction - (product @ direction).reshape(direction.shape)
                step = size / (np.einsum("ij,ij->j", direction, image) + 1e-300)
                x += step * direction
                left -= step * image
                eased = precondition(left)
                previous, size = size, np.einsum("ij,ij->j", left, eased)
                direction = eased + size / (previous + 1e-300) * direction
            return x.reshape(rhs.shape), bool((size <= goal).all())

        if self._mixes_well:
            x, self._mixes_well = conjugate_gradients(lambda left: left / scale, QUICK_STEPS)
            if self._mixes_well:
                return x
        return conjugate_gradients(self._factorise(diagonal, links), MAX_STEPS)[0]

    def general(self, diagonal: Floats, links: coo_array, rhs: Floats) -> Floats:
        ease = (lambda left: left / diagonal) if self._mixes_well else self._factorise(diagonal, links)
        matrix, size = diags_array(diagonal) - links, np.abs(rhs).max()
        easing = LinearOperator(matrix.shape, ease, dtype=float)
        return size * bicgstab(matrix, rhs / size, rtol=1e-9, maxiter=MAX_STEPS, M=easing)[0]

    def _factorise(self, diagonal: Floats, links: coo_array) -> Preconditioner:
        """An exact solve where that is affordable, and otherwise one on the heaviest spanning tree."""
        if self._factorisable is None:
            place = np.argsort(reverse_cuthill_mckee(links.tocsr(), symmetric_mode=True))
            earliest = place.copy()
            np.minimum.at(earliest, links.row, place[links.col])
            self._factorisable = (place - earliest).sum() <= min(MAX_ENVELOPE, len(place) ** 2 / 8)
        if not self._factorisable:
            tree = minimum_spanning_tree(-links) != 0
            return _lu(diagonal, links.tocsr().multiply(tree + tree.T), FIND_ORDER).solve
        if self._place is None:
            self._place = (factors := _lu(diagonal, links, FIND_ORDER)).perm_c
            return factors.solve
        # Finding the order that fills least is most of the work, and the graph's pattern stays the same.
        place, order = self._place, np.argsort(self._place)
        factors = _lu(diagonal[order], coo_array((links.data, (place[links.row], place[links.col])), links.shape))
        return lambda left: factors.solve(left[order])[place]


def _lu(diagonal: Floats, links: coo_array, order: str = "NATURAL") -> SuperLU:
    matrix = diags_array(diagonal, format="csc") - links.tocsc()
    return splu(matrix, order, diag_pivot_thresh=0, relax=1, panel_size=1, options={"SymmetricMode": True})
