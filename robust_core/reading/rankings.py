"""Rankings, from a table or a PrefLib file, expanded into the pairs that they order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.reading.limits import check_limit
from robust_core.reading.numbers import read_numbers, read_required_counts
from robust_core.reading.pairs import Roles
from robust_core.reading.table import Labels, join
from robust_core.reading.tally import (
    Skips,
    amount,
    drop_unused,
    name_voters,
    note_on_items,
    nothing_to_compare,
    number_items,
)


@dataclass(frozen=True)
class Ballots:
    items: Sequence[str]
    names: Sequence[str]
    copies: Floats  # how many people cast each ballot
    # One entry for each item on each ballot.
    ballot: Ints
    item: Ints
    position: Floats
    voters: Labels | None = None  # who cast each ballot, where one voter may cast several


def read_rankings(roles: Roles, unranked_last: bool) -> Comparisons:
    # Two voters may each have a ballot numbered 1.
    labels = join(roles.get("voter", []) + roles["ballot"])
    items, (item,) = number_items(join(roles["item"]))
    position = read_numbers(roles["position"][0])
    skips = Skips(roles["item"][0].rows)
    skips.add((item < 0) | join(roles["ballot"]).blank(), "with an empty name")
    skips.add(np.isnan(position), "with no position")
    count = np.ones(len(item))
    if "count" in roles:
        count = read_required_counts(roles["count"][0], skips.kept)
        skips.add(count == 0, "with a count of zero")
    rows = skips.selection()

    repeated = np.zeros(len(item), bool)
    repeated[rows] = pd.Index(labels.codes[rows] * len(items) + item[rows]).duplicated()
    roles["item"][0].refuse(repeated, "is on the same ballot twice")
    names, (ballot,) = drop_unused(labels.values, labels.codes[rows])
    example = np.empty(len(names), np.intp)  # a row of each ballot
    example[ballot] = np.arange(len(item))[rows]
    if "count" in roles:
        uneven = np.zeros(len(item), bool)
        uneven[rows] = count[rows] != count[example][ballot]
        roles["count"][0].refuse(uneven, "differs from the count in another row of the same ballot")
    voters = join(roles["voter"]) if "voter" in roles else None
    voters = voters and Labels(voters.codes[example], voters.values)
    ballots = Ballots(items, names, count[example], ballot, item[rows], position[rows], voters)
    return expand(ballots, unranked_last, skips.notes)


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
    if ballots.voters:
        voters, voter = name_voters(ballots.voters, cast)
    else:
        voters, (voter,) = drop_unused(ballots.names, cast)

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
        voters=voters,
        voter=voter,
        copies=None if ballots.voters else ballots.copies[pairs > 0],
        notes=[summary, *notes, *note_on_items(ballots.items, items)],
    )


def _with_unranked(ballots: Ballots) -> Ballots:
    position = np.full((len(ballots.names), len(ballots.items)), np.inf)
    position[ballots.ballot, ballots.item] = ballots.position
    ballot, item = np.indices(position.shape).reshape(2, -1)
    return replace(ballots, ballot=ballot, item=item, position=position.ravel())
