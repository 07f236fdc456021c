"""From a table to Comparisons: every likely reading of its header is tried, and they must agree."""

import re
from dataclasses import replace
from itertools import accumulate, groupby, islice
from operator import attrgetter
from typing import Any

import numpy as np

from robust_core._common.errors import InputError
from robust_core._common.progress import report
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons
from robust_core.reading.doubts import ask_about_namesakes, ask_about_score_order, doubt_header
from robust_core.reading.headers import DOUBTFUL, header_key
from robust_core.reading.matrix import find_row_names, read_matrix
from robust_core.reading.outcomes import holds_scores
from robust_core.reading.pairs import read_pairs
from robust_core.reading.questions import ColumnsNeeded
from robust_core.reading.rankings import read_rankings, read_wide_rankings
from robust_core.reading.request import Request
from robust_core.reading.roles import Positions, Reading, ask_for_columns, find_readings, is_header, list_names, locate
from robust_core.reading.shapes import NAMING_ROLES, SHAPES
from robust_core.reading.standing import without_marked_rows
from robust_core.reading.table import Column, Table, label_together
from robust_core.reading.tally import nothing_to_compare

_MAX_READINGS = 8
_SAMPLE = 200  # rows, and columns
_READERS = {"choices": read_wide_rankings, "ranks": read_wide_rankings, "rankings": read_rankings}


def read_table(table: Table, request: Request) -> Comparisons:
    if not table.header:
        raise nothing_to_compare()
    given, width = locate(table.header, request.chosen), len(table.header)
    blocks = _number_blocks(table)
    readings = _readings_within(table.header, given, blocks)
    places = sorted({*range(min(width, _SAMPLE)), width - 1})
    sample = dict(zip(places, table.read(places, min(width + 10, _SAMPLE)), strict=True))
    if not any(given.values()) and (side := find_row_names(table.header, sample)) is not None:
        # A matrix's items may be called A, B and P; but a column of winners may hold "left" and "right".
        has_role = any((side,) in reading.positions.values() for reading in readings)
        try:
            matrix = read_matrix(table, side)
        except InputError:
            if not readings or (side == 0 and not has_role):
                raise
        else:
            if not has_role:
                return matrix
            if side == 0:
                raise ColumnsNeeded("This may be votes or a count matrix", "Empty its corner cell, or choose columns")
    if not readings and "winner" not in given:
        scored = (at for at, column in sample.items() if holds_scores(column))
        found = (each for at in scored for each in _readings_within(table.header, given | {"winner": (at,)}, blocks))
        readings = [reading for reading in found if reading.shape == "outcome"]
    if not readings:
        raise ask_for_columns(table.header, given)
    return _agreed(table, readings, given, request)


def _number_blocks(table: Table) -> list[int]:
    """For each column, how many wholly empty ones stand before it: they part tables that lie side by side."""
    bare = {at for at, name in enumerate(table.header) if re.fullmatch(r"\(column \d+\)|Unnamed: \d+", name)}
    inner = [at for at in sorted(bare) if at and at + 1 < len(table.header) and at + 1 not in bare]
    columns = zip(inner, table.read(inner, None) if inner else (), strict=True)
    gaps = {at for at, column in columns if column.labels.blank().all()}
    return [*accumulate(int(at in gaps) for at in range(len(table.header)))]


def _readings_within(header: list[str], given: Positions, blocks: list[int]) -> list[Reading]:
    """Only the tables that hold a shape's own roles offer columns unasked."""
    readings = find_readings(header, given)
    if not (readings and blocks[-1]):
        return readings
    spans = [{blocks[at] for role in SHAPES[each.shape].roles for at in each.positions[role]} for each in readings]
    fewest = min(map(len, spans))
    own = {block for span in spans if len(span) == fewest for block in span}
    return find_readings([name if block in own else "" for name, block in zip(header, blocks, strict=True)], given)


def _captions(table: Table, reading: Reading) -> list[int]:
    """Where else than in a name a row may say that it holds totals: beside a ballot's places, or for a date."""
    if places := {*reading.positions.get(reading.shape, ())}:
        return [at for at in range(len(table.header)) if at not in places][:3]
    return [*reading.positions.get("time", ())]


