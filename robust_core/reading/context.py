"""What rows carry beside their result. None of it changes a ranking, so only a carried column can stop one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from robust_core._common.errors import InputError
from robust_core.comparisons import Floats, Ints, Mask
from robust_core.comparisons.rows import NO_NAME
from robust_core.reading.numbers import read_numbers
from robust_core.reading.outcomes import read_coded
from robust_core.reading.table import Column, Roles, join
from robust_core.reading.tally import drop_unused
from robust_core.reading.times import read_times


def read_context(roles: Roles, rows: Mask | Ints | slice, day_first: bool | None) -> dict[str, Any]:
    """Keywords of `Comparisons.from_rows` for these rows."""
    context: dict[str, Any] = {"unread": {}}
    for role, plural in ("voter", "voters"), ("category", "categories"):
        if role in roles:
            labels = join(roles[role])
            names, (context[role],) = drop_unused(labels.values, labels.codes[rows])
            context[plural] = [name or NO_NAME for name in names]

    def attempt(role: str, field: str, read: Callable[[Column], Any]) -> None:
        try:
            context[role] = read(roles[role][0].take(rows))
        except InputError as refusal:
            context["unread"][field] = refusal.with_traceback(None)  # which would keep the whole file alive

    if "time" in roles:
        attempt("time", "time", lambda column: read_times(column, day_first))
    if "neutral" in roles:
        attempt("neutral", "side", lambda column: read_coded("neutral", column) == 1)
    if "carry" in roles:
        context["columns"] = {column.name: _read_carried(column.take(rows)) for column in roles["carry"]}
    return context


def _read_carried(column: Column) -> Floats:
    numbers = read_numbers(column)
    column.refuse(np.isnan(numbers), "is missing, but a carried column needs a number in every row")
    return numbers
