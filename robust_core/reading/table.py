"""What every container becomes: a header, and columns that are read on demand."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from robust_core._common.errors import InputError
from robust_core.comparisons import Ints, Mask
from robust_core.reading.limits import check_limit, check_table_size
from robust_core.reading.questions import ColumnsNeeded

_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\ufeff\u200b")
_SPREADSHEET_ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!|FORMULA!)|Err:5\d\d")
NO_VALUE = "#FORMULA!"  # stands for a formula whose value was not saved


@dataclass(frozen=True)
class Labels:
    """A column of text, with each distinct value held once. Not every value need occur."""

    codes: Ints
    values: list[str]

    def where(self, test: Callable[[str], bool]) -> Mask:
        passes = np.array([test(value) for value in self.values], bool)
        return passes[self.codes] if passes.any() else np.zeros(len(self.codes), bool)

    def blank(self) -> Mask:
        return self.where(lambda value: not value)


@dataclass
class Column:
    name: str
    cells: pd.Series
    rows: Sequence[int] | Ints  # each cell's row, as the user counts
    decimal_point: bool = True  # whether the container settles that 1.234 is a little over one

    @cached_property
    def labels(self) -> Labels:
        return _label(self)

    def take(self, places: Ints | Mask | slice) -> Column:
        if isinstance(places, slice):
            return self  # only ever all of it
        return replace(self, cells=self.cells.iloc[places], rows=np.asarray(self.rows)[places])

    def locate(self, faulty: Mask) -> dict[str, Any]:
        """Where the first faulty cell is, and what it holds."""
        at = int(np.argmax(faulty))
        return {"row": int(self.rows[at]), "column": self.name, "value": to_text(self.cells.iloc[at])}

    def describe(self, faulty: Mask) -> str:
        cell = self.locate(faulty)
        return f"Row {cell['row']}, column {quote(self.name)}: {quote(cell['value'])}"

    def ask(self, unclear: Mask, doubt: str, advice: str) -> None:
        if unclear.any():
            raise ColumnsNeeded(f"{self.describe(unclear)} {doubt}", advice, **self.locate(unclear))

    def refuse(self, faulty: Mask, complaint: str, kind: str = "cell") -> None:
        """The fact `unfit` says that the fault is the whole column's: it is empty, or wrong in most of its cells."""
        if faulty.any():
            filled = ~self.labels.blank()
            unfit = bool(2 * np.sum(faulty & filled) > len(faulty) or not filled.any())
            raise InputError(f"{self.describe(faulty)} {complaint}.", kind, unfit=unfit, **self.locate(faulty))

    def refuse_errors(self) -> None:
        broken = self.labels.where(lambda value: bool(_SPREADSHEET_ERROR.fullmatch(value)))
        if broken.any():
            cell = self.locate(broken)
            fault = "a formula with no saved value" if cell["value"] == NO_VALUE else "a spreadsheet's error"
            raise InputError(f"{self.describe(broken)} is {fault}. Mend it, and save the sheet again.", "cell", **cell)


Roles = Mapping[str, list[Column]]


@dataclass(frozen=True)
class Table:
    header: list[str]
    read: Callable[[Sequence[int], int | None], list[Column]]  # these columns, down to so many rows
    guessed_header: bool = False  # whether the header may really be the first row of data
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()  # all those of its workbook


def frame_table(frame: pd.DataFrame) -> Table:
    check_table_size(*frame.shape)
    labelled = frame.index.names != [None] or not pd.api.types.is_integer_dtype(frame.index)
    if len(frame) and (labelled or frame.index.equals(frame.columns)):  # a matrix's rows, or groups
        frame = frame.reset_index(allow_duplicates=True)
    header = name_columns(frame.columns.tolist())

    def read(positions: Sequence[int], limit: int | None) -> list[Column]:
        part = frame if limit is None else frame.head(limit)
        return [Column(header[at], part.iloc[:, at], range(1, len(part) + 1)) for at in positions]

    return Table(header, read)


def name_columns(cells: Sequence[object]) -> list[str]:
    """A header in which every column can be chosen by name."""
    names: dict[str, None] = {}
    for number, name in enumerate(map(to_text, cells), start=1):
        while not name or name in names:
            name = f"{name} (column {number})".lstrip()
        names[name] = None
    return list(names)


def label_together(columns: Sequence[Column]) -> None:
    """Label long columns of Arrow strings side by side: hashing them is most of the work of reading."""
    long = [c for c in columns if len(c.rows) >= 100_000 and isinstance(c.cells.dtype, pd.StringDtype)]
    if len(long) > 1:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda column: column.labels, long))


def join(columns: Sequence[Column]) -> Labels:
    """The names that several columns spell together, such as a method and its level."""
    joined = columns[0].labels
    for part in (column.labels for column in columns[1:]):
        size = len(part.values)
        codes, keys = pd.factorize(joined.codes * size + part.codes)
        values = [f"{joined.values[key // size]} / {part.values[key % size]}" for key in keys.tolist()]
        joined = Labels(codes, [value if value.strip(" /") else "" for value in values])
    return joined


def to_text(value: Any) -> str:
    """A cell as typed, less what cannot be seen."""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    elif not isinstance(value, str):
        if pd.isna(value) is True:
            return ""
        # pandas and spreadsheets both turn whole numbers into floats.
        value = str(int(value) if isinstance(value, float | np.floating) and float(value).is_integer() else value)
    check_limit("characters in a cell", len(value))
    if not value.isascii():
        value = value.encode(errors="backslashreplace").decode()  # JSON can hold half a character
        value = unicodedata.normalize("NFC", value).translate(_INVISIBLE)
    return value.strip()


def quote(text: str) -> str:
    """Someone's text, fit for a one-line message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def _label(column: Column) -> Labels:
    try:
        codes, distinct = _factorize(column.cells)
    except TypeError, NotImplementedError:
        raise InputError(
            f"Column {quote(column.name)} holds lists or records, not values.", "cell", column=column.name, unfit=True
        ) from None
    # Missing cells have code -1, which picks the blank at the end.
    texts = [*map(to_text, distinct), ""]
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    if len(places) < len(texts):
        codes = np.array([places[text] for text in texts])[codes]
    elif len(codes) and codes.min() < 0:
        codes = codes % len(texts)
    return Labels(codes, list(places))


def _factorize(cells: pd.Series) -> tuple[Ints, list[Any]]:
    if cells.dtype == object:
        # A few objects usually fill the column, and addresses hash several times faster than strings.
        objects = cells.to_numpy()
        addresses = np.frombuffer(objects.tobytes(), np.intp)
        if len(pd.unique(addresses[:5000])) < 4000:
            codes, distinct = pd.factorize(addresses)
            example = np.empty(len(distinct), np.intp)
            example[codes] = np.arange(len(codes))
            values = objects[example].tolist()
            hash(tuple(values))  # refuses lists, as pandas does below
            return codes, values
    codes, values = cells.array.factorize()
    return codes, values.tolist()
