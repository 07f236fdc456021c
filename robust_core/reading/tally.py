"""The steps that all shapes share: numbering the items, skipping rows and saying so."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from robust_core._common.errors import InputError
from robust_core._common.wording import Note
from robust_core.comparisons import Ints, Mask
from robust_core.reading.limits import check_limit
from robust_core.reading.roles import list_names
from robust_core.reading.table import Labels


class Skips:
    """The rows that are left out, each for the first reason that applies."""

    def __init__(self, rows: Sequence[int] | Ints) -> None:
        self.rows = rows
        self.kept = np.ones(len(rows), bool)
        self.notes: list[str] = []

    def add(self, skipped: Mask, reason: str, cause: str) -> None:
        places = np.flatnonzero(skipped & self.kept)
        if size := len(places):
            self.kept[places] = False
            rows = [int(self.rows[at]) for at in places[:10].tolist()]
            shown = ", ".join(map(str, rows))
            more = f" and {size - 10:,} more" if size > 10 else ""
            noun = "row" if size == 1 else "rows"
            text = f"Skipped {size:,} {noun} {reason}: {noun} {shown}{more}."
            self.notes.append(Note(text, "skipped", cause=cause, count=size, rows=rows))

    def selection(self) -> Mask | slice:
        """An index of the remaining rows, which copies nothing where all remain."""
        if not self.kept.any():
            raise nothing_to_compare(self.notes)
        return self.kept if self.notes else slice(None)


def nothing_to_compare(notes: Sequence[str] = ()) -> InputError:
    return InputError(" ".join(["There is nothing to compare: no two items meet in the data.", *notes]), "empty")


def number_items(*columns: Labels) -> tuple[list[str], list[Ints]]:
    """The names in all these columns, sorted, and each cell's place among them; -1 for a blank."""
    names = {name for column in columns for name in column.values} - {""}
    check_limit("items", len(names))
    items = sorted(names, key=lambda name: (name.zfill(20) if name.isdecimal() else name, name))
    place = {name: at for at, name in enumerate(items)} | {"": -1}
    return items, [np.array([*map(place.get, column.values)], np.intp)[column.codes] for column in columns]


def drop_unused(names: Sequence[str], *indices: Ints) -> tuple[list[str], list[Ints]]:
    """The names that occur, and the indices renumbered to match."""
    used = np.zeros(len(names), bool)
    for index in indices:
        used[index] = True
    place = np.cumsum(used) - 1
    return [names[at] for at in np.flatnonzero(used).tolist()], [place[index] for index in indices]


def note_on_items(named: Sequence[str], items: Sequence[str]) -> list[str]:
    """Notes on items that were named but never compared, and on names that may be one item."""
    notes: list[str] = []
    if len(items) < len(named):
        unused = sorted({*named} - {*items})
        notes.append(Note(f"Left out, as never compared: {list_names(unused, 10)}.", "never_compared", items=unused))
    spelt: dict[str, list[str]] = {}
    for item in items:
        plain = "".join(unicodedata.normalize("NFKC", item).casefold().split()).rstrip(".")
        spelt.setdefault(plain, []).append(item)
    if alike := [item for group in spelt.values() if len(group) > 1 for item in group]:
        text = f"Kept apart, though they look like spellings of one name: {list_names(alike, 10)}."
        notes.append(Note(text, "alike", items=alike))
    return notes


def amount(number: float, noun: str, plural: str = "") -> str:
    figure = f"{number:,.2f}".removesuffix(".00")
    return f"{figure} {noun if number == 1 else plural or noun + 's'}"
