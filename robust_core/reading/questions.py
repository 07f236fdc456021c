"""Refusals that the user can answer by saying how to read the data."""

from collections.abc import Mapping
from typing import Any

from robust_core._common.errors import InputError
from robust_core.reading.shapes import ROLES

HOW_TO_ANSWER = {
    "columns": "columns= in Python, --column ROLE=NAME in the command",
    "sheet": "sheet= in Python, --sheet in the command",
    "encoding": "encoding= in Python, --encoding in the command",
    "date_order": "day_first= in Python, --day-first or --month-first in the command",
}


class Question(InputError):
    """`cause` may quote the user's text. `advice` never does, and names roles in braces, as {winner}."""

    def __init__(self, cause: str, advice: str = "", kind: str = "columns", **facts: Any) -> None:
        super().__init__(cause, kind, **facts)
        self.advice = advice

    def worded(self, roles: Mapping[str, str]) -> str:
        return f"{self.args[0]}. {self.advice.format_map(roles)}"

    def __str__(self) -> str:
        return f"{self.worded({role: role for role in ROLES})} ({HOW_TO_ANSWER[self.kind]}, the pickers in the app)."


class ColumnsNeeded(Question):
    """The data can be read once the user says which column plays which role."""
