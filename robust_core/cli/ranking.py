"""`robust-rank rank`."""

from pathlib import Path
from typing import Any

import click

from robust_core.cli import console, files, options


@click.command()
@click.argument("file")
@click.option("--method", default="consensus", show_default=True, help="asr, hmm, lp, majority, or a plug-in's.")
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="An option of the method, such as budget=0.5.")
@click.option(
    "--adjust",
    multiple=True,
    metavar="side|COLUMN|COL_A,COL_B",
    help="Allow for home or first place, a column, or the difference of two. Repeatable.",
)
@click.option("--scale", type=click.Choice(["score", "weight", "elo"]), default="score", show_default=True)
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True)
@click.option("--report", type=options.File(writable=True), help="Also write an HTML report.")
@click.option("--audit", "in_full", is_flag=True, help="Add the findings on voters, pairs, bursts and first place.")
@options.reading
@click.option("--trust-voter", multiple=True, metavar="NAME", help="Count a voter in full, even if discounted.")
@click.option("--keep", multiple=True, nargs=2, metavar="A B", help="Keep a pair, whatever the method says.")
@click.option("--drop", multiple=True, nargs=2, metavar="A B", help="Prune a pair, whatever the method says.")
@options.plugin
def rank(file: str, method: str, scale: str, form: str, report: Path | None, in_full: bool, **given: Any) -> None:
    """Rank the items in FILE, or in standard input if FILE is -. JSON and the report hold the whole audit."""
    from robust_core import ranking
    from robust_core.estimators import as_method
    from robust_core.estimators.adjusting import columns_for
    from robust_core.views import exports

    files.protect([file, *given["plugin"]], report)
    own = {name: options.value_of(text) for name, text in map(options.assignment, given["option"])}
    if given["adjust"]:
        own["adjust"] = [tuple(term.split(",")) if "," in term else term for term in given["adjust"]]
    if given["trust_voter"]:
        own["trust"] = given["trust_voter"]
    as_method(method).check(own)
    with console.working():
        data = options.read(file, given, carry=columns_for(own.get("adjust", ())))
        result = ranking.rank(data, method, keep=given["keep"], drop=given["drop"], **own)
        table, notes = result.table_on(scale).reset_index(), result.notes
        if report or in_full or form == "json":
            from robust_core.diagnostics import Audit
            from robust_core.diagnostics.findings import with_level

            audit = Audit(result)
            notes = [note for note in notes if getattr(note, "kind", "") != "discounted"]  # a finding says it
            notes += map(with_level, audit.findings)
        if report:
            from robust_core.views import report as render

            files.write(report, render(audit, scale=scale, source="" if file == "-" else Path(file).name))
        if form == "json":
            text = exports.to_json(audit.to_dict(scale)) + "\n"
        else:
            text = exports.to_csv(table) if form == "csv" else exports.to_text(table, scale) + "\n"
    console.emit(text)
    console.tell(exports.scale_line(scale), *notes, *exports.set_aside(result))
