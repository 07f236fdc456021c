"""The way in: any source, to Comparisons."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, Literal

import pandas as pd

from robust_core._common.errors import InputError, choose, one_or_many, require_number
from robust_core.comparisons import Comparisons
from robust_core.reading.ballots import Ballots, expand
from robust_core.reading.interpreting import explained, read_table
from robust_core.reading.matrix import read_graph
from robust_core.reading.request import Request
from robust_core.reading.roles import Columns, chosen_names, suggest
from robust_core.reading.table import Table, frame_table, quote, to_text

if TYPE_CHECKING:
    import networkx as nx

type Source = str | os.PathLike[str] | IO[Any] | pd.DataFrame | nx.Graph | Comparisons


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
    carry = [*dict.fromkeys(map(str, one_or_many(carry)))]
    request = Request(chosen_names(columns), unranked_last, day_first, carry, sheet, encoding)
    opened = _open(source, request)
    if isinstance(opened, Table):
        data = read_table(opened, request)
        data = replace(data, notes=data.notes + opened.notes)
    elif request.chosen:
        raise InputError("This data is not a table, so it has no columns to choose.", "parameter", name="columns")
    elif isinstance(opened, Ballots):
        data = explained(expand(opened, unranked_last), "from a PrefLib file")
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
