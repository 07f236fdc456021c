"""From a path or a file object to a table. The content decides the container, whatever the name says."""

import codecs
import io
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from bs4 import UnicodeDammit

from robust_core._common.errors import InputError
from robust_core.reading.delimited import delimited_table
from robust_core.reading.limits import check_limit, measure
from robust_core.reading.packed import BLOCK, gunzip, parquet_table
from robust_core.reading.preflib import is_preflib, read_preflib
from robust_core.reading.rankings import Ballots
from robust_core.reading.records import is_json, json_frame
from robust_core.reading.table import Table, frame_table

_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def open_file(source: object, chosen: Mapping[str, list[str]]) -> Table | Ballots:
    content = _read_bytes(source)
    if content.startswith(b"\x1f\x8b"):
        content = gunzip(content)
    if content.startswith(b"PAR1"):
        return parquet_table(content)
    if content.startswith(b"PK\x03\x04"):
        from robust_core.reading.workbook import workbook_table

        return workbook_table(content, chosen)
    if content in _EMPTY or (content := _to_utf8(content)).isspace():
        raise InputError("There is nothing to compare: the file is empty.")
    if is_preflib(content):
        return read_preflib(content)
    return frame_table(json_frame(content)) if is_json(content) else delimited_table(content, chosen)


def _read_bytes(source: Any) -> bytes:
    is_path = isinstance(source, str | os.PathLike)
    if not is_path and not hasattr(source, "read"):
        kind = type(source).__name__
        raise InputError(f"Cannot read the type {kind}. Give a path, a file object, a DataFrame or a NetworkX graph.")
    if isinstance(source, str) and "://" in source:
        raise InputError("Addresses are not fetched. Download the file and give its path.")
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
        raise InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from error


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


def _to_utf8(content: bytes) -> bytes:
    # A byte-order mark comes first. Latin-1 takes the five bytes that Windows-1252 leaves undefined.
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise InputError("The file holds NUL bytes and is not xlsx or Parquet. Save it as CSV in UTF-8.")
    return text.removesuffix("\x1a").encode()  # the end-of-file mark that Windows' copy appends
