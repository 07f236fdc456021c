"""Counts between named items: a matrix in which the row beats the column, or a directed graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from robust_core._common.errors import InputError
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Floats
from robust_core.reading.headers import fold
from robust_core.reading.limits import check_limit
from robust_core.reading.numbers import holds_text, read_counts
from robust_core.reading.pairs import read_pairs
from robust_core.reading.request import Request
from robust_core.reading.roles import list_names
from robust_core.reading.table import Column, Table, quote, to_text
from robust_core.reading.tally import amount, drop_unused, note_on_items, nothing_to_compare

if TYPE_CHECKING:
    import networkx as nx

_MARGINS = {"total", "totals", "sum", "all", "grand total"}
_STANDINGS = {"points", "pts", "score", "wins", "losses", "rank", "place", "mean", "average", "avg"}


def find_row_names(header: Sequence[str], sample: Mapping[int, Column]) -> int | None:
    """The column that repeats the header down the side, if the table is a matrix."""
    names = {name.casefold() for name in header}
    for at, column in sample.items():
        down = [name.casefold() for name in map(to_text, column.cells.tolist()) if name]
        if len({*down}) == len(down) and len(names.intersection(down) - {column.name.casefold()}) >= max(
            2, len(down) / 2
        ):
            return at
    return None


def read_matrix(table: Table, side: int) -> Comparisons:
    columns = table.read(range(len(table.header)), None)
    heads = columns.pop(side)
    if fold(heads.name).startswith("loser"):
        raise InputError("The rows of this matrix are the losers. Transpose it, so that row beats column.", "matrix")
    names = [heads.labels.values[code] for code in heads.labels.codes]
    named = {name.casefold() for name in names} & {column.name.casefold() for column in columns} - _MARGINS

    # Totals, standings and remarks, below the matrix or beside it, are not items.
    def is_aside(at: int, column: Column) -> bool:
        name = column.name.casefold()
        return name not in named and (at < side or name in _MARGINS | _STANDINGS or holds_text(column))

    aside = [column.name for at, column in enumerate(columns) if is_aside(at, column)]
    columns = [column for column in columns if column.name not in aside]
    filled = np.zeros(len(names), bool)
    for column in columns:
        filled |= ~column.labels.blank()
    is_item = [
        name.casefold() in named or (filled[at] and name.casefold() not in _MARGINS) for at, name in enumerate(names)
    ]
    aside += [name for name, kept in zip(names, is_item, strict=True) if name and not kept and name not in aside]
    rows = np.flatnonzero(np.array(is_item))
    names = [names[at] for at in rows]
    places = _match(names, [column.name for column in columns])

    def cells() -> Iterator[tuple[int, Floats]]:
        for own, column in zip(places, columns, strict=True):  # the diagonal may hold anything
            yield own, np.insert(read_counts(column.take(np.delete(rows, own)), percentages=True), own, np.nan)

    winners, losers, wins = [], [], []
    pairs = 0
    for own, counts in cells():
        won = np.flatnonzero(counts > 0)
        pairs += len(won)
        check_limit("different pairs", pairs / 2)
        winners.append(won)
        losers.append(np.full(len(won), own))
        wins.append(counts[won])
    if not pairs:
        raise nothing_to_compare()
    total = np.concatenate(wins)
    items, (first, second) = drop_unused(names, np.concatenate(winners), np.concatenate(losers))
    data = Comparisons.from_rows(items, first, second, total, np.zeros(pairs))
    summary = f"{amount(total.sum(), 'vote')} on {amount(len(items), 'item')}; from a count matrix in which"
    if whole := _whole_of_shares(data, total, columns):
        check_limit("different pairs", len(names) ** 2 / 2)
        data = _read_shares(names, np.column_stack([shares for _, shares in sorted(cells())]) / whole)
        summary = f"{data.notes[0]}; from a matrix of the chances that"
    notes = [Note(f"{summary} the row beats the column.", "understood"), *note_on_items(names, data.items)]
    if not data.exact and (data.count == 100).all():
        notes.append(Note("Each pair adds up to 100. If these are percentages, write them with %.", "percentages"))
    if aside:
        notes.append(Note(f"Left out, as totals or remarks: {list_names(aside, 10)}.", "unused", columns=aside))
    return replace(data, notes=tuple(notes))


def _whole_of_shares(data: Comparisons, cells: Floats, columns: Sequence[Column]) -> int:
    """1 or 100 if the cells are shares of that, and 0 if they are counts, in which a tie is a half."""
    if any(value.endswith("%") for column in columns for value in column.labels.values):
        return 1
    if not (cells % 0.5).any():
        return 0
    return 1 if cells.max() <= 1 else 100 * bool((abs(data.count - 100) <= 1).all())


def _read_shares(names: Sequence[str], shares: Floats) -> Comparisons:
    if (past := shares > 1).any():
        row, column = (quote(names[at]) for at in np.argwhere(past)[0].tolist())
        raise InputError(f"This matrix holds shares, but that of {row} against {column} is past 100%.", "matrix")
    first, second = np.nonzero((shares > 0) | ((shares == 0) & np.isnan(shares.T)))  # other zeros may be fillers
    cells = {
        "item_a": pd.Categorical.from_codes(first, pd.Index(names)),
        "item_b": pd.Categorical.from_codes(second, pd.Index(names)),
        "p": shares[first, second],
    }
    return read_pairs(
        {role: [Column(role, pd.Series(values), range(len(first)))] for role, values in cells.items()}, Request()
    )


def _match(rows: Sequence[str], columns: Sequence[str]) -> list[int]:
    """The row of each column's item. A name on one side only is likelier a slip than an item."""
    spell = str if {*rows} == {*columns} else str.casefold
    place = {spell(name): at for at, name in enumerate(rows)}
    unmatched = {*place}
    for name in columns:
        if spell(name) not in unmatched:
            raise InputError(
                f"This looks like a count matrix, but the column {quote(name)} has no row.", "matrix", column=name
            )
        unmatched.remove(spell(name))
    for at, name in enumerate(rows):
        if spell(name) in unmatched or place[spell(name)] != at:
            raise InputError(
                f"This looks like a count matrix, but the row {quote(name)} has no column.", "matrix", item=name
            )
    return [place[spell(name)] for name in columns]


