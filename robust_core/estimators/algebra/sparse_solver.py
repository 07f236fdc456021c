"""Laplacian systems too large to factorise densely."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.csgraph import minimum_spanning_tree, reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, bicgstab, splu

from robust_core.comparisons import Floats, Ints

QUICK_STEPS = 80
MAX_STEPS = 1000
MAX_ENVELOPE = 10_000_000  # entries that an exact factorisation may fill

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

    def symmetric(self, diagonal: Floats, links: coo_array, rhs: Floats, tolerance: float) -> Floats:
        if rhs.ndim == 2 and self._mixes_well:  # one column is a cheaper way to find out
            self.symmetric(diagonal, links, rhs[:, 0], tolerance)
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
                image = scale * direction - (links @ direction).reshape(direction.shape)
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
        entries, links = links, links.tocsr()
        if self._factorisable is None:
            place = np.argsort(reverse_cuthill_mckee(links, symmetric_mode=True))
            earliest = place.copy()
            np.minimum.at(earliest, entries.row, place[entries.col])
            self._factorisable = (place - earliest).sum() <= min(MAX_ENVELOPE, len(place) ** 2 / 8)
        if not self._factorisable:
            tree = minimum_spanning_tree(-links) != 0
            links = links.multiply(tree + tree.T)
        matrix = (diags_array(diagonal) - links).tocsc()
        return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve
