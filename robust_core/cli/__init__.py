"""The `robust-rank` command. Each command imports what it needs, so that the others start fast."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from robust_core._common import blas
from robust_core._common.errors import InputError
from robust_core.cli import console, options, ranking, simulating


def main() -> None:
    blas.limit_process()
    console.use_utf8()
    try:
        try:
            commands(standalone_mode=False)
        except click.exceptions.NoArgsIsHelpError as asked:
            console.emit(asked.format_message() + "\n")
    except click.ClickException as refusal:
        _refuse(refusal.format_message())
    except InputError as refusal:
        _refuse(str(refusal))
    except OSError as failure:  # files have messages of their own, so this is a standard stream
        console.abandon_output()
        _refuse(f"Could not write the output: {failure.strerror or failure}.")
    except MemoryError:
        _refuse("There is not enough memory for this.")
    except click.Abort, KeyboardInterrupt:
        os._exit(130)  # an orderly exit would wait for the workers' draws


def _refuse(message: str) -> NoReturn:
    console.tell(f"robust-rank: {message}")
    sys.exit(2)


@click.group(
    commands=[ranking.rank, simulating.simulate, simulating.sweep],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="robust-rank")
def commands() -> None:
    """Rank items from pairwise comparisons when an adversary has corrupted some of them."""


@commands.command(context_settings={"ignore_unknown_options": True})
@options.plugin
@click.argument("streamlit_options", nargs=-1, type=click.UNPROCESSED)
def app(plugin: tuple[Path, ...], streamlit_options: tuple[str, ...]) -> None:
    """Open the app in a browser. Options go to Streamlit, such as --server.port 8600."""
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parents[1]
    home = package / "_app" if (package / "_app").is_dir() else package.parent  # a wheel, or a checkout
    streamlit(["run", str(home / "app.py"), *streamlit_options], prog_name="streamlit")
