"""What the user said about how to read a source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Request:
    chosen: Mapping[str, list[str]] = field(default_factory=dict)  # role -> the names of its columns
    unranked_last: bool = False
    day_first: bool | None = None
    carry: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None
