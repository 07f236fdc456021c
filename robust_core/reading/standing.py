"""Which rows count. Some are marked invalid, some were never played, and some repeat another."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from robust_core._common.wording import Note
from robust_core.comparisons import Floats, Ints, Mask
from robust_core.reading.headers import fold
from robust_core.reading.outcomes import FLAGS, NOT_PLAYED, UNKNOWN, is_unplayed, look_up
from robust_core.reading.table import Column, Roles, join, quote
from robust_core.reading.tally import Skips

_GOOD, _BAD = "valid ok good approved accepted included keep", "invalid bad rejected excluded spam deleted expired"
_VERDICTS = dict.fromkeys(_GOOD.split(), 1.0) | dict.fromkeys(_BAD.split(), 0.0)
_BYE = re.compile(r"(half|full|zero)?(point)?bye(week)?\d*|noopponent|spielfrei|freilos")
_NO_NAME = re.compile(r"(?i)[-–—?]+|n/a|tb[ad]")
_TOTAL = re.compile(
    r"(?i)((grand|sub|column)\W?)?(totals?|sum|averages?|avg|mean|median|count|overall|(number|no\.) of|games played)"
    r"(\W+(of|games?|match(es)?|votes?|ballots?|responses?|wins|played|ranks?|ranking|scores?|points|position))*\W*"
)
_FIGURE = re.compile(r"[\d\s.,%]*")
_MOSTLY = 0.9  # a file that lists matches from both sides may miss a few


def without_marked_rows(roles: Roles, captions: list[Column]) -> tuple[Roles, list[str]]:
    """The columns less the rows that the file itself rules out, and notes on those."""
    skips = Skips(next(iter(roles.values()))[0].rows)
    named = ("item_a", "item_b") if "item_a" in roles else ("winner", "loser", "item")
    sides = [roles[role] for role in named if role in roles]
    names = [column for side in (*sides, roles.get("choices", [])) for column in side]
    if "item" not in roles:  # where a lone name a row could not show whether Total is one
        skips.add(_find_totals(names, captions, len(skips.rows)), "of totals", "totals")
    for side in (side[0] for side in sides if len(side) == 1):  # a dash may well be a part of a name
        skips.add(side.labels.where(lambda name: bool(_NO_NAME.fullmatch(name))), "with no real name", "no_name")
    advice = "Choose this column as {valid} or {invalid} if it holds yes and no, or turn it off"
    flags = FLAGS | {"x": 1.0}
    for role, words in ("valid", flags), ("invalid", {word: 1 - flag for word, flag in flags.items()} | {"": 1.0}):
        for column in roles.get(role, ()):
            counts = look_up(column, words | _VERDICTS)[column.labels.codes]
            if (unclear := np.isnan(counts) | (counts == UNKNOWN)).all():
                column.refuse(unclear, "is not yes or no")
            for side in roles.get("loser", roles.get("item_b", ())):  # a row of units goes anyway
                unclear &= ~side.labels.blank()
            column.ask(unclear & skips.kept, "does not say whether the row counts", advice)
            skips.add(counts == 0, f"ruled out by {quote(column.name)}", role)
    for column in roles.get("remark", ()):
        flagged = look_up(column, FLAGS)[column.labels.codes]
        if np.isin(flagged, (0, 1)).all():
            column.ask(flagged != flagged[:1], "may say whether the row counts", advice)
        void = column.labels.where(lambda value: is_unplayed(value) or _VERDICTS.get(value.casefold()) == 0)
        skips.add(void, f"ruled out by {quote(column.name)}", "remark")
        if (hinted := column.labels.where(lambda value: bool(NOT_PLAYED.search(value))) & skips.kept).any():
            text = f"{column.describe(hinted)} is not taken to rule out its row; nor is any remark like it."
            skips.notes.append(Note(text, "remark", count=int(hinted.sum()), **column.locate(hinted)))
    if skips.kept.all():
        return roles, skips.notes
    kept = skips.selection()
    return {role: [column.take(kept) for column in columns] for role, columns in roles.items()}, skips.notes


def _find_totals(names: list[Column], captions: list[Column], size: int) -> Mask:
    """Rows with a word such as Total, and only figures for names. Where it meets a name, the word is one too."""
    captions = [each for each in captions if any(_TOTAL.fullmatch(str(cell).strip()) for cell in each.cells.tail(20))]
    columns = [*names, *(replace(column, cells=column.cells.astype("str")) for column in captions)]
    found = [{*filter(_TOTAL.fullmatch, column.labels.values)} for column in columns]
    totals = np.zeros(size, bool)
    for column, words in zip(columns, found, strict=True):
        for word in (word for word in words if sum(word in others for others in found[: len(names)]) < 2):
            rows = column.labels.codes == column.labels.values.index(word)
            beside = (other.take(rows).labels.values for other in names if other is not column)
            lone = rows.sum() == 1 or any(column is name for name in names)  # a caption that recurs is a topic
            if lone and all(_FIGURE.fullmatch(value) for values in beside for value in values):
                totals |= rows
    return totals


def skip_byes(
    roles: Roles, items: Sequence[str], ends: tuple[Ints, Ints], share: Floats, skips: Skips, chosen: Collection[str]
) -> None:
    """A bye is no opponent. But Bye is also a surname and a word, and may be so if it wins."""
    sides = ("item_a", "item_b") if "item_a" in roles else ("winner", "loser")
    for at in (at for at, name in enumerate(items) if _BYE.fullmatch(fold(name))):
        wins = [(end == at) & won & skips.kept for end, won in zip(ends, (share > 0.5, share < 0.5), strict=True)]
        if items[at] not in ("Bye", "bye") or not np.any(wins):
            skips.add((ends[0] == at) | (ends[1] == at), "with a bye", "bye")
        elif sides[0] not in chosen:
            advice = f"Write BYE for a bye, or choose the columns {{{sides[0]}}} and {{{sides[1]}}} if it is a name"
            for role, won in zip(sides, wins, strict=True):
                roles[role][0].ask(won, "may be a bye, yet it wins", advice)


def skip_second_listings(roles: Roles, first: Ints, second: Ints, share: Floats, skips: Skips, chosen: bool) -> bool:
    """Whether matches were listed from both sides: under one id, the other way round, with the same result."""
    sided = "item_a" in roles
    dated = (
        sided and "time" in roles and np.array_equal(np.bincount(first[skips.kept]), np.bincount(second[skips.kept]))
    )
    if not ("match" in roles or dated) or (column := roles.get("match", roles.get("time", []))[0]).cells.is_unique:
        return False
    rows = np.flatnonzero(skips.kept & ~column.labels.blank())
    labels = join([column, *roles.get("voter", ())])
    keys = np.array([labels.codes, np.minimum(first, second), np.maximum(first, second)])[:, rows]
    order = np.lexsort(keys)
    repeats = (keys[:, order[1:]] == keys[:, order[:-1]]).all(axis=0)
    earlier, later = rows[order[:-1]], rows[order[1:]]
    twins = repeats & ((first[earlier] != first[later]) == sided)
    twins &= np.isclose(share[earlier], 1 - share[later] if sided else share[later])
    twins[1:] &= ~repeats[:-1]  # a third row is another game
    again = np.zeros(len(first), bool)
    again[later[twins]] = True
    if "match" in roles and twins.any() and (chosen or (sided and twins.sum() == repeats.sum())):
        skips.add(again, "listing a match for the second time", "repeat")
        return True
    if twins.sum() > max(1, _MOSTLY * len(rows) / 2):
        advice = "Choose this column as {match} to count such matches once, or turn it off to count every row"
        column.ask(again, "seems to list a match for the second time, as most are", advice)
    return False
