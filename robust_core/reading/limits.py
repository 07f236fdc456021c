"""The largest input that is read. Each limit is checked before the memory that it guards is taken."""

import math
from collections.abc import Iterable, Iterator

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
    "pairs": 20_000_000,  # those that rankings expand to; in the other shapes a row holds one
    "different pairs": 5_000_000,  # the most that those, or a matrix's cells, could be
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


def long_stretches(content: bytes, without: bytes) -> Iterator[int]:
    """The starts of stretches, longer than any line may be, that have none of these bytes. Not all are found."""
    most = LIMITS["bytes in a line"]
    for start in range(0, len(content) - most, max(most // 16, 1)):
        if all(content.find(end, start, start + most + 1) < 0 for end in without):
            yield start


def check_line_lengths(content: bytes) -> None:
    for _ in long_stretches(content, b"\n\r"):
        check_limit("bytes in a line", math.inf)


def check_table_size(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)
