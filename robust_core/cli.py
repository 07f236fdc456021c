"""The `robust-rank` command. Each command imports what it needs, so that the others start fast."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from robust_core._common import blas, progress
from robust_core._common.defaults import SIMULATION
from robust_core._common.errors import InputError

SIMULATION_OPTIONS = {
    "n": "Items.",
    "p": "Chance that a pair is compared.  [default: 2 ln n / n]",
    "L": "Comparisons of each pair, or inf.",
    "alpha": "Share of all weight that a cut attack claims.",
    "gamma": "Corruption rate.",
    "attack": "An unknown name lists them all.",
    "graph": "erdos_renyi, complete, regular, communities or hubs.",
    "weights": "uniform, lognormal or skewed.",
    "skew": "Best weight over worst, for skewed weights.",
    "target": "The item that promote, bury or stuffing moves.",
}


def main() -> None:
    blas.limit_process()
    try:
        commands(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as asked:
        click.echo(asked.format_message())
    except (InputError, click.ClickException) as refusal:
        message = refusal.format_message() if isinstance(refusal, click.ClickException) else str(refusal)
        _tell(f"robust-rank: {message}")
        sys.exit(2)
    except click.Abort:
        sys.exit(130)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="robust-rank")
def commands() -> None:
    """Rank items from pairwise comparisons when an adversary has corrupted some of them."""


def _load_plugins(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> None:
    for path in paths:
        from robust_core.experiments.plugins import load_plugin

        methods, attacks = load_plugin(path)
        _tell(f"From {path.name}: methods: {', '.join(methods) or 'none'}; attacks: {', '.join(attacks) or 'none'}.")


_plugin_option = click.option(
    "--plugin",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE.py",
    callback=_load_plugins,
    expose_value=False,
    help="Run this file, and offer its functions as methods and attacks. Repeatable.",
)


@commands.command(context_settings={"ignore_unknown_options": True})
@_plugin_option
@click.argument("streamlit_options", nargs=-1, type=click.UNPROCESSED)
def app(streamlit_options: tuple[str, ...]) -> None:
    """Open the app in a browser. Options go to Streamlit, such as --server.port 8600."""
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    home = package / "_app" if (package / "_app").is_dir() else package.parent  # a wheel, or a checkout
    streamlit(["run", str(home / "app.py"), *streamlit_options], prog_name="streamlit")


@commands.command()
@_plugin_option
@click.argument("file")
@click.option("--method", default="consensus", show_default=True, help="asr, hmm, lp, majority or consensus.")
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True)
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Also write an HTML report.")
@click.option("--audit", "in_full", is_flag=True, help="Add the findings: detectability, fragility and voters.")
@click.option("--column", multiple=True, metavar="ROLE=NAME", help="Say which column plays a role. Repeatable.")
@click.option("--unranked", type=click.Choice(["skip", "last"]), default="skip", help="Items that a ballot omits.")
@click.option("--without-voter", multiple=True, metavar="NAME", help="Leave out a voter. Repeatable.")
@click.option("--keep", multiple=True, nargs=2, metavar="A B", help="Keep a pair, whatever the method says.")
@click.option("--drop", multiple=True, nargs=2, metavar="A B", help="Prune a pair, whatever the method says.")
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="An option of the method, such as budget=0.5.")
def rank(file: str, method: str, form: str, report: Path | None, in_full: bool, **given: Any) -> None:
    """Rank the items in FILE, or in standard input if FILE is -. JSON and the report hold the whole audit."""
    from robust_core import ranking
    from robust_core.estimators import as_method
    from robust_core.reading import load
    from robust_core.views import exports

    if report and report.exists() and Path(file).exists() and report.samefile(file):
        raise InputError("The report would overwrite the data. Give it another name.")
    columns: dict[str, list[str]] = {}
    for role, name in map(_assignment, given["column"]):
        columns.setdefault(role, []).append(name)
    options = {name: _value(text) for name, text in map(_assignment, given["option"])}
    as_method(method).check(options)
    with _showing_progress():
        data = load(sys.stdin.buffer if file == "-" else file, columns=columns or None, unranked=given["unranked"])
        data = data.without_voters(given["without_voter"])
        result = ranking.rank(data, method, keep=given["keep"], drop=given["drop"], **options)
        table, notes = result.table.reset_index(), result.notes
        if report or in_full or form == "json":
            from robust_core.diagnostics import Audit

            audit = Audit(result)
            notes = notes + audit.findings
        if report:
            from robust_core.views import report as render

            _write(report, render(audit))
    if form == "table":
        click.echo(exports.to_text(table))
    else:
        _emit(exports.to_csv(table) if form == "csv" else exports.to_json(audit.to_dict()) + "\n")
    for note in notes + exports.pruned_pairs(result):
        _tell(note)


def _simulation_options(command: Any) -> Any:
    for name, text in reversed(SIMULATION_OPTIONS.items()):
        default = f"  [default: {SIMULATION[name]}]" if name in SIMULATION else ""
        command = click.option(f"--{name}", name, metavar="VALUE", help=text + default)(command)
    return click.option("--seed", default=0, show_default=True)(
        click.option("--data", metavar="FILE", help="Attack these comparisons, taking ASR's weights as true.")(command)
    )


def _truth(file: str | None) -> Any:
    from robust_core import ranking

    return ranking.rank(file, "asr") if file else None


@commands.command()
@_plugin_option
@_simulation_options
@click.option("--truth", type=click.Path(dir_okay=False, path_type=Path), help="Also write the true weights.")
def simulate(seed: int, data: str | None, truth: Path | None, **given: str | None) -> None:
    """Print corrupted comparisons as CSV that `rank` reads."""
    from robust_core import simulation
    from robust_core.views import exports

    if truth and data and truth.exists() and Path(data).exists() and truth.samefile(data):
        raise InputError("The true weights would overwrite the data. Give them another name.")
    settings = {name: _setting(name, text) for name, text in given.items() if text is not None}
    scenario = simulation.simulate(**settings, seed=seed, truth=_truth(data))
    if truth:
        _write(truth, exports.to_csv(scenario.truth.reset_index()))
    _emit(exports.to_csv(scenario.data.to_frame().assign(corrupted=scenario.is_corrupted)))
    for note in [*scenario.notes, repr(scenario)[1:-1]]:
        _tell(note)


@commands.command()
@_plugin_option
@_simulation_options
@click.option("--trials", default=50, show_default=True)
@click.option("--methods", metavar="NAMES", help="Such as asr,lp,oracle.  [default: all five]")
@click.option("--option", multiple=True, metavar="METHOD.NAME=VALUE", help="Such as lp.budget=0.3,0.5. Repeatable.")
def sweep(
    seed: int, data: str | None, trials: int, methods: str | None, option: tuple[str, ...], **given: str | None
) -> None:
    """Run many draws on all cores, and print CSV. Any VALUE may be a list, such as --gamma 0.1,0.2."""
    import warnings

    from robust_core.experiments import sweeps
    from robust_core.views import exports

    grid: dict[str, Any] = {
        name: [_setting(name, each) for each in text.split(",")] for name, text in given.items() if text is not None
    }
    names = [name.strip() for name in methods.split(",")] if methods else None
    options: dict[str, dict[str, Any]] = {}
    for name, text in map(_assignment, option):
        method, _, own = name.partition(".")
        options.setdefault(method, {})[own] = [*map(_value, text.split(","))]
    with warnings.catch_warnings(record=True) as failures:
        table = sweeps.sweep(trials=trials, methods=names, seed=seed, truth=_truth(data), options=options, **grid)
    if (table.failure != "").all():
        raise InputError(table.failure.iloc[0])
    _emit(exports.to_csv(table))
    for failure in failures:
        _tell(str(failure.message))


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"Expected NAME=VALUE, not {text!r}.")
    return name.strip(), value


def _value(text: str) -> Any:
    """A number if the text is one. The library checks whichever it gets."""
    try:
        value = float(text)
    except ValueError:
        return text.strip()
    return int(value) if math.isfinite(value) and value.is_integer() else value


def _setting(name: str, text: str) -> Any:
    return text if name == "target" else _value(text)  # an item may be called 007


def _emit(text: str) -> None:
    click.echo(text.encode(), nl=False)  # as bytes, so files are UTF-8 on every system


def _tell(text: str) -> None:
    click.echo("".join(letter if letter.isprintable() else " " for letter in text), err=True)


def _write(path: Path, text: str) -> None:
    try:
        path.write_bytes(text.encode())
    except OSError as failure:
        raise InputError(f"Could not write {path}: {failure.strerror}.") from None


@contextmanager
def _showing_progress() -> Iterator[None]:
    """One line on a terminal's standard error, once the work has taken a second."""
    due = time.monotonic() + 1

    def show(task: str, done: float | None) -> None:
        nonlocal due
        if sys.stderr.isatty() and time.monotonic() > due:
            due = time.monotonic() + 0.2
            click.echo(f"\r\x1b[K{task}{'…' if done is None else f': {done:.0%}'}", nl=False, err=True)

    try:
        with progress.listen(show):
            yield
    finally:
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", nl=False, err=True)
