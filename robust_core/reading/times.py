"""Cells as times. Those that state an offset, and epoch numbers, are in UTC; the others are as written."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from robust_core.reading.numbers import MISSING
from robust_core.reading.questions import Question
from robust_core.reading.table import Column, Labels

Times = NDArray[np.datetime64]

_UNIT = "datetime64[us]"
_EPOCH_UNITS = {1e8: 1e6, 1e11: 1e3, 1e14: 1, 1e17: 1e-3}  # the least number in each unit -> its microseconds
_SERIAL_1970 = 25_569  # spreadsheets count days
_CLOCK = (
    r"(?is)^(?P<date>.*?)(?:t?(?P<hour>[012]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r"\W*(?:(?P<half>[ap])\.?m\b)?.*?(?P<year> \d{4})?)?$"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_FORMS = "%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%b %Y"


def read_times(column: Column, day_first: bool | None) -> Times:
    """NaT where a cell is missing."""
    cells = column.cells
    if pd.api.types.is_datetime64_any_dtype(cells.dtype):
        return _in_utc(cells)
    if pd.api.types.is_any_real_numeric_dtype(cells.dtype):
        missing, times = cells.isna().to_numpy(), _from_numbers(cells)
    else:
        texts = cells.astype("str").str.strip()
        missing = (texts.isna() | texts.str.lower().isin(MISSING)).to_numpy()
        times = _from_texts(column, texts.mask(missing), day_first)
    column.refuse((np.isnat(times) & ~missing) | missing.all(), "is not a date", "time")
    return times


def _in_utc(cells: pd.Series, form: str = "ISO8601") -> Times:
    return pd.to_datetime(cells, format=form, utc=True, errors="coerce").dt.tz_localize(None).to_numpy(_UNIT)


def _from_texts(column: Column, texts: pd.Series, day_first: bool | None) -> Times:
    if texts.str.fullmatch(r"[0-9]+([.,][0-9]*)?([eE]\+?[0-9]+)?", na=True).all():
        return _from_numbers(texts.str.replace(",", ".").astype("float64[pyarrow]"))
    times = _in_utc(texts.where(texts.str.match(r"\d{4}\D")))
    if (np.isnat(times) & texts.notna()).any():
        return np.where(np.isnat(times), _from_words(column, texts, day_first), times)
    return times


def _from_numbers(cells: pd.Series) -> Times:
    """Years, dates such as 20221120, a spreadsheet's days, or epoch numbers: their size tells which."""
    numbers = cells.to_numpy(np.float64, na_value=np.nan)
    low, high = np.nanmin(numbers, initial=np.inf), np.nanmax(numbers, initial=0)
    for least, form in (1000, "%Y"), (10_000_000, "%Y%m%d"):
        if least <= low <= high < 2.2 * least and not np.nansum(numbers % 1):
            return _in_utc(pd.Series(numbers).astype("Int64").astype("str"), form)
    if 10_000 <= low <= high < 80_000:
        return (np.round((numbers - _SERIAL_1970) * 86_400) * 1e6).astype(_UNIT)
    in_unit = [(numbers >= least) & (numbers < 50 * least) for least in _EPOCH_UNITS]
    return np.round(numbers * np.select(in_unit, [*_EPOCH_UNITS.values()], np.nan)).astype(_UNIT)


def _from_words(column: Column, texts: pd.Series, day_first: bool | None) -> Times:
    """The clock is split off, so that each distinct day is parsed once."""
    parts = pa.table(pc.extract_regex(pa.array(texts.fillna("")), _CLOCK)).to_pandas()
    codes, days = pd.factorize(parts["date"] + parts["year"])
    dates = _read_dates(column, Labels(codes, days.tolist()), day_first)
    hour, minute, second = (
        ("0" + parts[name]).astype("float64[pyarrow]").to_numpy(float) for name in ("hour", "minute", "second")
    )
    half = parts["half"].str.lower()
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p").to_numpy())
    return dates + np.round(1e6 * (3600 * hour + 60 * minute + second)).astype("timedelta64[us]")


def _read_dates(column: Column, days: Labels, day_first: bool | None) -> Times:
    words = (re.findall(rf"\d+|(?<![a-z])(?:{'|'.join(_MONTHS)})", day.lower()) for day in days.values)
    plain = pd.Series([*map(" ".join, words)], dtype="str")

    def parsed(*forms: str) -> Times:
        return np.fmin.reduce([_in_utc(plain, form) for form in forms])[days.codes]

    by_day, by_month = parsed("%d %m %Y", "%d %m %y"), parsed("%m %d %Y", "%m %d %y")
    if day_first is None:
        by_year = parsed("%y %m %d")
        unclear = ~np.isnat(by_year) & ((by_year != by_day) | (by_year != by_month))
        if unclear.any() and np.isnat(by_year).sum() <= min(np.isnat(by_day).sum(), np.isnat(by_month).sum()):
            cause = f"{column.describe(unclear)} could start with the year"
            advice = "Write years in full, or say that the day or the month is first"
            raise Question(cause, advice, "date_order", **column.locate(unclear))
        only_day, only_month = ~np.isnat(by_day) & np.isnat(by_month), np.isnat(by_day) & ~np.isnat(by_month)
        if not (only_day.any() or only_month.any()):
            dotted = days.where(lambda day: day.count(".") >= 2)  # nobody writes month.day.year
            if (unclear := (by_day != by_month) & ~np.isnat(by_day) & ~dotted).any():
                cause = f"{column.describe(unclear)} could start with the day or the month"
                raise Question(cause, "Say which", "date_order", **column.locate(unclear))
        day_first = bool(only_day.sum() >= only_month.sum())
    return np.fmin(by_day if day_first else by_month, parsed(*_FORMS))
