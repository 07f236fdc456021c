"""Small pieces of sentences and labels."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self, SupportsFloat


class Note(str):
    """A sentence about a result. Programs read `kind` and `facts`, and never the wording."""

    kind: str
    facts: dict[str, Any]

    def __new__(cls, text: str, kind: str = "", **facts: Any) -> Self:
        note = super().__new__(cls, text)
        note.kind, note.facts = kind, facts
        return note


def number(value: float) -> str:
    """Three significant figures, without an exponent where people would not write one."""
    if math.isinf(value):
        return "∞"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def counted(number: SupportsFloat, noun: str) -> str:
    """'1 pair', '1,200 pairs'."""
    return f"{float(number):,.0f} {noun}{'' if round(float(number)) == 1 else 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """'A', 'A and B', 'A, B, C and 4 others'."""
    shown = list(names[:most])
    if len(names) > most:
        shown.append(counted(len(names) - most, "other"))
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def labels(registry: Mapping[str, Any]) -> dict[str, str]:
    return {name: entry.label for name, entry in registry.items()}
