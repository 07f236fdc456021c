"""The stage's small pictures: errors, their curves, places and weights."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from robust_core.comparisons import Floats
from robust_core.experiments.evaluation import Outcome
from robust_core.views.graph_view import MAX_ITEMS
from robust_core.views.stage.bench import Bench, Draw
from robust_core.views.stage.parts import Part, fold, text
from robust_core.views.style import GREY, mark

Outcomes = Mapping[str, Outcome | str | None]

LEAST_SCALE = 0.5  # so that small errors look small
GAMMAS = [step / 50 for step in range(26)]
COLUMNS = {
    "rank_agreement": ("Order", "Agreement with the true order, from −1 to 1 (Kendall's τ)", ".2f"),
    "recall": ("Lies found", "The share of the corrupted pairs that were pruned (recall)", ".0%"),
    "precision": ("Rightly pruned", "The share of the pruned pairs that were corrupted (precision)", ".0%"),
}
COLUMNS_EXPLAINED = " ".join(f"{head}: {meaning[0].lower()}{meaning[1:]}." for head, meaning, _ in COLUMNS.values())


def errors(bench: Bench, outcomes: Outcomes, others: Iterable[Mapping[str, float]] = ()) -> Part:
    """A bar for each method, with a tick for each of the `others` draws."""
    rows, others = [], list(others)
    for name, outcome in outcomes.items():
        method = bench.methods[name]
        row: dict[str, Any] = {"label": method.label, "help": method.summary, "bars": [], "cells": [""] * len(COLUMNS)}
        row["ticks"] = [round(other[name], 4) for other in others if name in other]
        if isinstance(outcome, Outcome):
            metrics = outcome.metrics
            row["bars"] = [[metrics["error"], f"{metrics['error']:.3f}", mark(name).colour]]
            row["cells"] = ["–" if math.isnan(metrics[m]) else format(metrics[m], c[2]) for m, c in COLUMNS.items()]
        else:
            row["bars"] = [[0, "no answer" if outcome else "…", GREY]]
        rows.append(row)
    heads = [("Error", "The summed distance between the estimated and the true weights, from 0 to 2 (L1)")]
    return _bars("errors", [*heads, *(column[:2] for column in COLUMNS.values())], rows, LEAST_SCALE)


def pruned_counts(bench: Bench, outcomes: Outcomes) -> Part:
    """What can be said of the methods without the truth."""
    rows = []
    for name, outcome in outcomes.items():
        if isinstance(outcome, Outcome) and outcome.ranking:
            count = int(outcome.ranking.pruned.sum())
            rows.append({"label": bench.methods[name].label, "bars": [[count, f"{count:,}", mark(name).colour]]})
    return _bars("pruned", [("Pairs pruned", "")], rows, 1)


def weights(names: Sequence[str], truth: Floats, estimate: Floats, method: str) -> Part:
    rows = [
        {"label": f"Item {name}", "bars": [[true, f"{true:.1%}", GREY], [found, f"{found:.1%}", mark(method).colour]]}
        for name, true, found in zip(names, truth.tolist(), estimate.tolist(), strict=True)
    ]
    return _bars("weights", [("Weights: the truth in grey, and under it the estimate", "")], rows, 1.5 * truth.max())


def _bars(name: str, heads: Sequence[Sequence[Any]], rows: list[Any], least: float) -> Part:
    reach = [value for row in rows for value in (*(bar[0] for bar in row["bars"]), *row.get("ticks", ()))]
    return {"kind": "bars", "name": name, "heads": heads, "rows": rows, "scale": float(max([least, *reach]))}


def curve(bench: Bench, draw: Draw, stops: Iterable[float], patient: bool) -> tuple[Part, bool]:
    """Each method's error at the stops below this draw's γ and at its own, and whether some are still to come."""
    gamma = dict(draw.settings)["gamma"]
    wanted = {draw.but(gamma=at): at for at in (*(stop for stop in stops if stop < gamma), gamma)}
    known = bench.errors(list(wanted), patient)
    lines = [
        {
            "label": method.label,
            "colour": mark(name).colour,
            "dash": mark(name).dash,
            "points": [[wanted[each], round(errors[name], 4)] for each, errors in known.items() if name in errors],
        }
        for name, method in bench.methods.items()
    ]
    return {"kind": "curve", "lines": lines, "at": gamma, "least": LEAST_SCALE}, len(known) < len(wanted)


def places(names: Sequence[str], columns: Sequence[tuple[str, str, Floats]], lit: Iterable[int] = ()) -> Part:
    """Orders side by side, best first. A column is a heading, the method that gives its colour, and scores."""
    orders = [np.argsort(-scores.round(9), kind="stable") for _, _, scores in columns]
    items = np.sort(orders[0][:MAX_ITEMS])
    return {
        "kind": "places",
        "count": len(names),
        "items": items.tolist(),
        "names": [names[item] for item in items],
        "lit": [int(item) for item in lit],
        "columns": [
            {"label": label, "colour": mark(method).colour if method else "", "at": np.argsort(order)[items].tolist()}
            for (label, method, _), order in zip(columns, orders, strict=True)
        ],
    }


def glossary(bench: Bench) -> Part:
    lines = [
        "An item of weight u beats one of weight v with the chance u / (u + v). Larger items have higher estimates.",
        "γ is how much the adversary may corrupt. A cut attack claims that a set S holds the share α of all weight.",
        "A method prunes a pair when it leaves it out as a lie.",
        *(f"{method.label}: {method.summary}" for method in bench.methods.values()),
        "Error: the summed distance between the estimated and the true weights, from 0 to 2.",
        COLUMNS_EXPLAINED,
        "Other draws: the same setting with other seeds. Each is a tick beside this draw's bar.",
        "Contested: the data supports another place for the item about as well.",
        "Shading: the share of the cycles of three or four pairs through a pair that are inconsistent.",
    ]
    return fold("What is all this?", *(text(line, "aside") for line in lines))
