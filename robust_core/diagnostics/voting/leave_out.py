"""What the scores would be without each voter, for all voters at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from robust_core._common.progress import report
from robust_core.comparisons import Floats, Ints, Rows
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import maximum_likelihood

PRIOR_WINS = 0.5  # each way, for every item against an average one: keeps every fit finite
PRIOR_INFORMATION = 0.1
LARGE_VOTER = 0.1  # of the information on some item; one step is not trusted beyond it
MAX_REFITS = 20
REFIT_WORK = 2_000_000  # refits times (pairs + rows)


class Without(NamedTuple):
    """For each cell, the fit without that cell's voter."""

    shift: Floats  # of the item's score
    variance: Floats  # of the item's score
    leverage: Floats  # the voter's share of the information on the item


@dataclass(frozen=True, eq=False)
class Panel:
    """The votes, indexed by cell: a voter and an item that they judged. Cells are sorted by voter."""

    graph: Graph
    votes: Rows
    caster: Ints  # the voter of each row
    voter: Ints  # of each cell
    item: Ints
    rows: Graph  # each row of votes joins two cells

    @classmethod
    def of(cls, graph: Graph, votes: Rows) -> "Panel":
        ends = np.r_[graph.a[votes.pair], graph.b[votes.pair]]
        keys, cell = np.unique(np.tile(votes.require("voter"), 2) * graph.n + ends, return_inverse=True)
        return cls(
            graph,
            votes,
            votes.require("voter"),
            keys // graph.n,
            keys % graph.n,
            Graph(len(keys), *cell.reshape(2, -1)),
        )

    @property
    def n_voters(self) -> int:
        return len(self.votes.voters)

    @cached_property
    def to_cells(self) -> csr_array:
        """(rows, cells): +1 at item a and −1 at item b."""
        size = len(self.rows.a)
        cells = np.column_stack([self.rows.a, self.rows.b]).ravel()
        return csr_array((np.tile([1.0, -1.0], size), cells, 2 * np.arange(size + 1)), (size, self.rows.n))

    @cached_property
    def to_pairs(self) -> csr_array:
        size = len(self.rows.a)
        return csr_array((np.ones(size), self.votes.pair, np.arange(size + 1)), (size, len(self.graph.a)))

    def per_voter(self, row_values: Floats) -> Floats:
        return np.bincount(self.caster, row_values, self.n_voters).astype(float)

    def top_cell(self, cell_values: Floats) -> Ints:
        """For each voter, the cell with the largest value. Meaningless for a voter with no votes."""
        top = np.full(self.n_voters, -np.inf)
        np.maximum.at(top, self.voter, cell_values)
        cells, chosen = np.flatnonzero(cell_values == top[self.voter]), np.zeros(self.n_voters, np.intp)
        chosen[self.voter[cells]] = cells
        return chosen

    def one_step(self, scores: Floats, wins_a: Floats, wins_b: Floats) -> Without:
        """Take each voter's rows out of the fit at `scores` by one Newton step on their own items."""
        gap = self.graph.gaps(scores)[self.votes.pair]
        p, q = expit(gap), expit(-gap)
        own = self.rows.total((wins_a + wins_b) * p * q)
        total = np.bincount(self.item, own)[self.item] + PRIOR_INFORMATION
        centring = 1 - 1 / self.graph.n  # makes the step exact where all pairs are compared alike
        shift = -centring * self.rows.net(wins_a * q - wins_b * p) / (total - own)
        return Without(shift, 1 / (total - own), own / total)

    def fit_without_each(self, wins_a: Floats, wins_b: Floats) -> tuple[Floats, Without]:
        """A plain fit of these rows, and each voter taken out of it: the largest by a real refit."""
        scores, _ = self._fit(wins_a, wins_b, np.zeros(self.graph.n))
        without = self.one_step(scores, wins_a, wins_b)
        size = without.leverage[self.top_cell(without.leverage)] * (self.per_voter(wins_a + wins_b) > 0)
        affordable = int(np.clip(REFIT_WORK // (len(self.graph.a) + len(wins_a)), 2, MAX_REFITS))
        large = np.argsort(-size)[: min(affordable, int((size > LARGE_VOTER).sum()))]
        for done, voter in enumerate(large):
            report("Fitting without each large voter", done / len(large))
            others, cells = self.caster != voter, self.voter == voter
            refit, information = self._fit(wins_a * others, wins_b * others, scores)
            without.shift[cells] = (refit - scores)[self.item[cells]]
            without.variance[cells] = 1 / (information[self.item[cells]] + PRIOR_INFORMATION)
        return scores, without

    def dispersion(self, wins_a: Floats, wins_b: Floats) -> float:
        """How many times more than independent votes would, the typical voter strays from the crowd.

        Tastes and ranked ballots both raise it. No voter outweighs a typical one in this crowd's fit.
        """
        cast = self.per_voter(wins_a + wins_b)
        if np.count_nonzero(cast) < 3:
            return 1.0
        say = np.minimum(np.median(cast[cast > 0]) / (cast + 1e-12), 1)[self.caster]
        scores, _ = self._fit(say * wins_a, say * wins_b, np.zeros(self.graph.n))
        p = expit(self.graph.gaps(scores))[self.votes.pair]
        strayed = np.bincount(self.voter, self.rows.net(wins_a * (1 - p) - wins_b * p) ** 2, self.n_voters)
        by_chance = 2 * self.per_voter((wins_a + wins_b) * p * (1 - p)) + 1e-12
        return max(float(np.median(strayed[cast > 0] / by_chance[cast > 0])), 1.0)

    @cached_property
    def _anchored(self) -> Graph:
        """The graph with one more item, which the prior compares with every other."""
        n = self.graph.n
        return Graph(n + 1, np.r_[self.graph.a, np.arange(n)], np.r_[self.graph.b, np.full(n, n)])

    def _fit(self, wins_a: Floats, wins_b: Floats, start: Floats) -> tuple[Floats, Floats]:
        """The scores, and the information that the votes give on each."""
        wins, losses = wins_a @ self.to_pairs, wins_b @ self.to_pairs
        prior = np.full(self.graph.n, PRIOR_WINS)
        scores = maximum_likelihood(
            self._anchored, np.r_[wins, prior], np.r_[losses, prior], np.r_[start, 0], tolerance=1e-3
        ).scores
        gap = self.graph.gaps(scores)
        return scores[:-1] - scores[-1], self.graph.total((wins + losses) * expit(gap) * expit(-gap))
