"""The shapes in which a table holds rankings."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.reading.ballots import Ballots, expand
from robust_core.reading.context import read_context
from robust_core.reading.headers import fold, place_named, split_grid
from robust_core.reading.limits import check_limit
from robust_core.reading.numbers import read_numbers
from robust_core.reading.pairs import read_copies
from robust_core.reading.questions import ColumnsNeeded
from robust_core.reading.request import Request
from robust_core.reading.roles import list_names
from robust_core.reading.table import Column, Roles, join
from robust_core.reading.tally import Skips, amount, drop_unused, number_items

# What tabulators write in a place that names no one candidate.
_MARK = re.compile(
    r"(under|over)vote[ds]?|skipped(rank)?|no(vote|choice|selection|preference|ranking|answer)|(un|not)ranked|"
    r"exhausted|spoil(ed|t)|defective|uwi|(un[a-z]+ed)?writeins?\d*"
)
_EMPTY = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", "-", "--", "–", "—", "?"}
_MARK_OR_NAME = {"none", "null", "blank", "empty", "skip", "under", "over", "invalid", "abstain", "nobody"}
_UNPLACED = "may mean unplaced, but would come first"


def read_rankings(roles: Roles, request: Request) -> Comparisons:
    """An item a row."""
    named, (item,) = number_items(join(roles["item"]))
    position = _read_places(roles["position"][0])
    skips = Skips(roles["item"][0].rows)
    skips.add((item < 0) | join(roles["ballot"]).blank(), "with an empty name", "no_name")
    marks = _find_marks(named)
    skips.add(np.isin(item, marks), "with a ballot mark in place of a name", "mark")
    skips.add(np.isnan(position), "with no position", "no_result")
    count = read_copies(roles, skips)
    rows = skips.selection()

    labels = join(roles.get("voter", []) + roles["ballot"])  # two voters may each have a ballot numbered 1
    names, (ballot,) = drop_unused(labels.values, labels.codes[rows])
    example = np.empty(len(names), np.intp)  # a row of each ballot
    example[ballot] = np.arange(len(item))[rows]
    if "count" in roles:
        uneven = count[rows] != count[example][ballot]
        roles["count"][0].take(rows).refuse(uneven, "differs from the count in another row of the same ballot")
    items, item = _without(named, marks, item[rows])
    context = read_context(roles, example, request.day_first)
    ballots = Ballots(items, count[example], ballot, item, position[rows], context)

    lowest = np.full(len(names), np.inf)
    np.minimum.at(lowest, ballot, ballots.position)
    if "position" not in request.chosen and _may_mark_unplaced(lowest):
        advice = "Empty such cells, or choose this column as {position} if the lowest is best"
        roles["position"][0].ask((position <= 0) & skips.kept, _UNPLACED, advice)
    again = pd.Index(ballot * len(items) + item).duplicated()
    firsts = np.bincount(ballot, ballots.position == lowest[ballot])
    if "ballot" not in request.chosen and 2 * np.sum((np.bincount(ballot, again) > 0) & (firsts > 1)) > len(names):
        advice = "Choose as {ballot} all the columns that together tell one ranking from another"
        roles["item"][0].take(rows).ask(again, "is ranked again, on what seems to be several ballots", advice)
    return expand(ballots, request.unranked_last, skips.notes)


def read_wide_rankings(roles: Roles, request: Request) -> Comparisons:
    """A ballot a row, as forms export them: a column for each place, or for each item."""
    columns = roles.get("choices") or roles["ranks"]
    skips, notes = Skips(columns[0].rows), list[str]()
    check_limit("places on ballots", len(skips.rows) * len(columns))
    if "choices" in roles:
        items, item, notes = _read_choices(columns, "choices" in request.chosen)
        position = np.where(item < 0, np.nan, np.arange(len(columns)))
    else:
        position = np.column_stack([*map(_read_places, columns)])
        items = _grid_items(columns, "ranks" in request.chosen)
        item = np.broadcast_to(np.arange(len(items)), position.shape)
    skips.add(np.isfinite(position).sum(axis=1) == 0, "with no position", "no_result")
    count = read_copies(roles, skips)
    rows = skips.selection()

    item, position = item[rows], position[rows]
    if "ranks" in roles and _may_mark_unplaced(np.nanmin(position, axis=1)):
        for column, positions in zip(columns, position.T, strict=True):
            column.take(rows).refuse(positions <= 0, f"{_UNPLACED}; leave such cells empty")
    ranked = ~np.isnan(position)
    context = read_context(roles, rows, request.day_first)
    ballots = Ballots(items, count[rows], ranked.nonzero()[0], item[ranked], position[ranked], context)
    return expand(ballots, request.unranked_last, [*skips.notes, *notes])


def _read_choices(columns: Sequence[Column], chosen: bool) -> tuple[list[str], Ints, list[str]]:
    """The candidates, the one in each place of each ballot (−1 for none), and a note on marks."""
    named, numbered = number_items(*(column.labels for column in columns))
    item, marks = np.column_stack(numbered), _find_marks(named)
    for at, name in enumerate(named):
        if name in _EMPTY or name.casefold() in _MARK_OR_NAME:
            times = np.sum(item == at, axis=1)  # padding recurs on a ballot; a name may be on every one
            if times.max() > 1 or (name in _EMPTY and not times.all()):
                marks.append(at)
            elif not chosen:
                advice = "Empty such cells, or choose these columns as {choices} if it is a name"
                for column, places in zip(columns, numbered, strict=True):
                    column.ask(places == at, "may be a name, or an empty place", advice)
    words, size = [named[at] for at in marks], int(np.isin(item, marks).sum())
    text = f"Passed over {amount(size, 'place')} with a mark that names no one candidate: {list_names(words, 10)}."
    return *_without(named, marks, item), [Note(text, "marks", count=size, marks=words)] if marks else []


def _find_marks(names: Sequence[str]) -> list[int]:
    """Tabulators' words, and overvotes written as Ada|Bo."""
    known = {*names}

    def is_mark(name: str) -> bool:
        return bool(_MARK.fullmatch(fold(name))) or (
            "|" in name and any(part.strip() in known for part in name.split("|"))
        )

    return [at for at, name in enumerate(names) if is_mark(name)]


