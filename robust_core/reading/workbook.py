"""Excel workbooks. A sheet becomes delimited text, as its titles and empty rows are the same problem."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from robust_core._common.errors import InputError
from robust_core._common.wording import Note
from robust_core.reading.delimited import delimited_table
from robust_core.reading.limits import check_limit
from robust_core.reading.packed import BLOCK, refusing_damage
from robust_core.reading.questions import Question
from robust_core.reading.request import Request
from robust_core.reading.roles import is_header, list_names
from robust_core.reading.table import NO_VALUE, Table, quote, to_text

_GROUPED = re.compile(r"\s*[1-9]\d{0,2}[.,]\d{3}\s*")
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,18})["'][^<>]*+(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]*+>\s*+<(?:\w+:)?v>(\d{1,18})<""")
# Programs write formulas without working them out, and calamine would give such a cell as empty.
_BARE_FORMULA = re.compile(
    rb"""<(?:\w+:)?c(?![^<>]*t=["']str)[^<>]*?\sr=["']([A-Z]{1,3})(\d{1,7})["'][^<>]*+>\s*+<(?:\w+:)?f\b[^<>]*+>"""
    rb"""(?:[^<]*+</(?:\w+:)?f>)?\s*+(?:<(?:\w+:)?v\s*+/?>(?:</(?:\w+:)?v>)?)?\s*+</(?:\w+:)?c>"""
)


def workbook_table(content: bytes, request: Request) -> Table:
    """The sheet asked for, or else the one visible sheet that holds comparisons."""
    with refusing_damage("xlsx"):
        _measure(archive := ZipFile(io.BytesIO(content)))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if request.sheet is None:
            wanted = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        elif not (wanted := [name for name in names if to_text(name).lower() == to_text(request.sheet).lower()]):
            raise _ask_for_sheet(f"The workbook has no sheet {quote(str(request.sheet))}", names)
        loaded = (workbook.get_sheet_by_name(name, load_merged_cells=True) for name in wanted)
        tables = {sheet.name: table for sheet in loaded if (table := _sheet_table(sheet, archive, request.chosen))}
    known = [name for name, table in tables.items() if is_header(table.header, request.chosen)] or list(tables)
    if len(known) > 1:
        raise _ask_for_sheet("The workbook has tables on several sheets", names)
    if not known:
        empty = f"The workbook has no table on {list_names(wanted) or 'a visible sheet'}"
        raise _ask_for_sheet(empty, names) if len(wanted) < len(names) else InputError(f"{empty}.", "empty")
    note = Note(f"Read only the sheet {quote(known[0])}, of {len(names)}.", "sheet", sheet=known[0], sheets=names)
    return replace(tables[known[0]], notes=(note,) * (len(names) > 1) + tables[known[0]].notes, sheets=names)


def _ask_for_sheet(cause: str, names: tuple[str, ...]) -> InputError:
    return Question(f"{cause}. Its sheets are {list_names(names)}", "Choose one", "sheet", sheets=names)


def _sheet_table(sheet: CalamineSheet, archive: ZipFile, chosen: Mapping[str, list[str]]) -> Table | None:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for top, left in _find_bare_formulas(archive, sheet.name):
        rows += [[] for _ in range(len(rows), top + 1)]
        rows[top] += [""] * (left + 1 - len(rows[top]))
        rows[top][left] = NO_VALUE
    if not any(sum(cell != "" for cell in row) > 1 for row in rows):
        return None
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:  # such as a race's name beside its finishers
        for row in rows[top : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    typed = (cell for row in rows for cell in row if isinstance(cell, str))
    decimal_point = not any(map(_GROUPED.fullmatch, typed))  # as text, 1.200 may be twelve hundred
    text = io.StringIO()
    csv.writer(text).writerows(
        (cell.value if isinstance(cell, CellError) else to_text(cell) for cell in row) for row in rows
    )
    try:
        return delimited_table(text.getvalue().encode(), chosen, ",", decimal_point)
    except InputError as refusal:
        if refusal.kind != "format":
            raise
        return None  # a sheet of prose


def _find_bare_formulas(archive: ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    if "xl/workbook.xml" not in archive.namelist():  # xlsb
        return
    sheets, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    (entry,) = (entry for entry in sheets.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    (link,) = (value for key, value in entry.items() if key.endswith("}id"))
    (target,) = (entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    for block in _blocks(archive, target[1:] if target.startswith("/") else f"xl/{target}", b"c>"):
        for letters, row in _BARE_FORMULA.findall(block) if b"f>" in block else ():
            yield int(row) - 1, _column_number(letters) - 1


def _measure(archive: ZipFile) -> None:
    """A sheet is laid out to its farthest cell, with its own copy of a shared text in every cell."""
    names = archive.namelist()
    if not any(name.startswith("xl/") for name in names):
        raise InputError("This is a zip archive, not an xlsx workbook. Give the table that is inside it.", "format")
    size = sum(entry.file_size for entry in archive.infolist())
    check_limit("unpacked bytes", size)
    shared = (name for name in names if name.lower().endswith("sharedstrings.xml"))
    blocks = (block for name in shared for block in _blocks(archive, name, b"si>"))
    lengths = [len(text) for block in blocks for text in re.split(rb"</(?:\w+:)?si>", block)[:-1]]
    for name in filter(lambda name: "worksheets/" in name, names):
        height = width = 0
        for block in _blocks(archive, name, b"c>"):
            addresses = _FILLED_CELL.findall(block)
            height = max([height, *(int(row) for _, row in addresses)])
            width = max([width, *map(_column_number, {letters for letters, _ in addresses})])
            check_limit("worksheet cells", height * width)
            size += sum(lengths[at] for at in map(int, _SHARED_TEXT.findall(block)) if at < len(lengths))
            check_limit("unpacked bytes", size)


def _blocks(archive: ZipFile, name: str, end: bytes) -> Iterator[bytes]:
    """An entry in blocks that each stop at an `end`."""
    rest = b""
    with archive.open(name) as entry:
        while block := entry.read(BLOCK):
            whole, found, rest = (rest + block).rpartition(end)
            yield whole + found
            rest = rest[-BLOCK:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1]))
