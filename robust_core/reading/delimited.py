"""Delimited text: finding the delimiter and the header, then reading only the columns that are used."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from robust_core._common.errors import InputError
from robust_core._common.progress import report
from robust_core._common.wording import Note
from robust_core.comparisons import Mask
from robust_core.reading.limits import check_limit, check_line_lengths, check_table_size, long_stretches
from robust_core.reading.roles import is_header
from robust_core.reading.table import Column, Table, name_columns, to_text

_SAMPLE_ROWS = 50
_SAMPLE_BYTES = 1_000_000
_CHUNK_CELLS = 2_000_000
_CHUNK_BYTES = 50_000_000
_TABULAR = 0.6  # the share of rows with several cells, below which a text of unknown header is prose
_SPACES = " \t\u00a0\u202f\ufeff\u200b"


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: list[str]
    header_row: int
    start: int  # the byte at which the header begins
    widest: int
    fit: tuple[bool, int, int]  # whether the header is known; how many rows agree on a width; that width
    tabular: bool = False  # whether it has a matrix's empty corner, or several cells in most rows


def delimited_table(
    content: bytes, chosen: Mapping[str, list[str]], delimiters: str = ",;\t|", decimal_point: bool = True
) -> Table:
    """`content` is UTF-8. Only commas between the cells settle that the decimal mark is a point."""
    check_line_lengths(content)
    lines = content[:_SAMPLE_BYTES].splitlines(keepends=True)
    layout = max((_find_layout(lines, delimiter, chosen) for delimiter in delimiters), key=lambda x: x.fit)
    breaks = max(content.count(b"\n"), content.count(b"\r"))
    check_table_size(breaks - layout.header_row, layout.widest)
    header = name_columns(layout.header)
    if len(header) < 2 or not (layout.fit[0] or layout.tabular) or header[0].startswith(('{"', "[{")):
        raise not_a_table("The text is not a table")
    if _has_endless_cell(content, layout.delimiter):
        raise _find_fault(content, layout)
    batch = max(min(_CHUNK_CELLS // (layout.widest + 1), _CHUNK_BYTES * breaks // len(content)), 1000)
    # Joined files repeat their header. But a row of two unknown names that recurs may be a vote.
    heading = header if len(header) > 2 or is_header(header, {}) else []

    def read(positions: Sequence[int], limit: int | None) -> list[Column]:
        chunks = [*_read_chunks(content, layout, positions, limit, batch, heading)]
        rows = np.concatenate([chunk.index for chunk in chunks])
        cells = (_chain([chunk[at] for chunk in chunks]) for at in positions)
        return [
            Column(header[at], column, rows, decimal_point and layout.delimiter == ",")
            for at, column in zip(positions, cells, strict=True)
        ]

    title = Note(f"The header is row {layout.header_row}; the text above it was skipped.", "title")
    return Table(
        header, read, guessed_header=True, notes=(title,) if content[: layout.start].strip(b" ,;\t\r\n") else ()
    )


def not_a_table(cause: str) -> InputError:
    formats = "CSV and TSV (commas, semicolons, tabs or |), xlsx, Parquet, JSON, JSON Lines and PrefLib"
    return InputError(f"{cause}. The formats that are read are {formats}.", "format")


def _find_layout(lines: list[bytes], delimiter: str, chosen: Mapping[str, list[str]]) -> Layout:
    text = (line.decode(errors="ignore") for line in lines)  # the sample may end within a character
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    rows, starts = [], [0]
    try:
        for row in islice(reader, _SAMPLE_ROWS):
            check_limit("columns", len(row))
            rows.append([to_text(cell) for cell in row])
            starts.append(reader.line_num)
    except csv.Error:  # a cell too long for the csv module; the rows above it are sample enough
        pass
    if not rows:
        return Layout(delimiter, [], 1, 0, 0, (False, 0, 0))
    filled = [max((at + 1 for at, cell in enumerate(row) if cell), default=0) for row in rows]
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(row))
    agreeing, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    known = next((at for at, row in enumerate(rows) if filled[at] > 1 and is_header(row, chosen)), None)
    if known and is_header(next(iter(rows[known + 1 :]), []), chosen) and rows[known + 1] != rows[known]:
        known = None  # values such as 1st and 2nd
    # Failing that, the header is the first row that is as full as most. Titles are shorter.
    usual = min(Counter(size for size in filled if size > 1).most_common(1), default=(1, 0))[0]
    at = known if known is not None else next((at for at, size in enumerate(filled) if size >= usual), 0)
    start = sum(map(len, lines[: starts[at]]))
    tabular = not any(rows[at][:1]) or sum(len(row) > 1 for row in rows[at:]) >= _TABULAR * sum(map(any, rows[at:]))
    fit = known is not None, agreeing, width
    return Layout(delimiter, rows[at], at + 1, start, max(map(len, rows)), fit, tabular)


def _read_chunks(
    content: bytes, layout: Layout, positions: Sequence[int], limit: int | None, batch: int, heading: list[str]
) -> Iterator[pd.DataFrame]:
    stream = io.BytesIO(content)
    stream.seek(layout.start)
    width = layout.widest + 1  # a spare column catches rows with too many cells
    # One byte of an unused cell tells whether it is empty. Asked for categories, pandas would make 007 a 7.
    types = dict.fromkeys(range(width), "S1") | dict.fromkeys(positions, "object")
    try:
        with pd.read_csv(
            stream,
            sep=layout.delimiter,
            names=range(width),
            dtype=types,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            nrows=None if limit is None else limit + 1,
            chunksize=batch,
        ) as chunks:
            for chunk in chunks:
                chunk.index += layout.header_row
                if limit is None:
                    _refuse_long_rows(chunk, layout)
                    report("Reading", stream.tell() / len(content))
                used = pd.DataFrame({at: _compact(chunk[at]) for at in positions}, chunk.index)
                yield used[_holds_data(used, chunk, heading) & (chunk.index > layout.header_row)]
    except pd.errors.ParserError:
        raise _find_fault(content, layout) from None


def _has_endless_cell(content: bytes, delimiter: str) -> bool:
    """Whether a quotation opens and runs on, so that pandas would hold much of the file as one cell."""
    starts = long_stretches(content, b'"') if b'"' in content else ()
    quotes = {content.rfind(b'"', 0, start) for start in starts} - {-1}
    return any(chr(content[at - 1]) in f"{delimiter}\n" and not content.count(b'"', 0, at) % 2 for at in quotes)


def _find_fault(content: bytes, layout: Layout) -> InputError:
    """Why pandas gave up, which it says only in words: a long row, or else a cell that never ends."""
    stream = io.BytesIO(content)
    stream.seek(layout.start)
    row, text = layout.header_row - 1, io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        for cells in csv.reader(text, delimiter=layout.delimiter, skipinitialspace=True):
            row += 1
            if len(cells) > layout.widest + 1:
                return _long_row(row, layout)
    except csv.Error:
        row += 1
    message = f"Row {row} opens a quotation mark that is never closed, or holds too long a cell."
    return InputError(message, "format", row=row)


def _compact(cells: pd.Series) -> pd.Series:
    """Each distinct text once, unless most are distinct, as times and ids are."""
    if len(cells) > 1000 and cells.iloc[:: len(cells) // 1000].nunique() > 900:  # neighbours often share a time
        return cells.astype("str")
    codes, texts = pd.factorize(cells.to_numpy())
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(texts, dtype="str")), cells.index)


def _chain(parts: list[pd.Series]) -> pd.Series:
    if all(part.dtype == "category" for part in parts):
        return pd.Series(union_categoricals(parts))
    return pd.concat([part.astype("str") for part in parts], ignore_index=True)


def _holds_data(used: pd.DataFrame, chunk: pd.DataFrame, heading: list[str]) -> Mask:
    """False for empty rows and for the header, wherever it recurs."""
    is_empty, is_heading = np.ones(len(chunk), bool), np.full(len(chunk), bool(heading))
    for at in map(int, used.columns):
        if is_empty.any() or is_heading.any():
            cells = used[at]
            coded = cells.dtype == "category"
            texts = (cells.cat.categories if coded else cells).str.strip(_SPACES)
            places = cells.cat.codes if coded else slice(None)
            is_empty &= np.asarray(texts == "")[places]
            is_heading &= np.asarray(texts == "".join(heading[at : at + 1]))[places]
    if is_empty.any():
        is_empty[is_empty] = (chunk[is_empty].drop(columns=used.columns).to_numpy() == b"").all(axis=1)
    return ~(is_empty | is_heading)


def _refuse_long_rows(chunk: pd.DataFrame, layout: Layout) -> None:
    for at in chunk.columns[len(layout.header) :]:
        extra = chunk[at].to_numpy() != b""
        if extra.any():
            raise _long_row(chunk.index[extra][0], layout)


def _long_row(row: int, layout: Layout) -> InputError:
    advice = f"Put quotation marks around any value that contains {layout.delimiter!r}"
    message = f"Row {row} has more cells than the header, which has {len(layout.header)}. {advice}."
    return InputError(message, "format", row=int(row))