def read_graph(graph: nx.Graph) -> Comparisons:
    """An arc u → v holds u's wins over v as `weight` (one, if absent), or their probability as `p`."""
    if not graph.is_directed():
        raise InputError("An undirected graph does not say who won. Use a DiGraph, from winner to loser.", "source")
    check_limit("items", len(graph))
    check_limit("rows", graph.number_of_edges())
    nodes = [to_text(node) for node in graph]
    if len({*nodes}) < len(nodes):
        raise InputError("Two nodes of the graph have the same name when written as text.", "source")
    arcs = list(graph.edges(data=True))

    def column(name: str, cells: list[object]) -> list[Column]:
        return [Column(name, pd.Series(cells), range(1, len(cells) + 1))]

    tails, heads = column("from", [arc[0] for arc in arcs]), column("to", [arc[1] for arc in arcs])
    if any("p" in arc[2] for arc in arcs):
        roles = {"item_a": tails, "item_b": heads, "p": column("p", [arc[2].get("p") for arc in arcs])}
    else:
        weights = column("weight", [arc[2].get("weight", 1) for arc in arcs])
        roles = {"winner": tails, "loser": heads, "count": weights}
    data = read_pairs(roles, Request())
    place = pd.Index(nodes).get_indexer(data.names)  # the graph's own nodes, in its own order
    # An arc of weight zero is how a graph records a clean sweep, so it deserves no note.
    quiet = [
        note
        for note in data.notes
        if isinstance(note, Note) and (note.kind == "never_compared" or note.facts.get("cause") == "zero")
    ]
    summary = Note(f"{data.notes[0]}; from a graph whose arcs run from winner to loser.", "understood")
    notes = [summary, *(note for note in data.notes[1:] if note not in quiet)]
    return Comparisons.from_rows(
        nodes, place[data.a], place[data.b], data.wins_a, data.wins_b, exact=data.exact, notes=notes
    )
