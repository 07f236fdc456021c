"""Who won a row, as the first item's share of the win: 1, 0, a half for a tie, NaN for no result."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from robust_core.comparisons import Floats, Ints, Mask
from robust_core.reading.headers import SIDES, fold, header_key, roles_spelt
from robust_core.reading.numbers import MISSING, UNPLAYED, plain_number
from robust_core.reading.questions import ColumnsNeeded
from robust_core.reading.table import Column, quote, to_text

UNKNOWN = -1.0
_TIE_WITH_REASON = re.compile(r"(tie|tied|draw|drawn)(\s*[(\[:]|_|\s+(-|by|due to)\s)")
NOT_PLAYED = re.compile(
    r"(?i)\b(walk[- ]?over|w/o$|(?<!time )forfeit(ed)?|no[- ]?show|postponed|cancell?ed|abandoned|voided|unplayed"
    r"|(not|never|to be)( yet)? (played|started)|(did not|didn.?t) play|not counted|(do(es)? not|do(es)?n.?t) count)\b"
)
# What may stand before those words without changing their sense, as in 'won by forfeit' or '0-0 (abandoned)'.
_LEAD_IN = re.compile(r"(\W|\d|(match|game|fixture|was|won|win|lost|loss|by|on|a|please|status)\b)*")
_FORFEIT_SCORE = re.compile(r"\d\W*(ff|w/o|w\.o\.?)\W*$")
# Other words after a score, such as a name or a second set, may change who won.
_SCORE_WITH_REMARK = re.compile(
    r"(\d+ ?[-–:] ?\d+)(?:(?:[(\[](?:ht|agg)?[\d\s.:–-]+[)\]]|[\s,.*()\[\]]|a\.?e\.?t|e\.?t|\d?ot|so|ft"
    r"|after|extra|time|overtime|final|replay)++|[\s,(].*(?:\b|\d)(?:pens?|penalties|pso|p|shoot-?out)\b.*)"
)
_SCORE_LINE = re.compile(r"(\d{1,3})[-:](\d{1,3})")


def _words(words: str, share: float) -> dict[str, float]:
    return dict.fromkeys(words.split(), share)


_TIES = _words("tie tied draw drawn equal same both neither tiebothbad bothbad bothgood = 1/2-1/2 ½-½", 0.5)
FLAGS = _words("1 true t yes y wahr vrai verdadero", 1) | _words("0 false f no n falsch faux falso", 0)
_WON = FLAGS | _TIES | _words("win won w", 1) | _words("loss lost lose l", 0) | _words("0.5 d", 0.5)
_SIDES = _TIES | _words("a left first modela 1-0", 1) | _words("b right second modelb 0-1", 0)
_CODED = {
    "a_won": (_WON, "is not an outcome: expected 1 or yes, 0 or no, or tie"),
    "b_won": (
        {word: 1 - share for word, share in _WON.items()},
        "is not an outcome: expected 1 or yes, 0 or no, or tie",
    ),
    "winner_position": (_SIDES | {"x": 0.5}, "is not an outcome: expected 1, 2 or tie"),
    "neutral": (FLAGS | {"neutral": 1, "home": 0}, "does not say whether the ground was neutral: expected yes or no"),
    "tied": (FLAGS | _words("tie draw x", 1), "does not say whether it was a tie: expected yes or no"),
}


def read_coded(role: str, column: Column) -> Floats:
    words, complaint = _CODED[role]
    shares = look_up(column, {**words, **_positions(column)} if role == "winner_position" else words)[
        column.labels.codes
    ]
    column.refuse(shares == UNKNOWN, complaint)
    return shares


def read_result(column: Column, chosen: Collection[str]) -> Floats:
    """The share of a row's named winner. Anything but a draw or an unplayed match tells only how they won."""
    drawn = look_up(column, _TIES | {"d": 0.5}) == 0.5
    level = look_up(column, score_lines(column)) == 0.5
    if "result" in chosen:
        drawn |= level
    elif not {"winner", "loser"} <= {*chosen}:
        column.ask(
            level[column.labels.codes],
            "is level, yet the row names a winner",
            "Choose this column as {result} if that is a draw, or just {winner} and {loser} if the winner stands",
        )
    unplayed = column.labels.where(lambda value: is_unplayed(value) or bool(NOT_PLAYED.search(value[:40])))
    return np.select([unplayed, drawn[column.labels.codes]], [np.nan, 0.5], 1)


def is_unplayed(value: str) -> bool:
    """Whether a result or a remark begins by saying so. Later words may be about anything."""
    text = value[:100].casefold().replace("_", " ")
    if (found := NOT_PLAYED.search(text)) and _LEAD_IN.fullmatch(text[: found.start()]):
        return not re.match(r" from\b|\?", text[found.end() :])
    return text.rstrip(".!") in UNPLAYED or (len(text) < 40 and bool(_FORFEIT_SCORE.search(text)))


def heed_drawn_remarks(share: Floats, column: Column, sided: bool) -> Floats:
    """A winner and a loser have no other way to show a draw. Two sides have, so there it is a contradiction."""
    drawn = column.labels.where(lambda value: _key(value) in {"tie", "tied", "draw", "drawn", "drew", "adraw", "atie"})
    drawn &= abs(share - 0.5) > 0
    column.ask(drawn & sided, "is a draw, yet the row has a winner", "Mend the row, or turn {remark} off")
    return np.where(drawn, 0.5, share)


def is_result(value: str) -> bool:
    """Whether a word is an outcome that could hardly name a column."""
    return len(value) > 1 and _key(value) in {*FLAGS, *_SIDES}


