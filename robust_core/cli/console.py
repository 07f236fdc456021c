"""The standard streams: results go to the output, and notes and progress to the error."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import BinaryIO

import click

from robust_core._common import progress
from robust_core._common.errors import InputError

LONGEST_NOTE = 2000


def use_utf8() -> None:
    """Whatever the system's own encoding, which may lack the letters of a name."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def source(file: str) -> str | BinaryIO:
    if file != "-":
        return file
    if sys.stdin is None:
        raise InputError("Standard input is closed. Give the name of a file.")
    return sys.stdin.buffer


def emit(text: str) -> None:
    if sys.stdout is None:
        raise InputError("Standard output is closed, so the result has nowhere to go.")
    click.echo(text.encode(errors="backslashreplace"), nl=False)  # as bytes, so that line ends stay as they are


def abandon_output() -> None:
    """Python would otherwise try again as it exits, and complain."""
    with suppress(OSError):
        sys.stdout.close()


def tell(*notes: str) -> None:
    """One line each, whatever names they quote."""
    for note in notes:
        text = note if len(note) <= LONGEST_NOTE else f"{note[: LONGEST_NOTE // 2]}…{note[-LONGEST_NOTE // 2 :]}"
        click.echo("".join(letter if letter.isprintable() else " " for letter in text), err=True)


def watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def working() -> Iterator[None]:
    """Show progress on a terminal, once the work has taken a second. What a plug-in prints stays out of the result."""
    due = time.monotonic() + 1

    def show(task: str, done: float | None) -> None:
        nonlocal due
        if watched() and time.monotonic() > due:
            due = time.monotonic() + 0.2
            click.echo(f"\r\x1b[K{task}{'…' if done is None else f': {done:.0%}'}", nl=False, err=True)

    try:
        with progress.listen(show), redirect_stdout(sys.stderr):
            yield
    finally:
        if watched():
            click.echo("\r\x1b[K", nl=False, err=True)
