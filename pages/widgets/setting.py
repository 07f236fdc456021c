"""The Playground's settings: their place in the address, their controls, and links to them."""

import math
from collections.abc import Mapping
from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets import sources
from pages.widgets.address import AUTO, Address, free_text, one_of, query, ranged, switch
from robust_core._common.wording import labels
from robust_core.estimators import METHODS
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS, default_density
from robust_core.teaching import presets
from robust_core.teaching.presets import ALPHAS, FACTORS, MAX_ITEMS, MAX_SEED, MIN_ITEMS, SAMPLE_SIZES, densities
from robust_core.views.stage.playground import SOURCES

PLAYGROUND = "pages/playground.py"
SIMULATED = presets.SIMULATED
DEFAULTS = presets.PLAYGROUND
MAX_PAIRS = 125_000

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


def chosen(address: Address, names: Mapping[str, Any]) -> dict[str, Any]:
    """These values as arguments for the library, which has its own defaults for what is AUTO."""
    return {name: address[name] for name in names if address[name] != AUTO}


def playground_query(**settings: Any) -> dict[str, str]:
    return query({name: settings.get(name, field.default) for name, field in FIELDS.items()})


def truth(address: Address) -> rc.Ranking | None:
    return None if address["data"] == SIMULATED else truth_of(address["data"])


def truth_of(name: str) -> rc.Ranking:
    if (pairs := sources.data(name).n_pairs) > MAX_PAIRS:
        raise rc.InputError(
            f"The app attacks at most {MAX_PAIRS:,} pairs, and this data has {pairs:,}. Use rc.simulate."
        )
    return sources.as_truth(name)


def scenario_controls(address: Address) -> None:
    """Streamlit's own widgets for a scenario, on a page where no picture follows them."""
    attack, n = ATTACKS[address["attack"]], address.slider("n", "Items, n")
    stops = [AUTO, *(p for p in densities(n) if p != default_density(n))]
    address.scale("p", "Share of pairs compared, p", stops, default_density(n), disabled=address["graph"] == "complete")
    address.scale("L", "Comparisons a pair, L", SAMPLE_SIZES, disabled=attack.on_votes)
    address.scale("alpha", "Weight claimed for the set S, α", ALPHAS, disabled=not attack.uses_alpha)
    address.slider("gamma", "Corruption rate, γ", 0.005, help=attack.summary, disabled=address["attack"] == "whole_cut")
    address.pick("attack", "Attack", labels(ATTACKS), help=attack.summary)
    graph, seed = st.columns([3, 2])
    with graph:
        address.pick("graph", "Graph", labels(GRAPHS))
    with seed:
        address.widget(st.number_input, "seed", "Seed", *SCENARIO_FIELDS["seed"].options)


def weight_controls(address: Address) -> None:
    if address.pick("weights", "True weights", labels(WEIGHTS)) == "skewed":
        address.scale("skew", "Best over worst weight, b", presets.SKEWS)
