"""Delimited text: finding the delimiter and the header, then reading only the columns that are used."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from robust_core._common.errors import InputError
from robust_core._common.progress import report
from robust_core.comparisons import Mask
from robust_core.reading.limits import check_table_size
from robust_core.reading.roles import is_header
from robust_core.reading.table import Column, Table, name_columns, to_text

_SAMPLE_ROWS = 50
_SAMPLE_BYTES = 1_000_000
_CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: list[str]
    header_row: int
    start: int  # the byte at which the header begins
    widest: int
    fit: tuple[bool, int, int]  # whether the header is known; how many rows agree on a width; that width


def delimited_table(
    content: bytes, chosen: Mapping[str, list[str]], delimiters: str = ",;\t|", decimal_point: bool = True
) -> Table:
    """`content` is UTF-8. Only commas between the cells settle that the decimal mark is a point."""
    lines = content[:_SAMPLE_BYTES].splitlines(keepends=True)
    layout = max((_find_layout(lines, delimiter, chosen) for delimiter in delimiters), key=lambda x: x.fit)
    breaks = max(content.count(b"\n"), content.count(b"\r"))
    check_table_size(breaks - layout.header_row, layout.widest)
    header = name_columns(layout.header)

    def read(positions: Sequence[int], limit: int | None) -> list[Column]:
        if not positions:
            return []
        chunks = list(_read_chunks(content, layout, positions, limit))
        rows = np.concatenate([chunk.index for chunk in chunks])
        cells = (pd.Series(union_categoricals([chunk[at] for chunk in chunks])) for at in positions)
        return [
            Column(header[at], column, rows, decimal_point and layout.delimiter == ",")
            for at, column in zip(positions, cells, strict=True)
        ]

    if len(header) < 2:
        raise InputError("The text is not a table. Separate its columns with commas, semicolons or tabs.")
    titled = content[: layout.start].strip(b" ,;\t\r\n")
    notes = (f"The header is row {layout.header_row}; the text above it was skipped.",) if titled else ()
    return Table(header, read, guessed_header=True, notes=notes)


def _find_layout(lines: list[bytes], delimiter: str, chosen: Mapping[str, list[str]]) -> Layout:
    text = (line.decode(errors="ignore") for line in lines)  # the sample may end within a character
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    rows, starts = [], [0]
    try:
        for row in islice(reader, _SAMPLE_ROWS):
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
    # Failing that, the header is the first row that is as full as most. Titles are shorter.
    usual = min(Counter(size for size in filled if size > 1).most_common(1), default=(1, 0))[0]
    at = known if known is not None else next((at for at, size in enumerate(filled) if size >= usual), 0)
    start = sum(map(len, lines[: starts[at]]))
    fit = known is not None, agreeing, width
    return Layout(delimiter, rows[at], at + 1, start, max(map(len, rows)), fit)


def _read_chunks(content: bytes, layout: Layout, positions: Sequence[int], limit: int | None) -> Iterator[pd.DataFrame]:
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
            chunksize=max(_CHUNK_CELLS // width, 1000),
        ) as chunks:
            for chunk in chunks:
                chunk.index += layout.header_row
                if limit is None:
                    _refuse_long_rows(chunk, layout)
                    report("Reading", stream.tell() / len(content))
                used = pd.DataFrame({at: _categorical(chunk[at]) for at in positions}, chunk.index)
                yield used[_holds_data(used, chunk, layout.header)]
    except pd.errors.ParserError as error:
        if long_row := re.search(r"fields in line (\d+)", str(error)):
            raise _long_row(int(long_row[1]) + layout.header_row - 1, layout) from None
        if open_quote := re.search(r"string starting at row (\d+)", str(error)):
            row = int(open_quote[1]) + layout.header_row
            raise InputError(f"Row {row} opens a quotation mark that is never closed.") from None
        raise InputError("The file is not a well-formed table.") from None


def _categorical(cells: pd.Series) -> pd.Categorical:
    codes, texts = pd.factorize(cells.to_numpy())
    return pd.Categorical.from_codes(codes, pd.Index(texts, dtype=object))


def _holds_data(used: pd.DataFrame, chunk: pd.DataFrame, header: list[str]) -> Mask:
    """False for empty rows and for the header, which recurs where files were joined."""
    is_empty, is_heading = np.ones(len(chunk), bool), np.ones(len(chunk), bool)
    for at in used.columns.tolist():
        if is_empty.any() or is_heading.any():
            cells = used[at].cat
            texts = np.array([to_text(text) for text in cells.categories.tolist()], object)
            is_empty &= (texts == "")[cells.codes]
            is_heading &= (texts == header[int(at)])[cells.codes]
    if is_empty.any():
        is_empty[is_empty] = (chunk[is_empty].drop(columns=used.columns).to_numpy() == b"").all(axis=1)
    return ~(is_empty | is_heading)


def _refuse_long_rows(chunk: pd.DataFrame, layout: Layout) -> None:
    for at in chunk.columns[len(layout.header) :]:
        extra = chunk[at].to_numpy() != b""
        if extra.any():
            raise _long_row(chunk.index[extra][0], layout)


def _long_row(row: int, layout: Layout) -> InputError:
    return InputError(
        f"Row {row} has more cells than the header, which has {len(layout.header)}. "
        f"Put quotation marks around any value that contains {layout.delimiter!r}."
    )
