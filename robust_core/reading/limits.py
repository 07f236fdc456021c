"""The largest input that is read. Each limit is checked before the memory that it guards is taken."""

from robust_core.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,
    "unpacked bytes": 1_000_000_000,
    "rows": 20_000_000,
    "columns": 25_000,
    "cells": 500_000_000,
    "worksheet cells": 20_000_000,  # a worksheet is held whole, its empty cells included
    "items": 200_000,
    "pairs": 20_000_000,  # those that rankings expand to; in the other shapes a row holds one
}


def check_limit(unit: str, amount: float) -> None:
    if amount > LIMITS[unit]:
        raise InputError(f"The data is past the limit of {LIMITS[unit]:,} {unit}.")


def check_table_size(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)
