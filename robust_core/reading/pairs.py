"""The shapes in which a row holds two items."""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from robust_core._common.errors import InputError
from robust_core.comparisons import Comparisons, Floats, Ints, Mask
from robust_core.reading.context import read_context
from robust_core.reading.numbers import read_counts, read_numbers, read_required_counts
from robust_core.reading.outcomes import heed_drawn_remarks, read_coded, read_result, read_winner
from robust_core.reading.request import Request
from robust_core.reading.standing import skip_byes, skip_second_listings
from robust_core.reading.table import Column, Roles, join, quote
from robust_core.reading.tally import Skips, amount, drop_unused, note_on_items, number_items

_EXPORTED = "item_a", "item_b", "wins_a", "wins_b"  # as `to_frame` writes pairs, in no meaningful order
_ROUNDING = 0.0051  # of a probability, to a whole percentage
_SINGLE_VOTES = {"winner", "loser", "item_a", "item_b", "a_won", "b_won", "winner_position", "tied", "result"}


def read_pairs(roles: Roles, request: Request) -> Comparisons:
    if counted := _count_distinct_rows(roles):
        with suppress(InputError):
            data = _read_rows(counted, request)
            if round(data.count.sum()) == counted["count"][0].cells.sum():
                return data
    return _read_rows(roles, request)  # only this knows the numbers of rows that are skipped or refused


def _count_distinct_rows(roles: Roles) -> Roles | None:
    """Many single votes on few items, as the far fewer distinct rows and their counts."""
    if not roles.keys() <= _SINGLE_VOTES or any(len(columns) > 1 for columns in roles.values()):
        return None
    columns = [column for (column,) in roles.values()]
    sizes = [len(column.labels.values) for column in columns]
    if math.prod(sizes) * 4 > len(columns[0].rows):
        return None
    keys = columns[0].labels.codes.copy()
    for column, size in zip(columns[1:], sizes[1:], strict=True):
        keys *= size
        keys += column.labels.codes
    times = np.bincount(keys)
    keys = np.flatnonzero(times)
    rows = range(len(keys))
    counted = {"count": [Column("count", pd.Series(times[keys]), rows)]}
    for role, column, codes in zip(roles, columns, np.unravel_index(keys, sizes), strict=True):
        cells = pd.Categorical.from_codes(codes, pd.Index(column.labels.values))
        counted[role] = [Column(column.name, pd.Series(cells), rows)]
    return counted


def _read_rows(roles: Roles, request: Request) -> Comparisons:
    sided = "item_a" in roles
    columns_a, columns_b = (roles["item_a"], roles["item_b"]) if sided else (roles["winner"], roles["loser"])
    named, (first, second) = number_items(join(columns_a), join(columns_b))
    skips = Skips(columns_a[0].rows)
    skips.add((first < 0) | (second < 0), "with an empty name", "no_name")
    skips.add(first == second, "comparing an item with itself", "same_item")

    twice = False
    if "wins_a" in roles:
        wins_first, wins_second, ties = _read_wins(roles, skips)
        skip_byes(roles, named, (first, second), (np.sign(wins_first - wins_second) + 1) / 2, skips, request.chosen)
    else:
        share = _read_share(roles, named, first, second, request.chosen)
        if "tied" in roles:
            share = np.where(read_coded("tied", roles["tied"][0]) == 1, 0.5, share)
        for column in roles.get("remark", ()):
            share = heed_drawn_remarks(share, column, sided)
        skip_byes(roles, named, (first, second), share, skips, request.chosen)
        skips.add(np.isnan(share), "with no result", "no_result")
        if request.chosen.get("match") != []:
            twice = skip_second_listings(roles, first, second, share, skips, "match" in request.chosen)
        wins_first, wins_second = share, 1 - share
        ties = np.zeros(len(share), bool) if "p" in roles else share == 0.5
        if "count" in roles:
            count = read_copies(roles, skips)
            wins_first, wins_second, ties = wins_first * count, wins_second * count, ties * count

    rows = skips.selection()
    items, first, second = named, first[rows], second[rows]
    if skips.notes:
        items, (first, second) = drop_unused(named, first, second)
    context = read_context(roles, rows, request.day_first)
    exported = all(role in roles and roles[role][0].name == role for role in _EXPORTED)
    exact = "p" in roles and "count" not in roles
    sided &= not np.all(context.get("neutral", False))
    data = Comparisons.from_rows(
        items,
        first,
        second,
        wins_first[rows],
        wins_second[rows],
        exact=exact,
        ties=ties[rows],
        sided=sided and not (exact or exported or twice or "side" in context["unread"]),
        **context,
    )
    if exact and data.n_pairs < len(first):
        _check_agreement(data, first, second, wins_first[rows])
    summary = _summarise(data, "score_a" in roles, float(ties[rows].sum()))
    return replace(data, notes=(summary, *skips.notes, *note_on_items(named, items)))


