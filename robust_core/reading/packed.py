"""Compressed containers: gzip, xlsx and Parquet. Each is measured before it is unpacked."""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from robust_core.errors import InputError
from robust_core.reading.delimited import delimited_table
from robust_core.reading.limits import check_limit, check_table_size
from robust_core.reading.roles import is_header, list_names
from robust_core.reading.table import Column, Table, name_columns, quote, to_text

_BLOCK = 1 << 22
_CELL_ADDRESS = re.compile(rb"""\br=["']([A-Za-z]+)(\d{1,18})["']""")


def gunzip(content: bytes) -> bytes:
    with _refusing_damage("gzip"), gzip.open(io.BytesIO(content)) as stream:
        while stream.read(_BLOCK):  # the size that a gzip file states is only modulo 4 GiB
            check_limit("unpacked bytes", stream.tell())
        stream.seek(0)
        return stream.read()


def parquet_table(content: bytes) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with _refusing_damage("Parquet"):
        metadata = pq.read_metadata(pa.BufferReader(content))
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        check_table_size(sum(group.num_rows for group in groups), metadata.num_columns)
        check_limit("unpacked bytes", sum(group.total_byte_size for group in groups))
        schema = metadata.schema.to_arrow_schema()
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        # Nested columns can play no role. A saved index comes first, as a matrix's row names do.
        flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
        names = sorted(flat, key=lambda name: name not in index)
        file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=names)
    header = name_columns(names)

    def read(positions: Sequence[int], limit: int | None) -> list[Column]:
        with _refusing_damage("Parquet"):
            wanted = [names[at] for at in positions]
            part = (
                file.read(wanted) if limit is None else next(file.iter_batches(limit, columns=wanted), None)
            )
            part = schema.empty_table() if part is None else part
            rows = range(1, part.num_rows + 1)
            return [Column(header[at], part[names[at]].to_pandas(), rows) for at in positions]

    return Table(header, read)


def workbook_table(content: bytes, chosen: Mapping[str, list[str]]) -> Table:
    from python_calamine import CalamineWorkbook

    tables = {}
    with _refusing_damage("xlsx"):
        _measure_workbook(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            if any(sum(cell != "" for cell in row) > 1 for row in rows):
                text = io.StringIO()  # titles and empty rows are the same problem as in CSV
                csv.writer(text).writerows(map(to_text, row) for row in rows)
                tables[name] = delimited_table(text.getvalue().encode(), chosen, ",")
    known = [name for name, table in tables.items() if is_header(table.header, chosen)] or list(tables)
    if len(known) != 1:
        found = f"tables on several sheets ({list_names(known)})" if known else "no table"
        raise InputError(f"The workbook has {found}. Save the comparisons as a file with one sheet.")
    notes = (f"Read only the sheet {quote(known[0])}.",) if len(tables) > 1 else ()
    return replace(tables[known[0]], notes=notes)


def _measure_workbook(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_limit("unpacked bytes", sum(entry.file_size for entry in archive.infolist()))
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise InputError("This is a zip archive, not an xlsx workbook. Give the table that is inside it.")
        for name in filter(lambda name: "worksheets/" in name, archive.namelist()):
            height = width = 0
            with archive.open(name) as sheet:
                tail = b""
                for block in iter(partial(sheet.read, _BLOCK), b""):
                    addresses = _CELL_ADDRESS.findall(tail + block)
                    height = max([height, *(int(row) for _, row in addresses)])
                    width = max([width, *map(_column_number, {letters for letters, _ in addresses})])
                    check_limit("worksheet cells", height * width)
                    tail = block[-40:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the libraries raise a dozen unrelated types for a damaged file
        raise InputError(f"The {kind} file is damaged or cut short, and cannot be read.") from error
