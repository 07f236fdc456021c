"""Small pieces of the diagnostics' sentences."""

from collections.abc import Sequence


def counted(number: float, noun: str) -> str:
    """'1 pair', '1,200 pairs'."""
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """'A', 'A and B', 'A, B, C and 4 others'."""
    shown = list(names[:most])
    if len(names) > most:
        shown.append(counted(len(names) - most, "other"))
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
