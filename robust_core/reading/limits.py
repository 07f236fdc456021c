"""The largest input that is read. Each limit is checked before the memory that it guards is taken."""

from collections.abc import Iterable

from robust_core._common.errors import InputError

LIMITS = {
    "bytes": 500_000_000,
    "unpacked bytes": 500_000_000,
    "lines": 50_000_000,  # JSON and quoted text take several for a row
    "bytes in a line": 10_000_000,
    "characters in a cell": 2_000_000,
    "rows": 20_000_000,
    "columns": 25_000,
    "cells": 500_000_000,
    # These are held whole, empty cells included.
    "worksheet cells": 20_000_000,
    "cells of JSON": 100_000_000,
    "bytes of JSON in one piece": 250_000_000,  # a record, or a document that is not a list of them
    "values of JSON in one piece": 20_000_000,
    "places on ballots": 25_000_000,
    "items": 200_000,
    "pairs": 10_000_000,  # those that rankings expand to, or that a matrix holds
}


def check_limit(unit: str, amount: float) -> None:
    if amount > LIMITS[unit]:
        raise InputError(
            f"The data is past the limit of {LIMITS[unit]:,} {unit}.", "limit", unit=unit, limit=LIMITS[unit]
        )


def measure(blocks: Iterable[bytes], unit: str) -> int:
    """The size of a stream, which is left unfinished as soon as it is past a limit."""
    size = lines = 0
    for block in blocks:
        size += len(block)
        lines += block.count(b"\n")
        check_limit(unit, size)
        check_limit("lines", lines)
    return size


def check_line_lengths(content: bytes) -> None:
    """Looks for a stretch with no line end, so a line that is just past the limit may pass."""
    most = LIMITS["bytes in a line"]
    for start in range(0, len(content) - most, max(most // 16, 1)):
        if all(content.find(end, start, start + most + 1) < 0 for end in b"\n\r"):
            check_limit("bytes in a line", most + 1)


def check_table_size(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)
