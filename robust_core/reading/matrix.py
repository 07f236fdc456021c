"""Counts between named items: a matrix in which the row beats the column, or a directed graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from robust_core._common.errors import InputError
from robust_core.comparisons import Comparisons
from robust_core.reading.limits import check_limit
from robust_core.reading.numbers import read_counts
from robust_core.reading.pairs import read_pairs
from robust_core.reading.request import Request
from robust_core.reading.roles import list_names
from robust_core.reading.shapes import fold
from robust_core.reading.table import Column, Table, quote, to_text
from robust_core.reading.tally import amount, drop_unused, note_on_items, nothing_to_compare

if TYPE_CHECKING:
    import networkx as nx

_MARGINS = {"total", "totals", "sum", "all", "grand total"}


def find_row_names(table: Table) -> int | None:
    """The column that repeats the header down the side, if the table is a matrix."""
    width = len(table.header)
    for at, column in enumerate(table.read(range(min(3, width - 2)), width + 10)):
        across = {name.casefold() for name in table.header[at + 1 :]}
        down = [name.casefold() for name in map(to_text, column.cells.tolist()) if name]
        if len({*down}) == len(down) and len(across.intersection(down)) >= max(2, len(down) / 2):
            return at
    return None


def read_matrix(table: Table, side: int) -> Comparisons:
    heads, *columns = table.read(range(side, len(table.header)), None)
    if fold(heads.name).startswith("loser"):
        raise InputError("The rows of this matrix are the losers. Transpose it, so that row beats column.")
    names = [heads.labels.values[code] for code in heads.labels.codes]
    named = {name.casefold() for name in names} & {column.name.casefold() for column in columns}
    filled = np.zeros(len(names), bool)
    for column in columns:
        filled |= ~column.labels.blank()
    # Totals, and remarks below the matrix or empty columns beside it, are not items.
    totals = [name for name in {*names, *(column.name for column in columns)} if name.casefold() in _MARGINS]
    kept = [at for at, name in enumerate(names) if name.casefold() in named or filled[at]]
    rows = np.array([at for at in kept if names[at] not in totals], np.intp)
    names = [names[at] for at in rows]
    columns = [c for c in columns if c.name not in totals and (c.name.casefold() in named or any(c.labels.values))]

    winners, losers, wins = [], [], []
    pairs = 0
    for own, column in zip(_match(names, [column.name for column in columns]), columns, strict=True):
        others = np.delete(np.arange(len(rows)), own)  # the diagonal may hold anything
        counts = read_counts(column.take(rows[others]))
        won = counts > 0
        pairs += int(won.sum())
        check_limit("pairs", pairs)
        winners.append(others[won])
        losers.append(np.full(won.sum(), own))
        wins.append(counts[won])
    if not pairs:
        raise nothing_to_compare()
    items, (first, second) = drop_unused(names, np.concatenate(winners), np.concatenate(losers))
    total = np.concatenate(wins)
    summary = f"{amount(total.sum(), 'vote')} on {amount(len(items), 'item')}"
    notes = [f"{summary}; from a count matrix in which the row beats the column."]
    if totals:
        notes.append(f"Left out as totals: {list_names(sorted(totals))}.")
    notes += note_on_items(names, items)
    return Comparisons.from_rows(items, first, second, total, np.zeros(pairs), notes=notes)


def _match(rows: Sequence[str], columns: Sequence[str]) -> list[int]:
    """The row of each column's item. A name on one side only is likelier a slip than an item."""
    spell = str if {*rows} == {*columns} else str.casefold
    place = {spell(name): at for at, name in enumerate(rows)}
    unmatched = {*place}
    for name in columns:
        if spell(name) not in unmatched:
            raise InputError(f"This looks like a count matrix, but the column {quote(name)} has no row.")
        unmatched.remove(spell(name))
    for at, name in enumerate(rows):
        if spell(name) in unmatched or place[spell(name)] != at:
            raise InputError(f"This looks like a count matrix, but the row {quote(name)} has no column.")
    return [place[spell(name)] for name in columns]


def read_graph(graph: "nx.Graph") -> Comparisons:
    """An arc u → v holds u's wins over v as `weight` (one, if absent), or their probability as `p`."""
    if not graph.is_directed():
        raise InputError("An undirected graph does not say who won. Use a DiGraph, from winner to loser.")
    check_limit("items", len(graph))
    check_limit("rows", graph.number_of_edges())
    nodes = [to_text(node) for node in graph]
    if len({*nodes}) < len(nodes):
        raise InputError("Two nodes of the graph have the same name when written as text.")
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
    notes = [note for note in data.notes[1:] if "count of zero" not in note and "never compared" not in note]
    notes.insert(0, f"{data.notes[0]}; from a graph whose arcs run from winner to loser.")
    return Comparisons.from_rows(
        nodes, place[data.a], place[data.b], data.wins_a, data.wins_b, exact=data.exact, notes=notes
    )
