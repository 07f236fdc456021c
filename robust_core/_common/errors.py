"""How the library takes parameters, and refuses them or the data."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any


class InputError(ValueError):
    """Data or a parameter that cannot be used. The message is one plain line that names the cause.

    Programs read `kind` and `facts`, such as a row and a column, and never the wording.
    """

    def __init__(self, message: str, kind: str = "", **facts: Any) -> None:
        super().__init__(message)
        self.kind, self.facts = kind, facts


def require_number(
    name: str, value: object, low: float, high: float, *, whole: bool = False, open_ends: bool = False
) -> None:
    """Refuse `value` unless it is a number from `low` to `high`."""
    if isinstance(value, Real) and not isinstance(value, bool) and low <= value <= high:  # type: ignore[operator]
        on_open_end = open_ends and value in (low, high)
        if not on_open_end and not (whole and value % 1):
            return
    kind = "a whole number" if whole else "a number"
    span = f"above {low:,} and below {high:,}" if open_ends else f"from {low:,} to {high:,}"
    raise InputError(f"{name} must be {kind} {span}, not {value!r}.", "parameter", name=name, value=value)


def require_type(value: object, kind: type, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"This takes {wanted}, not the type {type(value).__name__}.", "parameter")


def choose[T](name: str, value: object, choices: Mapping[str, T]) -> T:
    """Look `value` up in a registry, or refuse it and list the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            f"Unknown {name} {value!r}. Choose from: {', '.join(choices)}.", "parameter", name=name, value=value
        )
    return choices[value]


def one_or_many(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
