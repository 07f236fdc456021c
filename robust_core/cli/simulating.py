"""`robust-rank simulate` and `robust-rank sweep`."""

import itertools
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import click

from robust_core._common.defaults import SIMULATION
from robust_core._common.errors import InputError
from robust_core.cli import console, files, options

PARAMETERS = {
    "n": "Items.",
    "p": "Chance that a pair is compared.  [default: 2 ln n / n]",
    "L": "Comparisons of each pair, or inf.",
    "alpha": "Share of all weight that a cut attack claims.",
    "gamma": "Corruption rate.",
    "attack": "An unknown name lists them all.",
    "graph": "erdos_renyi, complete, regular, communities or hubs.",
    "weights": "uniform, lognormal or skewed.",
    "skew": "Best weight over worst, for skewed weights.",
    "target": "The item that an attack moves.",
    "votes": "Honest votes, in a log that replaces the L comparisons of each pair.",
    "voters": "Honest voters in that log.",
    "drift": "Spread of the items' honest change in score over the log.",
    "false_votes": "Votes that an attack on votes casts.  [default: set by gamma]",
    "accounts": "Accounts that it casts them from.",
    "cover": "Ordinary votes that they cast for each false one.",
}


def _parameter(name: str, text: str) -> Any:
    default = f"  [default: {SIMULATION[name]}]" if name in SIMULATION else ""
    return click.option(f"--{name.replace('_', '-')}", name, metavar="VALUE", help=text + default)


_setting = options.together(
    *(_parameter(name, text) for name, text in PARAMETERS.items()),
    click.option("--seed", default=SIMULATION["seed"], show_default=True),
    click.option("--data", metavar="FILE", help="Attack these comparisons, taking ASR's weights as true."),
    options.reading,
    options.plugin,
)


@click.command()
@click.option("--truth", type=options.File(writable=True), help="Also write the true weights.")
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="An option of a plug-in's attack. Repeatable.")
@_setting
def simulate(truth: Path | None, option: tuple[str, ...], **given: Any) -> None:
    """Print corrupted comparisons as CSV that `rank` reads: a pair a row, or a vote a row for a log of votes."""
    from robust_core import simulation
    from robust_core.views import exports

    files.protect([given["data"], *given["plugin"]], truth)
    settings = {name: _value(name, given[name]) for name in PARAMETERS if given[name] is not None}
    if own := {name.rpartition(".")[2]: [options.value_of(text)] for name, text in map(options.assignment, option)}:
        (settings["attack"],) = _variants(settings.get("attack", SIMULATION["attack"]), own)
    with console.working():
        scenario = simulation.simulate(**settings, seed=given["seed"], truth=_real(given))
    if truth:
        files.write(truth, exports.to_csv(scenario.truth.reset_index()))
    data, lies = scenario.data, scenario.is_corrupted
    if not data.has_accounts or (scenario.is_false is None and not {"votes", "voters", "drift"} & set(settings)):
        table = data.to_frame().assign(corrupted=lies)
    else:
        table = data.to_log().convert_dtypes()
        table["corrupted"] = lies[data.rows.pair] if scenario.is_false is None else scenario.is_false
    console.emit(exports.to_csv(table))
    console.tell(*scenario.notes, repr(scenario)[1:-1])
    if scenario.target is not None:
        console.tell(f"The target is {data.items[scenario.target]}.")


@click.command()
@click.option("--trials", default=50, show_default=True)
@click.option("--methods", metavar="NAMES", help="Such as asr,lp,oracle.  [default: all but the oracle]")
@click.option(
    "--option", multiple=True, metavar="OWNER.NAME=VALUE", help="Of a method or an attack, as lp.budget=0.3,0.5."
)
@_setting
def sweep(trials: int, methods: str | None, option: tuple[str, ...], **given: Any) -> None:
    """Run many draws on all cores, and print CSV. Any VALUE may be a list, such as --gamma 0.1,0.2."""
    from robust_core.experiments import sweeps
    from robust_core.views import exports

    files.protect([given["data"], *given["plugin"]])
    lists = {name: given[name].split(",") for name in PARAMETERS if given[name] is not None}
    grid: dict[str, Any] = {name: [_value(name, text) for text in texts] for name, texts in lists.items()}
    names = [name.strip() for name in methods.split(",")] if methods else None
    own: dict[str, dict[str, Any]] = {}
    for name, text in map(options.assignment, option):
        owner, dot, keyword = name.partition(".")
        if not dot:
            raise InputError(f"Say whose option {name!r} is, as in lp.budget=0.5.")
        if names and owner not in (*names, *grid.get("attack", ())):
            raise InputError(f"{name} would change nothing, as {owner!r} is not among --methods, nor an --attack.")
        own.setdefault(owner, {})[keyword] = [*map(options.value_of, text.split(","))]
    if "attack" in grid:
        grid["attack"] = [each for name in grid["attack"] for each in _variants(name, own.pop(name, {}))]
    with warnings.catch_warnings(record=True) as failures:
        table = sweeps.sweep(
            trials=trials,
            methods=names,
            seed=given["seed"],
            truth=_real(given),
            options=own,
            progress=console.watched(),
            **grid,
        )
    if (table.failure != "").all():
        raise InputError(table.failure.iloc[0])
    console.emit(exports.to_csv(table))
    console.tell(*(str(failure.message) for failure in failures))


def _variants(attack: str, own: dict[str, list[Any]]) -> list[Any]:
    """A plug-in's attack, with each combination of these values for its options."""
    from robust_core.simulation import as_attack

    if not own:
        return [attack]
    if (function := as_attack(attack).function) is None:
        raise InputError(f"The attack {attack!r} has no options. Only a plug-in's may have.")
    return [partial(function, **dict(zip(own, values, strict=True))) for values in itertools.product(*own.values())]


def _value(name: str, text: str) -> Any:
    return text if name == "target" else options.value_of(text)  # an item may be called 007


def _real(given: dict[str, Any]) -> Any:
    """The ranking to take as true, if there is real data to attack."""
    from robust_core import ranking

    return ranking.rank(options.read(given["data"], given), "asr") if given["data"] else None
