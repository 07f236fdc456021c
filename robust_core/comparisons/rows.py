"""The rows as cast, with what each carries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from robust_core._common.errors import InputError
from robust_core._common.wording import listed
from robust_core.comparisons.arrays import Floats, Ints, Mask, number_distinct, sum_by

NO_NAME = "(no name)"  # the voter, or the category, of every row that leaves it blank

MOST_SEARCHED = 5000  # names, for one like a misspelt name
_LABELS = "voter", "ballot", "time", "category"  # what tells two rows on one pair apart
_PER_ROW = "pair", "wins_a", "wins_b", "ties", "side", *_LABELS


@dataclass(frozen=True, eq=False)
class Rows:
    """Each row is a vote, or a batch of them, on one pair. What the data does not say is None.

    Rows that carry nothing but their side are counted together, one for each pair and side.
    """

    pair: Ints  # index into the pairs of the Comparisons
    wins_a: Floats  # ties included, as half each
    wins_b: Floats
    ties: Floats
    side: NDArray[np.int8] | None = None  # +1 where item a was at home or shown first, −1 for b, 0 if neutral
    voter: Ints | None = None  # index into `voters`
    voters: Sequence[str] = ()
    ballot: Ints | None = None  # for rankings: index into `copies`
    copies: Floats | None = None  # how many people cast each ballot; the wins are totals over those
    time: NDArray[np.datetime64] | None = None  # NaT where a row has none
    category: Ints | None = None  # index into `categories`
    categories: Sequence[str] = ()
    columns: Mapping[str, Floats] = field(default_factory=dict)  # negated where item a was listed second
    unread: Mapping[str, InputError] = field(default_factory=dict)  # why a role's column could not be used

    def __len__(self) -> int:
        return len(self.pair)

    @property
    def count(self) -> Floats:
        return self.wins_a + self.wins_b

    @property
    def outcomes(self) -> Floats:
        """(3, rows): outright wins for a, outright wins for b, and ties."""
        return np.array([self.wins_a - self.ties / 2, self.wins_b - self.ties / 2, self.ties]).clip(0)

    @property
    def overlap(self) -> Floats:
        """How many times the pairs of each row's ballot repeat one another: (k + 1) / 3 for k items ranked."""
        ballot = self.require("ballot")
        return ((3 + np.sqrt(1 + 8 * np.bincount(ballot))) / 6)[ballot]

    @property
    def anonymous(self) -> Mask:
        """The rows that leave their voter blank. They are many people's, and no account's."""
        return self.cast_by([NO_NAME]) if NO_NAME in self.voters else np.zeros(len(self), bool)

    def require(self, role: str) -> Any:
        """The rows' side, voter, time or category, or a refusal that says why there is none."""
        if getattr(self, role) is None:
            missing = {"voter": "does not name its voters", "side": "has no first or home side"}
            reason = missing.get(role, f"has no {role} column")
            raise self.unread.get(role) or InputError(f"This data {reason}.", "role", role=role)
        return getattr(self, role)

    def cast_by(self, voters: Sequence[str]) -> Mask:
        return _among(self.require("voter"), self.voters, voters, "voter")

    def in_categories(self, categories: Sequence[str]) -> Mask:
        return _among(self.require("category"), self.categories, categories, "category")

    def between(self, since: object, until: object) -> Mask:
        """The rows from the start of `since` to the end of `until`. None leaves an end open."""
        time = self.require("time")
        chosen = ~np.isnat(time)
        if since is not None:
            chosen &= time >= _period(since).start_time.to_datetime64()
        if until is not None:
            chosen &= time <= _period(until).end_time.to_datetime64()
        return chosen

    def take(self, rows: Mask | Ints) -> Rows:
        arrays = {name: values[rows] for name in _PER_ROW if (values := getattr(self, name)) is not None}
        return replace(self, columns={name: values[rows] for name, values in self.columns.items()}, **arrays)

    def total(self, values: Floats, n_pairs: int) -> Floats:
        return sum_by(self.pair, values, n_pairs)

    def with_batches(self, pair: Ints, wins_a: Floats, wins_b: Floats, voter: str) -> Rows:
        """With more rows, by a new voter. They have no side, and otherwise carry what the last row does."""
        if not len(pair):
            return self
        size = len(self)
        more = self.take(np.minimum(np.arange(size + len(pair)), size - 1))
        new = {"pair": pair, "wins_a": wins_a, "wins_b": wins_b, "ties": 0, "side": 0, "voter": len(self.voters)}
        for name, values in new.items():
            if (array := getattr(more, name)) is not None:
                array[size:] = values
        return replace(more, voters=[*self.voters, voter])

    def turned(self, turn: Mask) -> Rows:
        """With the two items of these rows changed over."""
        sign = np.int8(1) - 2 * turn.view(np.int8)
        return replace(
            self,
            wins_a=np.where(turn, self.wins_b, self.wins_a),
            wins_b=np.where(turn, self.wins_a, self.wins_b),
            side=None if self.side is None else sign * self.side,
            columns={name: sign * values for name, values in self.columns.items()},
        )

    def weighted(self, weights: ArrayLike) -> Rows:
        weights = np.asarray(weights)
        fits = weights.dtype.kind in "biuf" and weights.shape in ((len(self),), (3, len(self)))
        if not fits or not ((weights >= 0) & (weights < np.inf)).all():
            raise InputError(f"Weights must be a number, 0 or more, for each of the {len(self):,} rows.", "values")
        if weights.ndim == 1:
            return replace(self, wins_a=weights * self.wins_a, wins_b=weights * self.wins_b, ties=weights * self.ties)
        for_a, for_b, ties = weights * self.outcomes
        return replace(self, wins_a=for_a + ties / 2, wins_b=for_b + ties / 2, ties=ties)

    def merged(self, n_pairs: int) -> Rows:
        if self.columns or any(getattr(self, label) is not None for label in _LABELS):
            return self
        pair, side, place = np.arange(n_pairs), None, self.pair
        if self.side is not None:
            keys, place = number_distinct(3 * self.pair + self.side + 1, 3 * n_pairs)
            pair, side = keys // 3, (keys % 3 - 1).astype(np.int8)
        wins_a, wins_b, ties = (sum_by(place, values) for values in (self.wins_a, self.wins_b, self.ties))
        return Rows(pair, wins_a, wins_b, ties, side, unread=self.unread)

    def checked(self) -> Rows:
        """With labels as arrays, or a refusal if any field does not fit the rows."""
        named = {
            "voter": self.voters,
            "category": self.categories,
            "ballot": () if self.copies is None else self.copies,
        }
        arrays: dict[str, Any] = {name: np.asarray(v) for name in _PER_ROW if (v := getattr(self, name)) is not None}
        for name, values in [*arrays.items(), *self.columns.items()]:
            if values.shape != self.pair.shape:
                raise InputError(f"{name} must hold a value for each of the {len(self):,} rows.", "values")
        for name in named.keys() & arrays.keys():
            index = arrays[name]
            if index.dtype.kind not in "iu" or not 0 <= index.min(initial=0) <= index.max(initial=0) < len(named[name]):
                raise InputError(f"{name} must hold indices into a list of {len(named[name]):,}.", "values")
            arrays[name] = index.astype(np.intp, copy=False)
        return replace(self, **arrays)


def _among(index: Ints, names: Sequence[str], wanted: Sequence[str], role: str) -> Mask:
    known = pd.Index(names)
    for name in pd.Index(wanted).difference(known, sort=False):
        raise unknown_name(role, name, names)
    return known.isin(wanted)[index]


def unknown_name(role: str, name: str, names: Sequence[str]) -> InputError:
    def likeness(other: str) -> float:
        return SequenceMatcher(None, name[:100].lower(), other[:100].lower()).ratio()

    nearest = sorted(names[:MOST_SEARCHED], key=likeness, reverse=True)[:3]
    return InputError(f"There is no {role} named {name!r}. The nearest: {listed(nearest)}.", role, name=name)


def _period(moment: object) -> pd.Period:
    """A year, month, day or instant. Only the year-first order is taken, since 01/02/2020 is two dates."""
    try:
        pd.to_datetime(str(moment), format="ISO8601").year.__index__()
        return pd.Period(str(moment))
    except ValueError, AttributeError:
        message = f"{moment!r} is not a time. Write it year first, as 2022, 2022-11 or 2022-11-20."
        raise InputError(message, "time", value=moment) from None