def read_copies(roles: Roles, skips: Skips) -> Floats:
    """How many times each row occurred. Rows that never did are skipped."""
    if "count" not in roles:
        return np.ones(len(skips.rows))
    count = read_required_counts(roles["count"][0], skips.kept)
    skips.add(count == 0, "with a count of zero", "zero")
    return count


def _read_share(roles: Roles, items: list[str], first: Ints, second: Ints, chosen: Collection[str]) -> Floats:
    """The first item's share of each row's win."""
    if "loser" in roles:
        share = np.ones(len(first))
        for column in roles.get("result", ()):
            share = np.minimum(share, read_result(column, chosen))
        if "winner_score" in roles:
            level = read_numbers(roles["winner_score"][0]) == read_numbers(roles["loser_score"][0])
            share = np.where(level, 0.5, share)
        return share
    if "winner" in roles:
        if len(roles["winner"]) > 1:
            raise InputError("Beside item_a and item_b, winner must be a single column.", "parameter", name="columns")
        headers = roles["item_a"][0].name, roles["item_b"][0].name
        return read_winner(roles["winner"][0], headers, items, first, second, "winner" in chosen)
    if "score_a" in roles:
        score_a, score_b = read_numbers(roles["score_a"][0]), read_numbers(roles["score_b"][0])
        return (np.sign(score_a / 2 - score_b / 2) + 1) / 2  # halved first, so that nothing overflows
    if "p" in roles:
        p = read_numbers(roles["p"][0])
        roles["p"][0].refuse((p < 0) | (p > 1), "is not a probability from 0 to 1")
        return p
    (role,) = roles.keys() & {"a_won", "b_won", "winner_position"}
    return read_coded(role, roles[role][0])


def _read_wins(roles: Roles, skips: Skips) -> tuple[Floats, Floats, Floats | Mask]:
    columns = roles["wins_a"][0], roles["wins_b"][0]
    wins_a, wins_b = map(read_counts, columns)
    ties = sum((np.nan_to_num(read_counts(column)) for column in roles.get("ties", ())), np.zeros(len(wins_a)))
    skips.add(np.isnan(wins_a) & np.isnan(wins_b) & (ties == 0), "with no result", "no_result")
    for column, wins in zip(columns, (wins_a, wins_b), strict=True):
        column.refuse(np.isnan(wins) & skips.kept, "is not a count; write 0 for no wins")
    skips.add(wins_a + wins_b + ties == 0, "with a count of zero", "zero")
    return wins_a + ties / 2, wins_b + ties / 2, ties


def _check_agreement(data: Comparisons, first: Ints, second: Ints, p: Floats) -> None:
    """A pair may be listed twice, as it is from both sides, but it has one exact probability."""
    differs = abs(np.where(first < second, p, 1 - p) - data.wins_a[data.places(first, second)]) > _ROUNDING
    if differs.any():
        at = np.argmax(differs)
        pair_named = data.items[first[at]], data.items[second[at]]
        names = " and ".join(map(quote, pair_named))
        raise InputError(
            f"{names} are listed more than once, with probabilities that disagree.", "pair", items=pair_named
        )


def _summarise(data: Comparisons, matches: bool, ties: float) -> str:
    items = amount(data.n_items, "item")
    if data.exact:
        return f"Exact probabilities for {amount(data.n_pairs, 'pair')} of {items}"
    total = amount(data.count.sum(), *(("match", "matches") if matches else ("vote", "votes")))
    voters = f" by {amount(len(data.rows.voters), 'voter')}" if data.rows.voters else ""
    return f"{total} on {items}{voters}" + (f", {amount(ties, 'tie')}" if ties else "")
