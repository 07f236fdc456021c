"""Options that several commands share, and the reading of their values."""

import math
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from robust_core._common.errors import InputError
from robust_core.cli import console

if TYPE_CHECKING:
    from robust_core.comparisons import Comparisons


class File(click.Path):
    """A file's path, in which ~ is the home folder even where the shell left it alone."""

    def __init__(self, **checks: Any) -> None:
        super().__init__(dir_okay=False, path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _load_plugins(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    for path in paths:
        from robust_core.experiments.plugins import load_plugin

        sys.path.append(str(path.resolve().parent))  # like a script, it may import the files beside it
        with console.working():
            methods, attacks = (", ".join(names) or "none" for names in load_plugin(path))
        console.tell(f"From {path.name}: methods: {methods}; attacks: {attacks}.")
    return paths


plugin = click.option(
    "--plugin",
    multiple=True,
    type=File(exists=True),
    metavar="FILE.py",
    callback=_load_plugins,
    help="Run this file, and offer its functions as methods and attacks. Repeatable.",
)

reading = together(
    click.option("--column", multiple=True, metavar="ROLE=NAME", help="Say which column plays a role. Repeatable."),
    click.option("--unranked", type=click.Choice(["skip", "last"]), default="skip", help="Items that a ballot omits."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--encoding", metavar="NAME", help="That of a text file, such as cp1250 or shift_jis."),
    click.option("--day-first/--month-first", default=None, help="Whether 01/02/2020 is in February or January."),
    click.option("--since", metavar="DATE", help="Only rows from this day, month or year on."),
    click.option("--until", metavar="DATE", help="Only rows up to the end of this day, month or year."),
    click.option("--category", multiple=True, metavar="NAME", help="Only rows of this category. Repeatable."),
    click.option("--without-voter", multiple=True, metavar="NAME", help="Leave out a voter. Repeatable."),
)


def read(file: str, given: dict[str, Any], carry: Sequence[str] = ()) -> Comparisons:
    """The comparisons in a file, as the `reading` options among `given` ask for them."""
    from robust_core.reading import load

    columns: dict[str, list[str]] = {}
    for role, name in map(assignment, given["column"]):
        columns.setdefault(role, []).append(name)
    how = {name: given[name] for name in ("unranked", "sheet", "encoding", "day_first")}
    data = load(console.source(file), columns=columns or None, carry=carry, **how)
    data = data.without_voters(given["without_voter"])
    return data.select(since=given["since"], until=given["until"], category=given["category"] or None)


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"Expected NAME=VALUE, not {text!r}.")
    return name.strip(), value


def value_of(text: str) -> Any:
    """A number, true or false if the text is one. The library checks whichever it gets."""
    try:
        value = float(text)
    except ValueError:
        return {"true": True, "false": False}.get(text.strip().lower(), text.strip())
    return int(value) if math.isfinite(value) and value.is_integer() else value
