"""The largest input that is read. Each limit is checked before the memory that it guards is taken."""

from collections.abc import Iterable

from robust_core._common.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,
    "unpacked bytes": 1_000_000_000,
    "lines": 50_000_000,  # JSON and quoted text take several for a row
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


def measure(blocks: Iterable[bytes], unit: str) -> int:
    """The size of a stream, which is left unfinished as soon as it is past a limit."""
    size = lines = 0
    for block in blocks:
        size += len(block)
        lines += block.count(b"\n")
        check_limit(unit, size)
        check_limit("lines", lines)
    return size


def check_table_size(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)