def _agreed(table: Table, readings: list[Reading], given: Positions, request: Request) -> Comparisons:
    """The result of the first tier with a reading whose columns can play their roles."""
    refusals: list[InputError] = []
    for _, alike in groupby(sorted(readings, key=attrgetter("tier")), attrgetter("tier")):
        tier = list(islice(alike, _MAX_READINGS + 1))
        if len(tier) > _MAX_READINGS:
            raise _ask_which(table, tier[0], tier[1])
        carried = _locate_carried(table, request)
        used = sorted({*carried.values()}.union(*([*each.used, *_captions(table, each)] for each in tier)))
        columns = dict(zip(used, table.read(used, None), strict=True))
        fit: list[tuple[Reading, Comparisons | InputError]] = []
        for reading in tier:
            try:
                fit.append((reading, _read_as(table, columns, reading, given, request)))
            except InputError as refusal:
                refusals.append(refusal)
                if refusal.kind != "empty" and not refusal.facts.get("unfit"):
                    fit.append((reading, refusal))
        for reading, result in fit[1:]:
            if not _agree(fit[0][1], result):
                raise _ask_which(table, fit[0][0], reading)
        if fit:
            if isinstance(data := fit[0][1], InputError):
                raise data
            return data
    raise refusals[0]


def _read_as(
    table: Table, columns: dict[int, Column], reading: Reading, given: Positions, request: Request
) -> Comparisons:
    """Does without an optional column whose values cannot play the role that its name suggests."""
    try:
        return _read_exactly(table, columns, reading, given, request)
    except InputError as refusal:
        if not refusal.facts.get("unfit") or (name := refusal.facts["column"]) not in table.header:
            raise
        at = table.header.index(name)
        roles = {role for role, places in reading.positions.items() if at in places}
        bad_count = roles == {"count"} and header_key(name) not in {*DOUBTFUL, "times"}
        if bad_count or not roles or not roles <= {*SHAPES[reading.shape].optional} - given.keys():
            raise
        note = Note(f"Not read as {min(roles)}. {refusal}", "unfit", role=min(roles), column=name)
    data = _read_as(table, columns, reading.without(at), given, request)
    return replace(data, notes=(*data.notes, note))


def _read_exactly(
    table: Table, columns: dict[int, Column], reading: Reading, given: Positions, request: Request
) -> Comparisons:
    roles = {role: [columns[at] for at in places] for role, places in reading.positions.items()}
    carried = {} if reading.shape in _READERS else _locate_carried(table, request)
    if carried:
        roles["carry"] = [replace(columns[at], name=name) for name, at in carried.items()]
    report("Counting")
    label_together([column for role in roles.keys() - {"time", "match"} for column in roles[role]])
    standing, notes = without_marked_rows(roles, [columns[at] for at in _captions(table, reading)])
    for role in NAMING_ROLES & standing.keys():
        for column in standing[role]:
            column.refuse_errors()
    ask_about_score_order(standing, reading.positions, given)
    ask_about_namesakes(table, standing, given)
    data = _READERS.get(reading.shape, read_pairs)(standing, request)
    if table.guessed_header and not is_header(table.header, {}):
        notes += doubt_header(roles, data)

    repeats = any(isinstance(note, Note) and note.facts.get("cause") == "repeat" for note in data.notes)
    if not repeats and "match" not in given:
        reading = replace(reading, positions={role: at for role, at in reading.positions.items() if role != "match"})
    if unused := [name for at, name in enumerate(table.header) if at not in {*reading.used, *carried.values()}]:
        notes.append(Note(f"Columns not used: {list_names(unused, 10)}.", "unused", columns=unused))
    described = dict(reading.positions)
    for field, refusal in data.rows.unread.items():
        notes.append(Note(f"The {field}s were not read. {refusal}", "unread", role=field))
        del described["neutral" if field == "side" else field]
    origin = replace(reading, positions=described).describe(table.header)
    return explained(replace(data, notes=(*data.notes, *notes)), origin, **reading.facts(table.header))


def _locate_carried(table: Table, request: Request) -> dict[str, int]:
    try:
        return {name: at for name, (at,) in locate(table.header, {name: [name] for name in request.carry}).items()}
    except ColumnsNeeded as missing:  # which no choice of roles would answer
        raise InputError(
            f"{missing.args[0]}. For home advantage, adjust for 'side'.", "carry", **missing.facts
        ) from None


def _ask_which(table: Table, one: Reading, other: Reading) -> ColumnsNeeded:
    cause = f"The columns can be read as {one.describe(table.header)}; or as {other.describe(table.header)}"
    return ColumnsNeeded(cause, "Choose between them", readings=[each.facts(table.header) for each in (one, other)])


def _agree(one: Comparisons | InputError, other: Comparisons | InputError) -> bool:
    if isinstance(one, InputError):
        return isinstance(other, InputError) and (one.kind, one.facts) == (other.kind, other.facts)
    fields = "items", "a", "b", "wins_a", "wins_b", "exact"
    return isinstance(other, Comparisons) and all(np.array_equal(getattr(one, at), getattr(other, at)) for at in fields)


def explained(data: Comparisons, origin: str, **facts: Any) -> Comparisons:
    """With its first note, a summary, completed by where the data came from."""
    return replace(data, notes=(Note(f"{data.notes[0]}; {origin}.", "understood", **facts), *data.notes[1:]))
