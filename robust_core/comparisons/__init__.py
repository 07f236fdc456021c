"""The one data type: labelled items, the rows as cast, and their totals for each pair."""

from robust_core.comparisons.arrays import Floats, Ints, Mask, number_distinct, pair_keys, ranges, sum_by, win_chances
from robust_core.comparisons.rows import Rows
from robust_core.comparisons.totals import Comparisons, Pair

__all__ = [
    "Comparisons",
    "Floats",
    "Ints",
    "Mask",
    "Pair",
    "Rows",
    "number_distinct",
    "pair_keys",
    "ranges",
    "sum_by",
    "win_chances",
]
