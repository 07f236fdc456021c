"""JSON and JSON Lines. Records are parsed a batch at a time, and kept as columns of Arrow text."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any

import pandas as pd
import pyarrow as pa

from robust_core._common.errors import InputError
from robust_core._common.progress import report
from robust_core.reading.limits import check_limit, check_table_size
from robust_core.reading.table import to_text

# Numbers stay as typed, since 1.10 may be a name.
_decode = json.JSONDecoder(parse_float=str, parse_int=str).decode
_TEXT = pa.large_string()
_BATCH = 1 << 17  # bytes
_NOT_A_TABLE = 'The JSON is not a table. Give a list of records such as {"winner": "A", "loser": "B"}.'


def is_json(content: bytes) -> bool:
    return bool(re.match(rb'\s*(\{\s*["}]|\[\s*[\[\]{])', content))


def json_frame(content: bytes) -> pd.DataFrame:
    try:
        if re.match(rb"\s*\{[^\n]*\}[ \t\r]*\n\s*\{", content):
            return _gather(_line_batches(content))
        if opening := re.match(rb'\s*\[(?=\s*\{\s*("[^"]{0,200}"))', content):
            return _gather(_list_batches(content, opening.end(), opening[1]))
        return _document_frame(_parse(content))
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} is not valid JSON: {error.msg}.", "format", row=error.lineno) from None
    except UnicodeEncodeError:
        raise InputError("A key in the JSON holds half of an escaped character.", "format") from None
    except RecursionError:
        raise InputError(_NOT_A_TABLE, "format") from None


def _parse(text: bytes, first_line: int = 1) -> Any:
    if len(text) > 8 * _BATCH:
        check_limit("bytes of JSON in one piece", len(text))
        check_limit("values of JSON in one piece", sum(map(text.count, b",[{")))
    try:
        return _decode(text.decode().rstrip())
    except json.JSONDecodeError as error:
        error.lineno += first_line - 1
        raise


def _line_batches(content: bytes) -> Iterator[Any]:
    check_table_size(content.count(b"\n"), 1)
    start, counted, first = 0, 0, 1
    while start < len(content):
        stop = content.find(b"\n", start + _BATCH) + 1 or len(content)
        check_limit("bytes of JSON in one piece", stop - start)
        try:
            yield _parse(b"[%b]" % content[start:stop].strip().replace(b"\n", b","))
        except json.JSONDecodeError:  # an empty line, or a fault
            counted, first = start, first + content.count(b"\n", counted, start)
            lines = enumerate(content[start:stop].split(b"\n"), start=first)
            yield [_parse(line, number) for number, line in lines if line.strip()]
        report("Reading", (start := stop) / len(content))


def _list_batches(content: bytes, start: int, first_key: bytes) -> Iterator[Any]:
    """Cut before records that start as the first does. A cut within a record cannot parse, and is moved on."""
    gap, size = re.compile(rb"\}\s*,(?=\s*\{\s*%b)" % re.escape(first_key)), _BATCH
    while start < len(content):
        cut = gap.search(content, start + size)
        stop = cut.end() - 1 if cut else len(content)
        check_limit("bytes of JSON in one piece", stop - start)
        try:
            yield _parse(b"[%b%b" % (content[start:stop], b"]" if cut else b""))
        except json.JSONDecodeError as error:
            if not cut or (error.pos < len(error.doc) - 1 and error.doc[error.pos] != '"'):
                error.lineno += content.count(b"\n", 0, start)
                raise
            size *= 2
        else:
            start, size = stop + 1, _BATCH
            report("Reading", stop / len(content))


def _document_frame(document: Any) -> pd.DataFrame:
    """Records, bare or under one key; rows under a header; or columns, as pandas writes them."""
    if isinstance(document, list):
        if document and all(isinstance(row, list) and len(row) == len(document[0]) for row in document):
            check_table_size(len(document), len(document[0]))
            return pd.DataFrame(document[1:], columns=list(map(str, document[0])), dtype=object)
        return _gather([document])
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    tables = [value for value in lists if value and isinstance(value[0], dict)]
    if len(tables) == 1:
        return _gather(tables)
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _document_frame([document["columns"], *document["data"]])
    if values and len(lists) == len(values) and len({*map(len, lists)}) == 1:
        check_limit("columns", len(lists))
        return pd.DataFrame(document, dtype=object)
    if values and all(isinstance(value, dict) for value in values):
        keys = dict.fromkeys(key for value in values for key in value)
        if not keys.keys().isdisjoint(document):
            raise InputError(f"{_NOT_A_TABLE} Nested counts leave it open which name is the winner.", "format")
        check_limit("cells of JSON", len(keys) * len(values))
        frame = pd.DataFrame(document, dtype=object)
        return frame if all(map(str.isdecimal, keys)) else frame.T
    return _gather([[document]])


def _gather(batches: Iterable[list[Any]]) -> pd.DataFrame:
    columns: dict[str, list[Any]] = {}
    nested, rows = set[str](), 0
    for batch in batches:
        if {*map(type, batch)} - {dict}:
            raise InputError(_NOT_A_TABLE, "format")
        keys = set(columns).union(*batch)
        check_table_size(rows + len(batch), len(keys))
        check_limit("cells of JSON", (rows + len(batch)) * len(keys))
        if len(keys) > len(columns):
            columns |= {key: [pa.nulls(rows, _TEXT)] for key in dict.fromkeys(chain(*batch)) if key not in columns}
        rows += len(batch)
        for key in columns.keys() - nested:
            values = [*map(dict.get, batch, repeat(key))]
            try:
                columns[key].append(pa.array(values, _TEXT))
            except TypeError, UnicodeEncodeError:
                if {list, dict} & {*map(type, values)}:
                    nested.add(key)
                else:
                    columns[key].append(pa.array(map(to_text, values), _TEXT))
    lists = pd.Series([[]] * (rows if nested else 0))  # no role can use a list or a record, so one stands for all
    return pd.DataFrame(
        {key: lists if key in nested else pa.chunked_array(parts).to_pandas() for key, parts in columns.items()},
        copy=False,
    )
