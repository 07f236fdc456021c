"""JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pandas as pd

from robust_core._common.errors import InputError
from robust_core._common.progress import report
from robust_core.reading.limits import check_table_size

# Numbers stay as typed, since 1.10 may be a name.
_decode = json.JSONDecoder(parse_float=str, parse_int=str).decode
_NESTED: list[Any] = []
_NOT_A_TABLE = 'The JSON is not a table. Give a list of records such as {"winner": "A", "loser": "B"}.'


def is_json(content: bytes) -> bool:
    return bool(re.match(rb'\s*(\{\s*["}]|\[\s*[\[\]{])', content))


def json_frame(content: bytes) -> pd.DataFrame:
    is_lines = re.match(rb"\s*\{[^\n]*\}[ \t\r]*\n\s*\{", content)
    try:
        return _gather(_lines(content)) if is_lines else _document_frame(_parse(content, 1))
    except UnicodeEncodeError:
        raise InputError("A key in the JSON holds half of an escaped character.") from None
    except RecursionError:
        raise InputError(_NOT_A_TABLE) from None


def _parse(text: bytes, first_line: int) -> Any:
    try:
        return _decode(text.decode().rstrip())
    except json.JSONDecodeError as error:
        raise InputError(f"Line {first_line + error.lineno - 1} is not valid JSON: {error.msg}.") from None


def _lines(content: bytes) -> Iterator[Any]:
    check_table_size(content.count(b"\n"), 1)
    stream = io.BytesIO(content)
    for number, line in enumerate(stream, start=1):
        if number % 100_000 == 0:
            report("Reading", stream.tell() / len(content))
        if line.strip():
            yield _parse(line, number)


def _document_frame(document: Any) -> pd.DataFrame:
    """Records, bare or under one key; rows under a header; or columns, as pandas writes them."""
    if isinstance(document, list):
        if document and all(isinstance(row, list) and len(row) == len(document[0]) for row in document):
            return pd.DataFrame(document[1:], columns=list(map(str, document[0])), dtype=object)
        return _gather(document)
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    tables = [value for value in lists if value and isinstance(value[0], dict)]
    if len(tables) == 1:
        return _gather(tables[0])
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _document_frame([document["columns"], *document["data"]])
    if values and len(lists) == len(values) and len({*map(len, lists)}) == 1:
        return pd.DataFrame(document, dtype=object)
    if values and all(isinstance(value, dict) for value in values):
        keys = dict.fromkeys(key for value in values for key in value)
        if not keys.keys().isdisjoint(document):
            raise InputError(f"{_NOT_A_TABLE} Nested counts leave it open which name is the winner.")
        check_table_size(len(keys), len(values))
        frame = pd.DataFrame(document, dtype=object)
        return frame if all(map(str.isdecimal, keys)) else frame.T
    return _gather([document])


def _gather(records: Iterable[Any]) -> pd.DataFrame:
    """Records as columns, holding each distinct text once."""
    columns: dict[str, list[Any]] = {}
    texts: dict[Any, Any] = {}
    records, rows = iter(records), 0
    while batch := list(islice(records, 10_000)):
        if not all(isinstance(record, dict) for record in batch):
            raise InputError(_NOT_A_TABLE)
        keys = dict.fromkeys(chain(columns, *batch))
        check_table_size(rows + len(batch), len(keys))
        columns |= {key: [None] * rows for key in keys if key not in columns}
        for key, cells in columns.items():
            values = [record.get(key) for record in batch]
            try:
                cells += list(map(texts.setdefault, values, values))
            except TypeError:  # no role can use a list or a record, so one empty list stands for all
                cells += [_NESTED if isinstance(value, list | dict) else value for value in values]
        rows += len(batch)
    return pd.DataFrame(columns, dtype=object)
