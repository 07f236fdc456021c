"""Rankings, from a table or a PrefLib file, expanded into the pairs that they order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.reading.context import read_context
from robust_core.reading.limits import check_limit
from robust_core.reading.numbers import read_numbers
from robust_core.reading.pairs import read_copies
from robust_core.reading.request import Request
from robust_core.reading.table import Roles, join
from robust_core.reading.tally import (
    Skips,
    amount,
    drop_unused,
    note_on_items,
    nothing_to_compare,
    number_items,
)

TWICE = "is on the same ballot twice"


@dataclass(frozen=True)
class Ballots:
    items: Sequence[str]
    names: Sequence[str]
    copies: Floats  # how many people cast each ballot
    # One entry for each item on each ballot.
    ballot: Ints
    item: Ints
    position: Floats
    context: Mapping[str, Any] = field(default_factory=dict)  # from `read_context`, with a row for each ballot
    notes: tuple[str, ...] = ()


def read_rankings(roles: Roles, request: Request) -> Comparisons:
    # Two voters may each have a ballot numbered 1.
    labels = join(roles.get("voter", []) + roles["ballot"])
    items, (item,) = number_items(join(roles["item"]))
    position = read_numbers(roles["position"][0])
    skips = Skips(roles["item"][0].rows)
    skips.add((item < 0) | join(roles["ballot"]).blank(), "with an empty name")
    skips.add(np.isnan(position), "with no position")
    count = read_copies(roles, skips)
    rows = skips.selection()

    repeated = np.zeros(len(item), bool)
    repeated[rows] = pd.Index(labels.codes[rows] * len(items) + item[rows]).duplicated()
    roles["item"][0].refuse(repeated, TWICE)
    names, (ballot,) = drop_unused(labels.values, labels.codes[rows])
    example = np.empty(len(names), np.intp)  # a row of each ballot
    example[ballot] = np.arange(len(item))[rows]
    if "count" in roles:
        uneven = np.zeros(len(item), bool)
        uneven[rows] = count[rows] != count[example][ballot]
        roles["count"][0].refuse(uneven, "differs from the count in another row of the same ballot")
    context = read_context(roles, example, request.day_first)
    ballots = Ballots(items, names, count[example], ballot, item[rows], position[rows], context)
    lowest = np.full(len(names), np.inf)
    np.minimum.at(lowest, ballot, ballots.position)
    if "position" not in request.chosen and _may_mark_unplaced(lowest):
        advice = "Empty such cells, or choose this column as {position} if the lowest is best"
        roles["position"][0].ask((position <= 0) & skips.kept, "may mean unplaced, but would come first", advice)
    return expand(ballots, request.unranked_last, skips.notes)


def _may_mark_unplaced(lowest: Floats) -> bool:
    """Given each ballot's lowest position: those below 1 are plain only if every ballot counts from 0."""
    return bool((lowest <= 0).any() and lowest.any())


def read_wide_rankings(roles: Roles, request: Request) -> Comparisons:
    """A ballot a row, as forms export them: a column for each place, or for each item."""
    columns = roles.get("choices") or roles["ranks"]
    skips = Skips(columns[0].rows)
    check_limit("pairs", len(skips.rows) * (len(columns) - 1))
    if "choices" in roles:
        items, numbered = number_items(*(column.labels for column in columns))
        item = np.column_stack(numbered)
        position = np.where(item < 0, np.nan, np.arange(len(columns)))
        entries = item + (len(items) + 1) * np.arange(len(item))[:, None]
        repeated = pd.Index(entries.ravel()).duplicated().reshape(item.shape) & (item >= 0)
        for column, twice in zip(columns, repeated.T, strict=True):
            column.refuse(twice, TWICE)
    else:
        items, position = [column.name for column in columns], np.column_stack([*map(read_numbers, columns)])
        item = np.broadcast_to(np.arange(len(items)), position.shape)
        if _may_mark_unplaced(np.nanmin(position, axis=1, initial=np.inf)):
            for column, positions in zip(columns, position.T, strict=True):
                column.refuse(positions <= 0, "may mean unplaced, but would come first; leave such cells empty")
    skips.add(np.isfinite(position).sum(axis=1) == 0, "with no position")
    count = read_copies(roles, skips)
    rows = skips.selection()

    item, position = item[rows], position[rows]
    ranked = ~np.isnan(position)
    names = [f"row {row}" for row in np.asarray(skips.rows)[rows].tolist()]
    context = read_context(roles, rows, request.day_first)
    ballots = Ballots(items, names, count[rows], ranked.nonzero()[0], item[ranked], position[ranked], context)
    return expand(ballots, request.unranked_last, skips.notes)


def expand(ballots: Ballots, unranked_last: bool, notes: Sequence[str] = ()) -> Comparisons:
    """Each ranked item against every item below it or level with it. Unranked items never meet."""
    n = len(ballots.items)
    ranked = np.bincount(ballots.ballot, minlength=len(ballots.names))
    pairs = ranked * (ranked - 1) // 2 + unranked_last * ranked * (n - ranked)
    check_limit("pairs", pairs.sum())
    if not pairs.any():
        raise nothing_to_compare(notes)
    full = _with_unranked(ballots) if unranked_last else ballots
    order = np.lexsort((full.position, full.ballot))
    ballot, item, position = full.ballot[order], full.item[order], full.position[order]

    entry = np.arange(len(ballot))
    below = np.where(np.isinf(position), 0, np.cumsum(np.bincount(ballot))[ballot] - entry - 1)
    upper = np.repeat(entry, below)
    lower = np.arange(len(upper)) + np.repeat(entry + 1 - (np.cumsum(below) - below), below)
    cast = ballot[upper]
    copies = ballots.copies[cast]
    losses = copies * (position[upper] == position[lower]) / 2
    items, (first, second) = drop_unused(ballots.items, item[upper], item[lower])
    context = {key: value[cast] if isinstance(value, np.ndarray) else value for key, value in ballots.context.items()}
    if "voter" in context:
        context["voters"], (context["voter"],) = drop_unused(context["voters"], context["voter"])

    summary = f"{amount(ballots.copies.sum(), 'ballot')} on {amount(len(items), 'item')}"
    summary += f", giving {amount(copies.sum(), 'comparison')}"
    if losses.any():
        summary += f", {amount(2 * losses.sum(), 'tie')}"
    if (ranked < n).any():
        summary += f", with the items that a ballot omits {'last' if unranked_last else 'not compared'}"
    if lone := ballots.copies[pairs == 0].sum():
        notes = [*notes, f"No comparison comes from {amount(lone, 'ballot')} with a single item."]
    return Comparisons.from_rows(
        items,
        first,
        second,
        copies - losses,
        losses,
        ties=2 * losses,
        ballot=cast,
        copies=ballots.copies,
        notes=[summary, *notes, *ballots.notes, *note_on_items(ballots.items, items)],
        **context,
    )


def _with_unranked(ballots: Ballots) -> Ballots:
    position = np.full((len(ballots.names), len(ballots.items)), np.inf)
    position[ballots.ballot, ballots.item] = ballots.position
    ballot, item = np.indices(position.shape).reshape(2, -1)
    return replace(ballots, ballot=ballot, item=item, position=position.ravel())