def _without(names: Sequence[str], marks: Sequence[int], item: Ints) -> tuple[list[str], Ints]:
    kept = np.delete(np.arange(len(names)), marks)
    place = np.full(len(names) + 1, -1)
    place[kept] = np.arange(len(kept))
    return [names[at] for at in kept.tolist()], place[item]


def _grid_items(columns: Sequence[Column], chosen: bool) -> list[str]:
    questions, items = zip(*(split_grid(column.name) for column in columns), strict=True)
    ordinal = any(place_named(value) for column in columns for value in column.labels.values)
    if not (chosen or ordinal or re.search(r"(?i)\b(rank|order)", questions[0])):
        cause = f"The columns {list_names([column.name for column in columns], 3)} may hold positions or ratings"
        raise ColumnsNeeded(cause, "Choose them as {ranks} if the lowest is best")
    plain = len({*questions}) == 1 and len({*items}) == len(items)
    return [*items] if plain else [column.name for column in columns]


def _read_places(column: Column) -> Floats:
    """Numbers, or places in words: 2nd, second choice, =2, 1 (best)."""
    if pd.api.types.is_any_real_numeric_dtype(column.cells.dtype):
        return read_numbers(column)
    values = column.labels.values
    places = [
        str(place_named(value) or re.sub(r"^[#=T]?(\d+)(=|\s*[-(:]\s*[^\W\d].*)?$", r"\1", value)) for value in values
    ]
    if places != values:
        column = replace(column, cells=pd.Series(np.array(places, object)[column.labels.codes], dtype=object))
    return read_numbers(column)


def _may_mark_unplaced(lowest: Floats) -> bool:
    """Given each ballot's lowest position: those below 1 are plain only if every ballot counts from 0."""
    return bool((lowest <= 0).any() and lowest.any())
