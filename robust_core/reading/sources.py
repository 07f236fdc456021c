"""From a path or a file object to a table. The content decides the container, whatever the name says."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from robust_core._common.errors import InputError
from robust_core.comparisons import Comparisons
from robust_core.reading.ballots import Ballots
from robust_core.reading.delimited import delimited_table, not_a_table
from robust_core.reading.limits import check_limit, measure
from robust_core.reading.packed import BLOCK, gunzip, parquet_table
from robust_core.reading.preflib import is_preflib, read_preflib
from robust_core.reading.records import is_json, json_frame
from robust_core.reading.request import Request
from robust_core.reading.table import Table, frame_table
from robust_core.reading.text import to_utf8

# Formats that people bring, and whose commas could pass for a table's.
_OTHER_FORMATS = {
    "PGN": rb'\s*\[\w+ "',
    "BLT": rb"(#.*\n)*\s*\d+ +\d+\s*\n\s*[-(\d][^,;\t]*\n",
    "ABIF": rb"(\s*+[#@={].*+\n)*+\s*+(\d+ *: *[^\d\s].*[>=]|(\d+ *: *[^\d\s].*\n){2})",
    "HTML or XML": rb"(?i)\s*<(\?xml|!doctype|html|table)",
    "PDF": rb"%PDF",
    "xls": rb"\xd0\xcf\x11\xe0",
}


def open_file(source: object, request: Request) -> Table | Ballots:
    content = _read_bytes(source)
    if isinstance(source, io.TextIOBase):
        request = replace(request, encoding=None)  # whoever opened it has decoded it
    if content.startswith(b"\x1f\x8b"):
        content = gunzip(content)
    if content.startswith(b"PK\x03\x04"):
        from robust_core.reading.workbook import workbook_table

        return workbook_table(content, request)
    if request.sheet is not None:
        raise InputError("This file is not a workbook, so it has no sheets to choose.", "parameter", name="sheet")
    if content.startswith(b"PAR1"):
        return parquet_table(content)
    for name, start in _OTHER_FORMATS.items():
        if re.match(start, content[:10_000].removeprefix(codecs.BOM_UTF8)) and not is_preflib(content):
            raise not_a_table(f"This looks like {name}")
    content, notes = to_utf8(content, request.encoding)
    if content.startswith(b"```"):  # copied from a chat with its fence
        content = content.partition(b"\n")[2].rstrip().removesuffix(b"```")
    if not content or content.isspace():
        raise InputError("There is nothing to compare: the file is empty.", "empty")
    opened: Table | Ballots
    if is_preflib(content):
        opened = read_preflib(content)
    else:
        opened = frame_table(json_frame(content)) if is_json(content) else delimited_table(content, request.chosen)
    return replace(opened, notes=opened.notes + notes)


def _read_bytes(source: Any) -> bytes:
    is_path = isinstance(source, str | os.PathLike)
    if not is_path and not hasattr(source, "read"):
        holds_data = isinstance(getattr(source, "data", None), Comparisons)
        wanted = "its .data" if holds_data else "a path, a file object, a DataFrame or a NetworkX graph"
        raise InputError(f"Cannot read the type {type(source).__name__}. Give {wanted}.", "source")
    if isinstance(source, str) and "://" in source:
        raise InputError("Addresses are not fetched. Download the file and give its path.", "source")
    try:
        if not is_path:
            return _read_stream(source)
        path = Path(source).expanduser()
        check_limit("bytes", path.stat().st_size)
        with path.open("rb") as stream:
            return _read_stream(stream)
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError, EOFError) as error:
        name = repr(str(source)[:300]) if is_path else "the file"
        raise InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.", "source") from error


def _read_stream(stream: IO[Any]) -> bytes:
    if hasattr(stream, "getvalue"):  # an upload is read again at each change of columns
        stream.seek(0)
    content = io.BytesIO()

    def copy() -> Iterator[bytes]:
        while block := stream.read(BLOCK):
            block = block.encode() if isinstance(block, str) else block
            content.write(block)
            yield block

    measure(copy(), "bytes")
    return content.getvalue()
