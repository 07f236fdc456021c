"""Labelled items, and the totals of the rows for each pair."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from robust_core._common.errors import InputError, one_or_many
from robust_core._common.wording import Note, counted, listed
from robust_core.comparisons.arrays import Floats, Ints, Mask, number_distinct, pair_keys, sum_by
from robust_core.comparisons.rows import Rows, unknown_name

if TYPE_CHECKING:
    import networkx as nx

Pair = tuple[str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Comparisons:
    """Pairwise comparisons. Pairs are distinct, have `a < b` and are sorted by `(a, b)`.

    A tie is half a win each. With `exact`, a pair's two wins are probabilities (L = ∞) that sum to 1.
    """

    items: tuple[str, ...]
    a: Ints
    b: Ints
    wins_a: Floats
    wins_b: Floats
    rows: Rows
    exact: bool = False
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
        ties: ArrayLike | None = None,
        sided: bool = False,
        neutral: ArrayLike = False,
        columns: Mapping[str, ArrayLike] | None = None,
        notes: Iterable[str] = (),
        **carried: Any,
    ) -> Comparisons:
        """Count rows of item indices. A row with no wins at all is skipped.

        Args:
            ties: How many of a row's comparisons were ties; they are in its wins too, as half each.
            sided: Whether being first means something, as at home. `neutral` marks the rows where it does not.
            columns: Numbers that may speak for a row's first item.
            carried: Any other fields of `Rows`, such as `voter` and `voters`.
        """
        items, notes = tuple(items), tuple(notes)
        first, second, wins_first, wins_second = _checked(items, first, second, wins_first, wins_second)
        n = len(items)
        keys, pair = number_distinct(pair_keys(n, first, second), n * n)
        tied = (wins_first % 1 == 0.5) & (wins_second % 1 == 0.5) & (not exact) if ties is None else ties
        side = np.broadcast_to(~np.asarray(neutral, bool), pair.shape).astype(np.int8) if sided else None
        numbers = {name: np.asarray(values, float) for name, values in (columns or {}).items()}
        rows = Rows(pair, wins_first, wins_second, np.asarray(tied, float), side, columns=numbers, **carried)
        rows = rows.checked().turned(first > second)
        if empty := int(np.sum(wins_first + wins_second == 0)):
            notes += (Note(f"Skipped {counted(empty, 'row')} with a count of zero.", "skipped", count=empty),)
        return cls._counted(items, keys // n, keys % n, rows, exact, notes)

    @classmethod
    def _counted(
        cls, items: tuple[str, ...], a: Ints, b: Ints, rows: Rows, exact: bool, notes: tuple[str, ...]
    ) -> Comparisons:
        """Total the rows. Those that hold nothing go, and so do pairs that are left with none."""
        if not rows.count.all():
            rows = rows.take(rows.count > 0)
            kept, pair = number_distinct(rows.pair, len(a))
            a, b, rows = a[kept], b[kept], replace(rows, pair=pair)
        if not len(a):
            raise InputError("There is nothing left to compare.", "empty")
        rows = rows.merged(len(a))
        wins_a, wins_b = sum_by(rows.pair, rows.wins_a), sum_by(rows.pair, rows.wins_b)
        if exact:
            wins_a, wins_b = wins_a / (wins_a + wins_b), wins_b / (wins_a + wins_b)
        return cls(items, a, b, wins_a, wins_b, rows, exact, notes)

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

    @property
    def keys(self) -> Ints:
        """The `pair_keys` of the pairs, which rise."""
        return self.a * self.n_items + self.b

    @property
    def has_accounts(self) -> bool:
        """Whether this is a log of votes by named voters, and not ballots or probabilities."""
        return self.rows.voter is not None and self.rows.ballot is None and not self.exact

    def by_item(self, values: Floats | Mask) -> Floats:
        """For each item, the sum of these values over its pairs."""
        return sum_by(self.a, values, self.n_items) + sum_by(self.b, values, self.n_items)

    def copy(self) -> Comparisons:
        """For code that may write to its arrays."""
        arrays = {name: getattr(self, name).copy() for name in ("a", "b", "wins_a", "wins_b")}
        return replace(self, rows=self.rows.take(np.arange(len(self.rows))), **arrays)

    def find_item(self, name: object) -> int:
        if str(name) not in self.names:
            raise unknown_name("item", str(name), self.items)
        return self.items.index(str(name))

    def per_item(self, values: Any, what: str) -> Floats:
        """A finite number for each item, from values that are labelled or already in the items' order."""
        refusal = f"{what} must be a finite number for each of the {self.n_items:,} items"
        try:
            if isinstance(values, pd.Series | Mapping):
                values = pd.Series(values).rename(str).reindex(self.names)
            numbers = np.asarray(values, float)
        except TypeError, ValueError:
            raise InputError(f"{refusal}, in their order or labelled once each.", "values") from None
        if numbers.shape != (self.n_items,):
            raise InputError(f"{refusal}, not {'None' if values is None else f'shape {numbers.shape}'}.", "values")
        if missing := list(self.names[~np.isfinite(numbers)]):
            raise InputError(f"{refusal}; there is none for {listed(missing)}.", "values", items=missing)
        return numbers

    def places(self, first: Ints, second: Ints) -> Ints:
        """The index of each of these pairs of items, whichever way round, or −1 if it was never compared."""
        keys, wanted = self.keys, pair_keys(self.n_items, first, second)
        places = np.minimum(np.searchsorted(keys, wanted), self.n_pairs - 1)
        return np.where(keys[places] == wanted, places, -1)

    def _named_places(self, pairs: Sequence[Pair]) -> Ints:
        if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
            raise InputError('Give pairs as a list of two names each, such as [("A", "B")].')
        ends = self.names.get_indexer(pd.Index([str(item) for pair in pairs for item in pair]))
        return self.places(*ends.reshape(-1, 2).T)

    def find_pairs(self, pairs: Sequence[Pair]) -> Ints:
        """The index of each named pair, whichever way round it is given."""
        if ((places := self._named_places(pairs)) < 0).any():
            first, second = pairs[int(places.argmin())]
            raise InputError(f"{first!r} and {second!r} were never compared.", "pair", items=(first, second))
        return places

    def compared(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Those of the named pairs that this data holds."""
        return [pair for pair, place in zip(pairs, self._named_places(pairs), strict=True) if place >= 0]

    def weighted(self, weights: ArrayLike) -> Comparisons:
        """The data with each row counting this many times; a row of weight 0, or False, goes. The items stay.

        Three weights a row, shaped (3, rows), apply to its wins for a, its wins for b and its ties.
        """
        return self._counted(self.items, self.a, self.b, self.rows.weighted(weights), self.exact, self.notes)

    def without_voters(self, voters: Iterable[str]) -> Comparisons:
        """The same data less every vote of these voters. The items stay, in the same order."""
        if not (names := [*map(str, one_or_many(voters))]):
            return self
        note = Note(f"Left out every vote of: {listed(names, 10)}.", "without_voters", voters=names)
        return replace(self.weighted(~self.rows.cast_by(names)), notes=(*self.notes, note))

    def select(
        self, *, since: object = None, until: object = None, category: str | Iterable[str] | None = None
    ) -> Comparisons:
        """The rows of a period or of some categories, and the items that they compare.

        Both ends are included, and may be years or months: `since="2018", until="2022"` is five years.
        """
        chosen, words = np.ones(len(self.rows), bool), []
        if category is not None:
            names = [*map(str, one_or_many(category))]
            chosen &= self.rows.in_categories(names)
            words.append(f"in {listed(names)}")
        if since is not None or until is not None:
            chosen &= self.rows.between(since, until)
            words += [f"from {since}"] * (since is not None) + [f"up to {until}"] * (until is not None)
        if not words:
            return self
        if not chosen.any():
            raise InputError(f"There are no comparisons {' '.join(words)}.", "empty")
        data = self.weighted(chosen).without_unused_items()
        text = f"Selected {' '.join(words)}: {counted(data.rows.count.sum(), 'comparison')} of {data.n_items:,} items."
        if (since, until) != (None, None) and (undated := int(np.isnat(self.rows.require("time")).sum())):
            text += f" Left out {counted(undated, 'row')} with no time."
        return replace(data, notes=(*self.notes, Note(text, "selected", since=since, until=until, category=category)))

    def without_unused_items(self) -> Comparisons:
        used, ends = number_distinct(np.append(self.a, self.b), self.n_items)
        return replace(self, items=tuple(self.names[used]), a=ends[: self.n_pairs], b=ends[self.n_pairs :])

    def with_items(self, items: Sequence[str]) -> Comparisons:
        """The same comparisons, on these items in this order. They include all that it has."""
        place, n = pd.Index(items).get_indexer(self.names), len(items)
        a, b = place[self.a], place[self.b]
        keys, pair = number_distinct(pair_keys(n, a, b), n * n)
        rows = replace(self.rows.turned((a > b)[self.rows.pair]), pair=pair[self.rows.pair])
        return self._counted(tuple(items), keys // n, keys % n, rows, self.exact, self.notes)

    def to_frame(self) -> pd.DataFrame:
        """A pair a row, in a shape that `load` reads back."""
        outcome = {"p": self.wins_a} if self.exact else {"wins_a": self.wins_a, "wins_b": self.wins_b}
        return pd.DataFrame({"item_a": self.names[self.a], "item_b": self.names[self.b], **outcome})

    def to_log(self) -> pd.DataFrame:
        """The rows as cast, with their sides, voters, times and categories, in a shape that `load` reads back."""
        if self.exact or self.rows.ballot is not None:
            raise InputError("Exact probabilities and ballots are not a log of votes. to_frame has their pairs.", "log")
        turn = np.zeros(len(self.rows), bool) if self.rows.side is None else self.rows.side < 0
        rows, ends = self.rows.turned(turn), np.array([self.a, self.b])[:, self.rows.pair]
        ends, header = np.where(turn, ends[::-1], ends), ("left", "right", "left_wins", "right_wins", "ties")
        columns: dict[str, Any] = dict(zip(header, [*map(self.names.take, ends), *rows.outcomes], strict=True))
        for role, index, names in ("voter", rows.voter, rows.voters), ("category", rows.category, rows.categories):
            columns[role] = None if index is None else pd.Index(names)[index]
        neutral = np.ones(len(rows), bool) if rows.side is None else rows.side == 0
        columns |= {"neutral": neutral if neutral.any() else None, "time": rows.time}
        known = {name: values for name, values in columns.items() if values is not None}
        for name in known.keys() & rows.columns:
            raise InputError(f"The carried column {name!r} has the name of one of the log's own. Rename it.", "log")
        return pd.DataFrame(known | dict(rows.columns))

    def to_networkx(self) -> nx.DiGraph:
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


def _checked(items: Sequence[str], *given: ArrayLike) -> tuple[Ints, Ints, Floats, Floats]:
    """The four columns of `from_rows` as arrays, or a refusal that names the first bad row."""
    first, second, *wins = arrays = [np.asarray(column) for column in given]
    if first.ndim != 1 or any(column.shape != first.shape or column.dtype.kind not in "biuf" for column in arrays):
        raise InputError("The items' indices and their wins must be four lists of numbers, all of one length.")
    if len(set(items)) < len(items) or not all(isinstance(item, str) for item in items):
        raise InputError("The items' names must be text, and all different.")

    def refuse(bad: Mask, reason: str) -> None:
        if bad.any():
            raise InputError(f"The row at index {bad.argmax()} {reason}.", "row", row=int(bad.argmax()))

    for index in first, second:
        whole = index.dtype.kind != "f" or index == np.floor(index)
        refuse(~((index >= 0) & (index < len(items)) & whole), f"names none of the {len(items):,} items")
    refuse(first == second, "compares an item with itself")
    for count in wins:
        refuse(~((count >= 0) & (count < np.inf)), "has a count that is negative, infinite or missing")
    return (
        np.asarray(first, np.intp),
        np.asarray(second, np.intp),
        np.asarray(wins[0], float),
        np.asarray(wins[1], float),
    )
