"""How far the scores could be off: sandwich estimates, for single items and for gaps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csc_array
from scipy.special import expit

from robust_core._common.blas import one_thread
from robust_core.comparisons import Floats, Rows, sum_by
from robust_core.estimators.algebra.graph import LEAST_RIDGE, Graph
from robust_core.estimators.fit import Fit

PRIOR_DOUBT = 1.5  # the prior is estimated, and real tails are heavier: its pull may be off by this much more variance
CANCELLED = 1e-11  # a sum that is less than this share of its terms is spoilt by rounding
EXACT_LIMIT = 1000  # items; beyond it the variances are estimated from random probes


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """A score is measured against its group's mean weighted by precision, so a vague item blurs no other.

    Where voters or ballots are known, a variance is also computed with each as one unit, and the larger is kept:
    one person's votes are not independent, yet a few people say little about how people vary.
    """

    fit: Fit
    say: Floats
    rows: Rows
    misfit: float

    @cached_property
    def _scatter(self) -> Floats:
        """The variance of each heard pair's pull, under the model."""
        sample, rows = self.fit.sample, self.rows
        information = sample.information(sample.graph.gaps(self.fit.scores))
        excess = information * (1 - 1 / np.maximum(sample.count, 1)) * self.misfit**2
        overlap = 1 if rows.ballot is None else rows.total(rows.count * rows.overlap, len(excess)) / sample.count
        return (self.say**2 * information * (overlap + excess))[self.fit.heard] + self.fit.prior_ties

    @property
    def _prior_scatter(self) -> Floats:
        return PRIOR_DOUBT * self.fit.prior_precision

    @cached_property
    def _people(self) -> csc_array | None:
        """(items, people): how hard each voter, or each ballot, did pull on each item."""
        rows, graph = self.rows, self.fit.sample.graph
        unit = rows.ballot if rows.voter is None else rows.voter
        if unit is None or self.fit.sample.exact:
            return None
        pull = self.say[rows.pair] * (rows.wins_a - rows.count * expit(graph.gaps(self.fit.scores))[rows.pair])
        if rows.copies is not None:
            pull /= np.sqrt(rows.copies[rows.ballot])
        if graph.n > EXACT_LIMIT:  # probes go by position, so number people by what they said and not by row
            said = sum_by(unit, np.rint(1e6 * np.sin(rows.pair + rows.wins_a / 3)))  # whole, so any order adds up alike
            unit = np.argsort(np.argsort(said, kind="stable"))[unit]
        places = np.append(graph.a[rows.pair], graph.b[rows.pair]), np.tile(unit, 2)
        return csc_array((np.append(pull, -pull), places), shape=(graph.n, unit.max() + 1))

    @property
    def _pulls(self) -> list[csc_array]:
        """(items, pairs), and (items, people) if they are known."""
        return [_incidence(self.fit.graph, np.sqrt(self._scatter)), *([] if self._people is None else [self._people])]

    @cached_property
    def _precision(self) -> Floats:
        return np.maximum(self.fit.graph.total(self.fit.stiffness), 1e-100)

    @cached_property
    def _anchor(self) -> Floats:
        """Each item's weight in its group's mean. A contested one has next to none."""
        return self._precision * np.where(self.fit.elsewhere.any(axis=0), 1e-6, 1)

    def _centred(self, columns: Floats) -> Floats:
        return np.column_stack([self.fit.graph.centre(column, self._anchor) for column in columns.T])

    @cached_property
    def variances(self) -> Floats:
        variances = self._exact() if self.fit.graph.n <= EXACT_LIMIT else self._probed()
        if self.fit.doubt is not None:
            variances += np.sum(self._centred(self.fit.doubt) ** 2, axis=1)
        return variances

    def variance_of(self, contrast: Floats) -> float:
        """Of a sum of scores whose coefficients sum to 0 in every group."""
        response = self.fit.response(contrast)
        variance = self._scatter @ self.fit.graph.gaps(response) ** 2
        if self._people is not None:
            variance = max(variance, np.sum((self._people.T @ response) ** 2))
        doubt = 0 if self.fit.doubt is None else np.sum((contrast @ self.fit.doubt) ** 2)
        return float(variance + self._prior_scatter @ response**2 + doubt)

    def _exact(self) -> Floats:
        graph, stiffness, prior = self.fit.graph, self.fit.stiffness, self.fit.prior_precision
        groups = graph.groups

        def share(weights: Floats) -> Floats:
            """(items, items): the first's share of its group's weight, where the second is of that group."""
            return (weights / np.bincount(groups, weights)[groups])[:, None] * (groups[:, None] == groups)

        contrasts = np.eye(graph.n) - share(self._anchor)
        # Tying each group to a mean that the response leaves at 0 anyway makes the matrix well conditioned.
        level = share(prior if prior.any() else self._precision)
        tie = level * level.T * np.bincount(groups, self._precision)[groups]
        matrix = graph.dense(self._precision * (1 + LEAST_RIDGE) + prior, stiffness, stiffness) + tie
        meats = [graph.dense(graph.total(self._scatter), self._scatter, self._scatter)]
        with one_thread(graph.n):
            if self._people is not None:
                meats.append(_gram(self._people))
            response = lapack.dposv(matrix, contrasts)[1]
            variances = [_squared_moves(pulls, meat, response) for pulls, meat in zip(self._pulls, meats, strict=True)]
            return np.max(variances, axis=0) + self._prior_scatter @ response**2

    def _probed(self) -> Floats:
        """An item's own pairs give most of its variance exactly; random probes estimate the rest."""
        graph, prior, rng = self.fit.graph, self._prior_scatter, np.random.default_rng(0)
        probes = 16 if len(graph.a) > 25 * graph.n else int(np.clip(4e6 / graph.n, 32, 256))

        def signs(size: int) -> Floats:
            return 2.0 * rng.integers(2, size=size, dtype=bool) - 1

        variances = []
        for pulls in self._pulls:
            net = np.column_stack(
                [pulls @ signs(pulls.shape[1]) + graph.centre(np.sqrt(prior) * signs(graph.n)) for _ in range(probes)]
            )
            moved, own = self._centred(self.fit.response(net, 1e-3)), pulls.power(2).sum(axis=1) + prior
            variances.append(own * np.sum(moved**2, axis=1) / np.maximum(np.sum(net**2, axis=1), 1e-300))
        return np.max(variances, axis=0)


def _incidence(graph: Graph, size: Floats) -> csc_array:
    """(items, pairs): each pair pulls its first item up by `size`, and its second down."""
    ends, pulls = np.column_stack([graph.a, graph.b]).ravel(), np.column_stack([size, -size]).ravel()
    return csc_array((pulls, ends, 2 * np.arange(len(size) + 1)), shape=(graph.n, len(size)))


def _squared_moves(pulls: csc_array, gram: Floats, response: Floats) -> Floats:
    """|pullsᵀ · x|² for each column x of `response`. The Gram matrix is quicker, unless its terms cancel."""
    squares: Floats = np.einsum("ij,ij->j", response, gram @ response)
    cancelled = squares < CANCELLED * (gram.diagonal() @ response**2)
    squares[cancelled] = [np.sum((pulls.T @ column) ** 2) for column in response.T[cancelled]]
    return squares


def _gram(pulls: csc_array) -> Floats:
    """pulls · pullsᵀ. A sparse product costs the square of each column's entries, so full columns go densely."""
    full = np.diff(pulls.indptr) > pulls.shape[0] / 16
    dense, sparse = pulls[:, full].toarray(), pulls[:, ~full]
    return dense @ dense.T + (sparse @ sparse.T).toarray()
