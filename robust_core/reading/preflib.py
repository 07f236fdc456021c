"""PrefLib's ordinal formats: .soc, .soi, .toc and .toi."""

import io
import re
from array import array
from collections.abc import Iterator

import numpy as np

from robust_core._common.errors import InputError
from robust_core._common.progress import report
from robust_core.reading.ballots import Ballots
from robust_core.reading.limits import check_limit, check_line_lengths
from robust_core.reading.table import quote, to_text

_FIELD = re.compile(r"#\s*([A-Z]++(?: [A-Z]++)*+) *+(\d*+) *+:(.*)", re.IGNORECASE)
_PLACE = r"\s*+(?:\d++|\{\s*+\d++(?:\s*+,\s*+\d++)*+\s*+\})\s*+"
_ORDER = re.compile(rf"(\d{{1,15}})\s*:({_PLACE}(?:,{_PLACE})*+),?")
# Before 2022: the number of alternatives, a line for each, a line of totals, then "count,order".
_OLDER = re.compile(rb"(\d{1,6})[ ,]*\r?\n\s*[01],")


def is_preflib(content: bytes) -> bool:
    return bool(re.search(rb"(?i)#\s*ALTERNATIVE NAME \d", content[:65_536]) or _is_older(content))


def _is_older(content: bytes) -> bool:
    size = _OLDER.match(content)
    return bool(size and re.match(rb".*\n(?: *\d++,.*+\n){%d}\d++,\s*\d++,\s*\d++[\s,]" % int(size[1]), content))


def _in_todays_form(lines: Iterator[str]) -> Iterator[str]:
    size = int(next(lines).rstrip(", "))
    yield ""
    for at, line in enumerate(lines):
        number, _, rest = line.rstrip(", ").partition(",")
        if at < size:
            yield f"# ALTERNATIVE NAME {number}: {rest.strip().strip(chr(34))}"
        else:
            yield f"# NUMBER VOTERS: {rest.partition(',')[0]}" if at == size else line and f"{number}: {rest}"


def read_preflib(content: bytes) -> Ballots:
    check_line_lengths(content)
    fields: dict[str, str] = {}
    alternatives: dict[str, str] = {}
    place: dict[str, int] = {}
    copies: list[int] = []
    ballot, item, position = array("q"), array("q"), array("d")
    pairs = 0
    stream = io.BytesIO(content)
    lines = map(to_text, io.TextIOWrapper(stream, "utf-8"))
    for number, line in enumerate(_in_todays_form(lines) if _is_older(content) else lines, start=1):
        if number % 50_000 == 0:
            report("Reading", stream.tell() / len(content))
        if field := _FIELD.fullmatch(line):
            fields[field[1].upper()] = field[3].strip()
            if field[1].upper() == "ALTERNATIVE NAME":
                alternatives[field[2]] = field[3].strip() or field[2]
                place.setdefault(field[2], len(place))
                check_limit("items", len(place))
        elif line and not line.startswith("#"):
            count, order = _read_order(line, number, place)
            pairs += len(order) * (len(order) - 1) // 2
            check_limit("pairs", pairs)
            if count:
                ballot.extend([len(copies)] * len(order))
                item.extend(at for at, _ in order)
                position.extend(level for _, level in order)
                copies.append(count)
    _check_header(fields, list(alternatives.values()), sum(copies))
    entries = np.array(ballot, np.intp), np.array(item, np.intp), np.array(position)
    return Ballots(list(alternatives.values()), np.array(copies, float), *entries)


def _read_order(line: str, number: int, place: dict[str, int]) -> tuple[int, list[tuple[int, int]]]:
    """How many cast this ballot, and each item on it with its position."""
    parts = _ORDER.fullmatch(line)
    if not parts:
        raise InputError(
            f"Line {number}: {quote(line)} is not a PrefLib order such as '3: 1,{{2,4}},3'.", "format", row=number
        )
    order = []
    for position, level in enumerate(re.findall(r"\d+|\{[^}]*", parts[2])):
        for key in re.findall(r"\d+", level) if level[0] == "{" else [level]:
            if key not in place:
                raise InputError(
                    f"Line {number}: alternative {quote(key)} has no name in the header.", "format", row=number
                )
            order.append((place[key], position))
    return int(parts[1]), order


def _check_header(fields: dict[str, str], items: list[str], voters: int) -> None:
    kind, stated = fields.get("DATA TYPE", "").lower(), fields.get("NUMBER VOTERS", "")
    if kind not in ("", "soc", "soi", "toc", "toi"):
        raise InputError(f"PrefLib's {quote(kind)} data is not rankings. Use soc, soi, toc or toi.", "format")
    if len({*items}) < len(items):
        raise InputError("Two alternatives have the same name. Give each its own.", "format")
    if stated.isdecimal() and stated != str(voters):
        raise InputError(
            f"NUMBER VOTERS is {quote(stated)} but the orders add up to {voters}. The file may be cut short.", "format"
        )
