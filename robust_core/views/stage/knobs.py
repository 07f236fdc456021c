"""The Playground's controls."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from robust_core._common.wording import labels
from robust_core.comparisons import Comparisons
from robust_core.simulation import GRAPHS, WEIGHTS, default_density
from robust_core.simulation.adversary import Attack
from robust_core.teaching import presets
from robust_core.teaching.presets import AUTO, PRESETS, SIMULATED
from robust_core.views.stage.parts import Controls, Part, Values, as_json, fold, group

TWENTIETHS = [step / 20 for step in range(1, 21)]


def preset_picker(values: Values) -> Part:
    titles = {"": "Choose a preset"} | {name: preset.title for name, preset in PRESETS.items()}
    sets = {
        name: {field: as_json(value) for field, value in (presets.PLAYGROUND | dict(preset.settings)).items()}
        for name, preset in PRESETS.items()
    }
    return Controls({"preset": presets.preset_of(values)}).select("preset", "Preset", titles, sets=sets | {"": {}})


def sample_size(controls: Controls, **more: Any) -> Part:
    tip = "∞ reports each pair's exact probability."
    return controls.slider("L", "Comparisons a pair, L", presets.SAMPLE_SIZES, help=tip, **more)


def sliders(values: Values, attack: Attack, honest: Comparisons | None) -> Part:
    """Where the honest data decides n or L, their sliders rest at what it has."""
    real = values["data"] != SIMULATED
    if honest and real:
        values = {**values, "n": honest.n_items}
    if honest and (real or attack.on_votes):
        values = {**values, "L": math.inf if honest.exact else round(float(np.median(honest.count)))}
    if complete := values["graph"] == "complete" and not real:
        values = {**values, "p": 1}
    controls, usual = Controls(values), 1 if real else default_density(values["n"])
    densities = TWENTIETHS[1:-1] if real else [p for p in presets.densities(values["n"]) if p != usual]
    return group(
        "sliders",
        controls.slider("n", "Items, n", presets.ITEM_COUNTS, disabled=real),
        controls.slider(
            "p",
            "Pairs compared, p",
            [*densities, AUTO],
            usual,
            help="The share of the data's pairs that is used."
            if real
            else "The share of all pairs. It starts at the connectivity threshold, ln n / n. Auto is 2 ln n / n.",
            disabled=complete,
        ),
        sample_size(controls, disabled=real or attack.on_votes),
        controls.slider(
            "alpha",
            "Weight claimed for S, α",
            presets.ALPHAS,
            help="The lies say that the attacked set S holds this share of all the weight.",
            disabled=not attack.uses_alpha,
        ),
        controls.slider(
            "gamma",
            "Corruption rate, γ",
            [step / 200 for step in range(101)],
            help=attack.summary,
            disabled=attack.name == "whole_cut",
        ),
    )


def pickers(values: Values, attacks: Mapping[str, Attack], sources: Mapping[str, str], items: tuple[str, ...]) -> Part:
    attack, real = attacks[values["attack"]], values["data"] != SIMULATED
    controls = Controls({**values, "target": values["target"] if values["target"] in items else ""})
    targets = {"": "The attack's own choice"} | {item: item for item in items}
    skewed = not real and values["weights"] == "skewed"
    return group(
        "pickers",
        controls.select("attack", "Attack", labels(attacks), help=attack.summary),
        controls.select("target", "Target", targets) if attack.takes_target else None,
        group(
            "row",
            controls.select("graph", "Graph", labels(GRAPHS), disabled=real),
            controls.whole("seed", "Seed", presets.MAX_SEED),
        ),
        fold(
            "Advanced",
            controls.select("data", "Honest data", sources),
            controls.select("weights", "True weights", labels(WEIGHTS), disabled=real),
            controls.slider("skew", "Best over worst weight, b", presets.SKEWS, disabled=not skewed),
            *_lp_controls(controls),
        ),
    )


def _lp_controls(controls: Controls) -> list[Part]:
    return [
        controls.slider(
            "max_cycle_length", "Longest cycle tested", [AUTO, *range(3, 9)], help="Auto: 4 + ln n / ln(np)."
        ),
        controls.slider(
            "threshold",
            "Pruning threshold",
            [AUTO, 0.02, *TWENTIETHS],
            help="Pairs whose blame x(e) reaches this are pruned. Auto: ln(np) / (5 ln n).",
        ),
        controls.slider(
            "budget",
            "Budget for each item",
            [0.004, 0.01, *TWENTIETHS],
            help="The most blame that one item may carry, as a share of its pairs. The paper: ln(np) / (125 ln n).",
        ),
        controls.slider(
            "confidence",
            "Confidence",
            [0.1, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999],
            help="The chance that sampling noise alone makes no cycle look inconsistent.",
        ),
        controls.slider(
            "epsilon",
            "ε of Definition 3",
            [AUTO, 0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 3.2],
            help="Auto tests cycles by exact binomial intervals. A number uses the paper's bounds with that ε.",
        ),
    ]
