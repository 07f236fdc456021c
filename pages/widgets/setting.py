"""The Playground's settings: their place in the address, and links to them."""

import math
from typing import Any

from pages.widgets import sources
from pages.widgets.address import free_text, one_of, query, ranged, switch
from robust_core.estimators import METHODS
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS
from robust_core.teaching import presets
from robust_core.teaching.presets import AUTO, FACTORS, MAX_ITEMS, MAX_SEED, MIN_ITEMS, SIMULATED
from robust_core.views.stage.playground import SOURCES

PLAYGROUND = "pages/playground.py"
DEFAULTS = presets.PLAYGROUND

SCENARIO_FIELDS = {
    "n": ranged(DEFAULTS["n"], MIN_ITEMS, MAX_ITEMS, whole=True),
    "p": ranged(AUTO, 0, 1),
    "L": ranged(DEFAULTS["L"], 1, math.inf, whole=True),
    "alpha": ranged(DEFAULTS["alpha"], 1e-9, 1 - 1e-9),
    "gamma": ranged(DEFAULTS["gamma"], 0.0, 0.5),
    "attack": one_of(DEFAULTS["attack"], ATTACKS),
    "graph": one_of(DEFAULTS["graph"], GRAPHS),
    "weights": one_of(DEFAULTS["weights"], WEIGHTS),
    "skew": ranged(DEFAULTS["skew"], 1, 10**6),
    "seed": ranged(DEFAULTS["seed"], 0, MAX_SEED, whole=True),
}
FIELDS = SCENARIO_FIELDS | {
    "max_cycle_length": ranged(AUTO, 3, 8, whole=True),
    "threshold": ranged(AUTO, 0.001, 1),
    "budget": ranged(DEFAULTS["budget"], 0, 1),
    "confidence": ranged(DEFAULTS["confidence"], 0.01, 0.9999),
    "epsilon": ranged(AUTO, 0, 100),
    "data": one_of(SIMULATED, [*SOURCES, *sources.TITLES]),
    "shown": one_of(DEFAULTS["shown"], METHODS),
    "hide": switch(),
    "many": switch(),
    "focus": free_text(),
    "cycle": free_text(),
    "curve": switch(),
    "target": free_text(),
    "tampered": free_text(),
    "factor": ranged(1, min(FACTORS), max(FACTORS)),
}


def playground_query(**settings: Any) -> dict[str, str]:
    return query({name: settings.get(name, field.default) for name, field in FIELDS.items()})
