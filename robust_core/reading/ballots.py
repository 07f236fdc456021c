"""Ballots, from a table or a PrefLib file, expanded into the pairs that they order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Floats, Ints, ranges
from robust_core.reading.limits import check_limit
from robust_core.reading.tally import amount, drop_unused, note_on_items, nothing_to_compare


@dataclass(frozen=True)
class Ballots:
    items: Sequence[str]
    copies: Floats  # how many people cast each ballot
    # One entry for each item on each ballot.
    ballot: Ints
    item: Ints
    position: Floats
    context: Mapping[str, Any] = field(default_factory=dict)  # from `read_context`, with a row for each ballot
    notes: tuple[str, ...] = ()


def expand(ballots: Ballots, unranked_last: bool, notes: Sequence[str] = ()) -> Comparisons:
    """Each ranked item against every item below it or level with it. Unranked items never meet."""
    n, notes = len(ballots.items), [*notes, *ballots.notes]
    ballots, repeats = _at_highest_places(ballots)
    if repeats:
        text = (
            f"Only its highest place counts where a name is on a ballot again: {amount(repeats, 'entry', 'entries')}."
        )
        notes.append(Note(text, "ranked_twice", count=repeats))
    ranked = np.bincount(ballots.ballot, minlength=len(ballots.copies))
    pairs = ranked * (ranked - 1) // 2 + unranked_last * ranked * (n - ranked)
    check_limit("pairs", total := int(pairs.sum()))
    check_limit("different pairs", min(total, n * (n - 1) / 2))
    if not pairs.any():
        raise nothing_to_compare(notes)
    full = _with_unranked(ballots) if unranked_last else ballots
    order = np.lexsort((full.position, full.ballot))
    ballot, item, position = full.ballot[order], full.item[order], full.position[order]

    entry = np.arange(len(ballot))
    below = np.where(np.isinf(position), 0, np.cumsum(np.bincount(ballot))[ballot] - entry - 1)
    upper, lower = ranges(entry + 1, below)
    cast = ballot[upper]
    copies = ballots.copies[cast]
    losses = copies * (position[upper] == position[lower]) / 2
    items, (first, second) = drop_unused(ballots.items, item[upper], item[lower])
    context: dict[str, Any] = {
        key: value[cast] if isinstance(value, np.ndarray) else value for key, value in ballots.context.items()
    }
    if "voter" in context:
        context["voters"], (context["voter"],) = drop_unused(context["voters"], context["voter"])

    summary = f"{amount(ballots.copies.sum(), 'ballot')} on {amount(len(items), 'item')}"
    if "voter" in context:
        summary += f" by {amount(len(context['voters']), 'voter')}"
    summary += f", giving {amount(copies.sum(), 'comparison')}"
    if losses.any():
        summary += f", {amount(2 * losses.sum(), 'tie')}"
    if (ranked < n).any():
        summary += f", with the items that a ballot omits {'last' if unranked_last else 'not compared'}"
    if lone := ballots.copies[pairs == 0].sum():
        text = f"No comparison comes from {amount(lone, 'ballot')} with a single item."
        notes.append(Note(text, "single_item", count=lone))
    return Comparisons.from_rows(
        items,
        first,
        second,
        copies - losses,
        losses,
        ties=2 * losses,
        ballot=cast,
        copies=ballots.copies,
        notes=[summary, *notes, *note_on_items(ballots.items, items)],
        **context,
    )


def _at_highest_places(ballots: Ballots) -> tuple[Ballots, int]:
    """With each item once on a ballot; and how many entries went."""
    order = np.lexsort((ballots.position, ballots.ballot))
    kept = order[~pd.Index((ballots.ballot * len(ballots.items) + ballots.item)[order]).duplicated()]
    entries = {name: getattr(ballots, name)[kept] for name in ("ballot", "item", "position")}
    return replace(ballots, **entries), len(order) - len(kept)


def _with_unranked(ballots: Ballots) -> Ballots:
    position = np.full((len(ballots.copies), len(ballots.items)), np.inf)
    position[ballots.ballot, ballots.item] = ballots.position
    ballot, item = np.indices(position.shape).reshape(2, -1)
    return replace(ballots, ballot=ballot, item=item, position=position.ravel())