def score_lines(column: Column) -> dict[str, float]:
    """The first side's share for each value such as 2-1 or 0:3."""
    found = (_SCORE_LINE.fullmatch(_key(value)) for value in column.labels.values)
    return {line[0]: (np.sign(int(line[1]) - int(line[2])) + 1) / 2 for line in found if line}


def holds_scores(column: Column) -> bool:
    """Whether most cells are final scores, and not the time of day or a season such as 21-22."""
    values = [key for cell in column.cells if (key := _key(to_text(cell)))]
    lines = [line for line in map(_SCORE_LINE.fullmatch, values) if line]
    other = re.fullmatch("ht.*|half.*|season|round|week", header_key(column.name)) or "time" in roles_spelt(column.name)
    clock = all(re.fullmatch(r"\d\d?:[0-5]\d", line[0]) for line in lines) and not roles_spelt(column.name)
    enough = bool(lines) if "result" in roles_spelt(column.name) else 2 * len(lines) > len(values)
    return enough and not other and not clock


def _positions(column: Column) -> dict[str, float]:
    """1 and 2 are the sides, and a number between them shares the win. 0 is a tie, unless it may be a side."""
    shares = {key: 2 - float(key) for key in map(_key, column.labels.values) if re.fullmatch(r"2|1(\.\d+)?", key)}
    return shares | {"0": 0.5} if shares.keys() - {"1"} else shares


def read_winner(
    column: Column, headers: tuple[str, str], items: list[str], first: Ints, second: Ints, chosen: bool
) -> Floats:
    """A column that gives the winner's name throughout, or the winner's side throughout."""
    labels = column.labels
    words = _side_words(*headers)
    numbered = _positions(column) if (words.get("1"), words.get("2")) == (1, 0) else {}
    sides = look_up(column, _SIDES | words | numbered | score_lines(column))
    by_side = sides[labels.codes]
    if (sides != UNKNOWN).all() and {*map(_loosely, items)}.isdisjoint(map(_loosely, labels.values)):
        return by_side
    by_name = _match_names(column, items, first, second)
    judged = (first != second) & (first >= 0) & (second >= 0)
    not_name, not_side = judged & (by_name == UNKNOWN), judged & (by_side == UNKNOWN)
    if not not_name.any():
        if not chosen:
            _refuse_double_meaning(column, items, by_name, judged)
        return by_name
    if not not_side.any():
        return by_side
    if all(_key(value) in {"0", "1", "2", "x", "-1", "", *_WON} for value in labels.values):
        column.ask(
            not_side,
            "does not say which side won",
            "Choose this column as {a_won} if 1 or yes means that the first item won, as {b_won} if the second, "
            "or as {winner_position} if it is 1 or 2",
        )
    faulty = not_name & not_side
    column.refuse(faulty, f"is not a tie, a side, or the name in {' or '.join(map(quote, headers))}")
    raise ColumnsNeeded(
        f"{column.describe(min(not_name, not_side, key=np.sum))} mixes winners' names with sides",
        "Use one or the other throughout, or choose another column",
        column=column.name,
    )


def _refuse_double_meaning(column: Column, items: list[str], by_name: Floats, judged: Mask) -> None:
    """Winners that are all items' names may all be sides too, if the items are 1 and 2, or Left and Right."""
    sides = look_up(column, _SIDES | {"0": 1, "1": 1, "2": 0})
    if (sides != UNKNOWN).all():
        # Where an item is called A, the winner A is plainly that item.
        unclear = column.labels.where(lambda value: value not in items or value.lower() not in ("a", "b"))
        unclear &= judged & (abs(by_name - sides[column.labels.codes]) > 0)
        advice = "Choose this column as {winner} if it holds names, or else as {winner_position}, {a_won} or {b_won}"
        column.ask(unclear, "is both an item and a side", advice)


def _match_names(column: Column, items: list[str], first: Ints, second: Ints) -> Floats:
    labels = column.labels
    shares = look_up(column, _TIES)[labels.codes]
    for spell in _loosely, str:  # an exact match overrules one in another spelling
        place = {spell(item): at for at, item in enumerate(items)}
        item = np.array([*(place[spell(name)] for name in items), -1])
        winner = np.array([place.get(spell(value), -2) for value in labels.values])[labels.codes]
        is_first, is_second = winner == item[first], winner == item[second]
        shares = np.where(is_first != is_second, is_first, shares)
        if len(place) == len(items):
            break
    return shares


def _loosely(name: str) -> str:
    return plain_number(name).casefold()


def _side_words(*headers: str) -> dict[str, float]:
    """What the header itself calls the sides: 'home_team' gives 'home team', 'home' and 'H'."""
    tokens = [{*map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name))} for name in headers]
    markers = {side for sides in SIDES for side in sides}
    words = {}
    for share, name, own in ((1.0, headers[0], tokens[0] - tokens[1]), (0.0, headers[1], tokens[1] - tokens[0])):
        words[header_key(name)] = share
        for side in own & markers:
            words |= dict.fromkeys([side, side[0], f"{side}win", f"{side}wins", f"model{side}"], share)
    return words | {"d": 0.5} if "home" in words else words


def look_up(column: Column, words: Mapping[str, float]) -> Floats:
    """The share that each distinct value stands for."""
    known = {"": np.nan, **words}
    return np.array([known.get(_key(value), UNKNOWN) for value in column.labels.values], float)


def _key(value: str) -> str:
    """Words lose their punctuation. Numbers keep it, as -1, 1-0 and 10 differ."""
    if value.casefold() in MISSING or is_unplayed(value):
        return ""
    if _TIE_WITH_REASON.match(value.casefold()):
        return "tie"
    if line := _SCORE_WITH_REMARK.fullmatch(value[:100].casefold()):
        value = line[1]
    if any(map(str.isalpha, value := plain_number(value))):
        return fold(value)
    return value.replace(" ", "").replace("–", "-")
