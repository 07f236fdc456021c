"""Cells as numbers, with either decimal mark."""

import math
import re

import numpy as np
import pandas as pd

from robust_core.comparisons import Floats, Mask
from robust_core.reading.table import Column

UNPLAYED = {
    *("no result", "no contest", "not played", "unplayed", "scheduled", "tbd", "postponed", "cancelled", "canceled"),
    *("abandoned", "void", "bye", "walkover", "w/o", "w.o.", "w.o", "wo", "forfeit", "ff", "p-p", "*"),
    *("not started", "ns", "upcoming", "pending", "fixture", "timed", "tba", "in progress", "in play", "suspended"),
    *("no show", "ppd", "p - p", "p–p", "p:p", "a-a", "ignore", "exclude"),
    *("+/-", "-/+", "-/-", "+:-", "-:+", "+ -", "- +", "1f-0f", "0f-1f"),  # forfeits in chess
}
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "p", *UNPLAYED}
MAX_COUNT = 1e15  # floats count exactly up to about here

_WITH_POINT = re.compile(r"[+-]?([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d*)(\.\d*)?(e[+-]?\d+)?")
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_SWAP_MARKS = str.maketrans(",.", ".,")


def read_numbers(column: Column) -> Floats:
    """Finite numbers, and NaN where a cell is missing."""
    if pd.api.types.is_any_real_numeric_dtype(column.cells.dtype):
        numbers = column.cells.to_numpy(float, na_value=np.nan)
    else:
        numbers = _parse_column(column)
    column.refuse(np.isinf(numbers), "is not a finite number")
    return numbers


def read_counts(column: Column, *, percentages: bool = False) -> Floats:
    if not pd.api.types.is_any_real_numeric_dtype(column.cells.dtype):
        column.refuse_errors()
        if not percentages:
            column.refuse(column.labels.where(lambda value: value.endswith("%")), "is a percentage, not a count")
    counts = read_numbers(column)
    column.refuse(counts < 0, "is negative, so it cannot be a count")
    column.refuse(counts > MAX_COUNT, f"is past the largest count, {MAX_COUNT:.0e}")
    return np.where(counts < np.finfo(float).tiny, 0.0, counts)  # half of less would round to nothing


def read_required_counts(column: Column, needed: Mask) -> Floats:
    counts = read_counts(column)
    column.refuse(np.isnan(counts) & needed, "is not a count")
    return np.nan_to_num(counts)


def holds_text(column: Column) -> bool:
    """Whether no more than half of the filled cells are numbers."""
    numeric = column.labels.where(lambda value: math.isfinite(min(_parse(value))))
    return bool(2 * numeric.sum() <= np.sum(~column.labels.blank()))


def plain_number(text: str) -> str:
    """One spelling for 2, 2.0, 2,00 and 2E+00. Other text is returned as it is."""
    if re.fullmatch(r"[+-]?(\d++[.,]?\d*+|[.,]\d++)([eE][+-]?\d++)?", text):
        return repr(float(text.replace(",", "."))).removesuffix(".0")
    return text


def _parse_column(column: Column) -> Floats:
    labels = column.labels
    parsed: Floats = np.fromiter(map(_parse, labels.values), (float, 2))
    point, comma = parsed[:, 0], parsed[:, 1]
    only_point, only_comma = np.isinf(comma) & np.isfinite(point), np.isinf(point) & np.isfinite(comma)
    # 1,234 and 1.234 read both ways: the other cells settle which, or else the container does.
    if only_comma.any() and not only_point.any():
        point = comma
    elif only_comma.any() or not (only_point.any() or column.decimal_point):
        unsettled = np.isfinite(point + comma) & (point != comma)
        column.refuse(
            unsettled[labels.codes],
            "could have a decimal mark or a thousands separator; save the numbers without separators",
        )
    return np.where(only_comma, comma, point)[labels.codes]


def _parse(text: str) -> tuple[float, float]:
    """The value if the decimal mark is a point, and if it is a comma; infinite where that is no number."""
    whole, _, fraction = text.partition(".")
    if text.isdecimal():
        return float(text), float(text)
    if whole.isdecimal() and fraction.isdecimal() and len(fraction) != 3:  # the usual case, made quick
        return float(text), math.inf
    text = text.lower().replace("−", "-").replace("½", ".5")
    if text in MISSING:
        return math.nan, math.nan
    scale = 100 if text.endswith("%") else 1
    text = _GROUPING.sub("", text.removesuffix("%").rstrip())
    return _with_point(text) / scale, _with_point(text.translate(_SWAP_MARKS)) / scale


def _with_point(text: str) -> float:
    try:
        return float(text.replace(",", "")) if _WITH_POINT.fullmatch(text) else math.inf
    except ValueError:
        return math.inf
