"""The one data type: labelled items, and an array row for each compared pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from robust_core.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Pair = tuple[str, str]


def sum_by(index: Ints, values: Floats | Mask, size: int = 0) -> Floats:
    return np.bincount(index, values, size).astype(float, copy=False)


@dataclass(frozen=True, eq=False)
class Votes:
    """Who said what: a row for each vote, or batch of votes, that one voter cast on one pair."""

    voters: Sequence[str]
    voter: Ints  # index into `voters`
    pair: Ints  # index into the pairs of the Comparisons
    wins_a: Floats
    wins_b: Floats
    a_first: Mask | None = None  # whether item a was shown first, where the data has sides
    # Set for rankings, where a "voter" is a ballot: how many identical ballots each one stands for.
    # The wins are totals over those copies.
    copies: Floats | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Comparisons:
    """Pairwise comparisons, counted. Pairs are distinct, have `a < b` and are sorted by `(a, b)`.

    A tie is half a win each. With `exact`, a pair's two wins are probabilities (L = ∞) that sum to 1.
    """

    items: tuple[str, ...]
    a: Ints
    b: Ints
    wins_a: Floats
    wins_b: Floats
    exact: bool = False
    votes: Votes | None = None
    notes: tuple[str, ...] = ()  # what the reader understood, then what it skipped

    @classmethod
    def from_rows(
        cls,
        items: Sequence[str],
        first: ArrayLike,
        second: ArrayLike,
        wins_first: ArrayLike,
        wins_second: ArrayLike,
        *,
        exact: bool = False,
        voters: Sequence[str] | None = None,
        voter: ArrayLike = (),
        sided: bool = False,
        copies: Floats | None = None,
        notes: Iterable[str] = (),
    ) -> "Comparisons":
        """Count rows of item indices. Each row holds two different items and more than zero wins."""
        first, second = np.asarray(first, np.intp), np.asarray(second, np.intp)
        wins_first, wins_second = np.asarray(wins_first, float), np.asarray(wins_second, float)
        a_first = first < second
        wins_a = np.where(a_first, wins_first, wins_second)
        wins_b = np.where(a_first, wins_second, wins_first)
        n = len(items)
        keys, pair = _number_distinct(np.minimum(first, second) * n + np.maximum(first, second), n * n)
        total_a, total_b = sum_by(pair, wins_a), sum_by(pair, wins_b)
        if exact:
            total_a, total_b = total_a / (total_a + total_b), total_b / (total_a + total_b)
        votes = None
        if voters is not None:
            sides = a_first if sided else None
            votes = Votes(voters, np.asarray(voter, np.intp), pair, wins_a, wins_b, sides, copies)
        return cls(tuple(items), keys // n, keys % n, total_a, total_b, exact, votes, tuple(notes))

    @property
    def n_items(self) -> int:
        return len(self.items)

    @property
    def n_pairs(self) -> int:
        return len(self.a)

    @cached_property
    def count(self) -> Floats:
        """Comparisons of each pair; infinite for exact probabilities."""
        return np.full(self.n_pairs, np.inf) if self.exact else self.wins_a + self.wins_b

    @cached_property
    def observed(self) -> Floats:
        """The share of each pair's comparisons that item a won."""
        return self.wins_a / (self.wins_a + self.wins_b)

    @cached_property
    def names(self) -> pd.Index:
        return pd.Index(self.items, name="item")

    def _rows(self, pairs: Sequence[Pair]) -> Ints:
        if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
            raise InputError('Give pairs as a list of two names each, such as [("A", "B")].')
        ends = self.names.get_indexer(pd.Index([str(item) for pair in pairs for item in pair]))
        low, high = np.sort(ends.reshape(-1, 2), axis=1).T
        keys, wanted = self.a * self.n_items + self.b, low * self.n_items + high
        rows = np.minimum(np.searchsorted(keys, wanted), self.n_pairs - 1)
        return np.where(keys[rows] == wanted, rows, -1)

    def find_pairs(self, pairs: Sequence[Pair]) -> Ints:
        """The row of each named pair, whichever way round it is given."""
        if ((rows := self._rows(pairs)) < 0).any():
            first, second = pairs[int(rows.argmin())]
            raise InputError(f"{first!r} and {second!r} were never compared.")
        return rows

    def compared(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Those of the named pairs that this data holds."""
        return [pair for pair, row in zip(pairs, self._rows(pairs), strict=True) if row >= 0]

    def without_voters(self, voters: Iterable[str]) -> "Comparisons":
        """The same data less every vote of these voters. The items stay, in the same order."""
        votes, voters = self.votes, [str(name) for name in voters]
        if not voters:
            return self
        if votes is None:
            raise InputError("This data does not name its voters, so none can be left out.")
        dropped = pd.Index(votes.voters).get_indexer(pd.Index(voters))
        if (dropped < 0).any():
            raise InputError(f"There is no voter named {voters[np.argmin(dropped)]!r}.")
        rows = ~np.isin(votes.voter, dropped)
        if not rows.any():
            raise InputError("Without these voters there is nothing left to compare.")
        kept, pair = _number_distinct(votes.pair[rows], self.n_pairs)
        left = replace(
            votes,
            voter=votes.voter[rows],
            pair=pair,
            wins_a=votes.wins_a[rows],
            wins_b=votes.wins_b[rows],
            a_first=None if votes.a_first is None else votes.a_first[rows],
        )
        return replace(
            self,
            a=self.a[kept],
            b=self.b[kept],
            wins_a=sum_by(pair, left.wins_a),
            wins_b=sum_by(pair, left.wins_b),
            votes=left,
            notes=(*self.notes, f"Left out every vote of: {', '.join(voters)}."),
        )

    def to_frame(self) -> pd.DataFrame:
        """A pair a row, in a shape that `load` reads back."""
        outcome = {"p": self.wins_a} if self.exact else {"wins_a": self.wins_a, "wins_b": self.wins_b}
        return pd.DataFrame({"item_a": self.names[self.a], "item_b": self.names[self.b], **outcome})

    def to_networkx(self) -> "nx.DiGraph":
        """A graph that `load` reads back: the `weight` of u → v is u's wins over v, or `p` if exact."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.items)
        for winner, loser, wins in (self.a, self.b, self.wins_a), (self.b, self.a, self.wins_b):
            arcs = zip(self.names[winner], self.names[loser], wins.tolist(), strict=True)
            graph.add_weighted_edges_from(arcs, weight="p" if self.exact else "weight")
        return graph

    def __repr__(self) -> str:
        size = "exact probabilities" if self.exact else f"{self.count.sum():,.0f} comparisons"
        return f"<Comparisons: {self.n_items:,} items, {self.n_pairs:,} pairs, {size}>"


def _number_distinct(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The sorted distinct keys, all below `bound`, and each key's place among them."""
    if bound > 8 * len(keys):
        return np.unique(keys, return_inverse=True)
    seen = np.zeros(bound, bool)  # no sort needed where a table of all keys is no larger than the input
    seen[keys] = True
    return np.flatnonzero(seen), (np.cumsum(seen) - 1)[keys]
