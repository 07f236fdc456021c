"""The way in: any source, to Comparisons."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, Literal, TypeAlias, Union

import numpy as np
import pandas as pd

from robust_core._common.errors import InputError, choose, require_number
from robust_core._common.progress import report
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons
from robust_core.reading.doubts import ask_about_namesakes, ask_about_score_order
from robust_core.reading.matrix import find_row_names, read_graph, read_matrix
from robust_core.reading.pairs import read_pairs
from robust_core.reading.questions import ColumnsNeeded
from robust_core.reading.rankings import Ballots, expand, read_rankings, read_wide_rankings
from robust_core.reading.request import Request
from robust_core.reading.roles import (
    Columns,
    Positions,
    Reading,
    ask_for_columns,
    chosen_names,
    find_readings,
    list_names,
    locate,
    suggest,
)
from robust_core.reading.shapes import fold, spellings
from robust_core.reading.table import Roles, Table, frame_table, label_together, quote, to_text
from robust_core.reading.tally import nothing_to_compare

if TYPE_CHECKING:
    import networkx as nx

Source: TypeAlias = Union[str, os.PathLike[str], IO[Any], pd.DataFrame, "nx.Graph", Comparisons]

_MAX_READINGS = 8


def load(
    source: Source,
    *,
    columns: Columns | None = None,
    unranked: Literal["skip", "last"] = "skip",
    day_first: bool | None = None,
    carry: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Comparisons:
    """Read comparisons from a path, a file object, a DataFrame or a NetworkX graph.

    The result's first note says what was understood, and the others what was skipped or assumed.

    Args:
        columns: Roles (see `ROLES`) and their columns' names, where the header does not settle them.
        unranked: Whether the items that a ballot omits are not compared, or lose to all that it ranks.
        day_first: Whether 01/02/2020 is in February, where the other dates do not settle it.
        carry: Columns of numbers to keep, as `rows.columns`.
        sheet: The sheet of a workbook to read.
        encoding: That of a text file, such as "cp1250" or "shift_jis".
    """
    if day_first not in (None, True, False):
        raise InputError(f"day_first must be True or False, not {day_first!r}.", "parameter", name="day_first")
    unranked_last = choose("unranked", unranked, {"skip": False, "last": True})
    carry = [carry] if isinstance(carry, str) else [*dict.fromkeys(map(str, carry))]
    request = Request(chosen_names(columns), unranked_last, day_first, carry, sheet, encoding)
    opened = _open(source, request)
    if isinstance(opened, Table):
        data = _read_table(opened, locate(opened.header, request.chosen), request)
        data = replace(data, notes=data.notes + opened.notes)
    elif request.chosen:
        raise InputError("This data is not a table, so it has no columns to choose.", "parameter", name="columns")
    elif isinstance(opened, Ballots):
        data = _explained(expand(opened, unranked_last), "from a PrefLib file")
    else:
        data = opened
    if lacking := [name for name in carry if name not in data.rows.columns]:
        raise InputError(
            f"This data carries no column {quote(lacking[0])}. Columns are carried from a table with two items "
            "in each row, as it is loaded.",
            "carry",
            column=lacking[0],
        )
    return data


def preview(source: Source, rows: int = 5, *, sheet: str | None = None, encoding: str | None = None) -> pd.DataFrame:
    """The header and first rows as text, for choosing columns. Empty if the source is not a table.

    Its `attrs` hold a workbook's `sheets`, and the `suggested` shape and columns.
    """
    require_number("rows", rows, 1, 10_000, whole=True)
    table = _open(source, Request(sheet=sheet, encoding=encoding))
    if not isinstance(table, Table):
        return pd.DataFrame()
    columns = table.read(range(len(table.header)), int(rows))
    head = pd.DataFrame({column.name: [*map(to_text, column.cells)] for column in columns})
    head.attrs = {"sheets": table.sheets, "suggested": suggest(table.header)}
    return head


def _open(source: Source, request: Request) -> Table | Ballots | Comparisons:
    if isinstance(source, Comparisons):
        return source
    if isinstance(source, pd.DataFrame):
        return frame_table(source)
    networkx = sys.modules.get("networkx")  # whoever holds a graph has imported it
    if networkx and isinstance(source, getattr(networkx, "Graph", ())):
        return read_graph(source)
    from robust_core.reading.sources import open_file

    return open_file(source, request)


def _read_table(table: Table, given: Positions, request: Request) -> Comparisons:
    if not table.header:
        raise nothing_to_compare()
    readings = find_readings(table.header, given)
    if not given and (side := find_row_names(table)) is not None:
        # A matrix's items may be called A, B and P; but a column of winners may hold "left" and "right".
        if not any((side,) in reading.positions.values() for reading in readings):
            return read_matrix(table, side)
        if not isinstance(_attempt(read_matrix, table, side), InputError):
            raise ColumnsNeeded("This may be votes or a count matrix", "Empty its corner cell, or choose columns")
    if not readings:
        raise ask_for_columns(table.header, given)
    # A header that reads in several ways is no obstacle if they all come to the same.
    results = [_attempt(_read_as, table, each, given, request) for each in readings[:_MAX_READINGS]]
    data = results[0]
    for reading, result in zip(readings, [*results, None], strict=False):
        if not _agree(data, result):
            one, other = readings[0].describe(table.header), reading.describe(table.header)
            raise ColumnsNeeded(f"The columns can be read as {one}; or as {other}", "Choose between them")
    if isinstance(data, InputError):
        raise data
    return data


def _read_as(table: Table, reading: Reading, given: Positions, request: Request) -> Comparisons:
    carried = _locate_carried(table, request) if {"item_a", "winner"} & reading.positions.keys() else {}
    used = sorted({at for places in reading.positions.values() for at in places} | {*carried.values()})
    columns = dict(zip(used, table.read(used, None), strict=True))
    roles = {role: [columns[at] for at in places] for role, places in reading.positions.items()}
    if carried:
        roles["carry"] = [replace(columns[at], name=name) for name, at in carried.items()]
    report("Counting")
    label_together([column for role in roles.keys() - {"time"} for column in roles[role]])
    ask_about_score_order(roles, reading.positions, given)
    ask_about_namesakes(table, roles, given)
    if reading.shape in ("choices", "ranks"):
        data = read_wide_rankings(roles, request)
    elif reading.shape == "rankings":
        data = read_rankings(roles, request)
    else:
        data = read_pairs(roles, request)
    if table.guessed_header:
        _refuse_data_as_header(roles, data)
    if unused := [name for at, name in enumerate(table.header) if at not in used]:
        data = replace(data, notes=(*data.notes, f"Columns not used: {list_names(unused, 10)}."))
    facts = reading.facts(table.header)
    for field, refusal in data.rows.unread.items():
        data = replace(data, notes=(*data.notes, Note(f"The {field}s were not read. {refusal}", "unread", role=field)))
        unread = "neutral" if field == "side" else field
        reading = replace(reading, positions={role: at for role, at in reading.positions.items() if role != unread})
    return _explained(data, reading.describe(table.header), **facts)


def _locate_carried(table: Table, request: Request) -> dict[str, int]:
    try:
        return {name: at for name, (at,) in locate(table.header, {name: [name] for name in request.carry}).items()}
    except ColumnsNeeded as missing:  # which no choice of roles would answer
        raise InputError(f"{missing.args[0]}.", "carry", **missing.facts) from None


def _refuse_data_as_header(roles: Roles, data: Comparisons) -> None:
    """Columns chosen in a file that has no header would cost it its first row."""
    for role in ("winner", "loser", "item_a", "item_b", "item", "choices"):
        for column in roles.get(role, ()):
            name = column.name
            is_value = name in data.items or name in column.labels.values
            if is_value and role not in spellings().get(fold(name), {}):
                raise InputError(f"The column name {quote(name)} is also a value. Add a header as the first row.")


def _attempt(read: Callable[..., Comparisons], *arguments: object) -> Comparisons | InputError:
    try:
        return read(*arguments)
    except InputError as refusal:
        return refusal


def _agree(one: Comparisons | InputError, other: Comparisons | InputError | None) -> bool:
    if one is other:
        return True
    if isinstance(one, Comparisons) and isinstance(other, Comparisons):
        fields = "items", "a", "b", "wins_a", "wins_b", "exact"
        return all(np.array_equal(getattr(one, field), getattr(other, field)) for field in fields)
    return isinstance(one, InputError) and str(one) == str(other)


def _explained(data: Comparisons, origin: str, **facts: Any) -> Comparisons:
    return replace(data, notes=(Note(f"{data.notes[0]}; {origin}.", "understood", **facts), *data.notes[1:]))
