"""The Playground's settings: their place in the address, their controls, and links to them."""

import math
from collections.abc import Mapping
from typing import Any

import streamlit as st

import robust_core as rc
from pages.widgets import sources
from pages.widgets.address import AUTO, Address, free_text, labels, one_of, query, ranged, switch
from robust_core.estimators import METHODS
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS, default_density
from robust_core.teaching.presets import ALPHAS, MAX_ITEMS, MIN_ITEMS, PRESETS, SAMPLE_SIZES, densities

PLAYGROUND = "pages/playground.py"
SIMULATED = "simulated"
MAX_PAIRS = 125_000

SCENARIO_FIELDS = {
    "n": ranged(50, MIN_ITEMS, MAX_ITEMS, whole=True),
    "p": ranged(AUTO, 0, 1),
    "L": ranged(1565, 1, math.inf, whole=True),
    "alpha": ranged(0.02, 1e-9, 1 - 1e-9),
    "gamma": ranged(0.1, 0.0, 0.5),
    "attack": one_of("cut", ATTACKS),
    "graph": one_of("erdos_renyi", GRAPHS),
    "weights": one_of("uniform", WEIGHTS),
    "skew": ranged(10, 1, 10**6),
    "seed": ranged(0, 0, 10**9, whole=True),
}
LP_FIELDS = {
    "max_cycle_length": ranged(AUTO, 3, 8, whole=True),
    "threshold": ranged(AUTO, 0.001, 1),
    "budget": ranged(1.0, 0, 1),
    "confidence": ranged(0.95, 0.01, 0.9999),
    "epsilon": ranged(AUTO, 0, 100),
}
VIEW_FIELDS = {"hide": switch(), "many": switch(), "focus": free_text()}
FIELDS = (
    SCENARIO_FIELDS
    | LP_FIELDS
    | {"data": one_of(SIMULATED, [SIMULATED, *sources.TITLES]), "shown": one_of("lp", METHODS)}
    | VIEW_FIELDS
)


def chosen(address: Address, names: Mapping[str, Any]) -> dict[str, Any]:
    """These values as arguments for the library, which has its own defaults for what is AUTO."""
    return {name: address[name] for name in names if address[name] != AUTO}


def playground_query(**settings: Any) -> dict[str, str]:
    return query({name: settings.get(name, field.default) for name, field in FIELDS.items()})


def truth(address: Address) -> rc.Ranking | None:
    if address["data"] == SIMULATED:
        return None
    if (pairs := sources.data(address["data"]).n_pairs) > MAX_PAIRS:
        raise rc.InputError(
            f"The app attacks at most {MAX_PAIRS:,} pairs, and this data has {pairs:,}. Use rc.simulate."
        )
    return sources.as_truth(address["data"])


def preset_picker(address: Address) -> str:
    """Returns what to look at, if the settings are a preset's."""
    differing = {name: value for name, value in address.values.items() if value != address.defaults[name]}
    for name in [*VIEW_FIELDS, "shown"]:
        differing.pop(name, None)
    current = next(
        (name for name, preset in PRESETS.items() if {**preset.settings, "shown": 0} == {**differing, "shown": 0}),
        None,
    )
    st.session_state.preset = current

    def apply() -> None:
        if st.session_state.preset:
            address.update(**address.defaults | dict(PRESETS[st.session_state.preset].settings))

    st.selectbox(
        "Preset",
        list(PRESETS),
        index=None,
        format_func=lambda name: PRESETS[name].title,
        placeholder="Choose a preset",
        key="preset",
        on_change=apply,
        label_visibility="collapsed",
    )
    return PRESETS[current].look_at if current else ""


def sample_size_slider(address: Address, **options: Any) -> float:
    tip = "∞ reports each pair's exact probability."
    return address.scale("L", "Comparisons a pair, L", SAMPLE_SIZES, help=tip, **options)


def scenario_controls(address: Address, *, real: bool = False) -> None:
    attack = ATTACKS[address["attack"]]
    n = address.slider("n", "Items, n", disabled=real)
    usual = 1 if real else default_density(n)
    stops = [step / 20 for step in range(2, 20)] if real else [p for p in densities(n) if p != usual]
    address.scale(
        "p",
        "Share of pairs compared, p",
        [*stops, AUTO],
        usual,
        help="The slider starts at the connectivity threshold, ln n / n. Auto is the paper's 2 ln n / n.",
        disabled=address["graph"] == "complete" and not real,
    )
    sample_size_slider(address, disabled=real)
    address.scale(
        "alpha",
        "Weight claimed for the set S, α",
        ALPHAS,
        help="The lies say that the attacked set S holds this share of all the weight.",
        disabled=not attack.uses_alpha,
    )
    address.slider("gamma", "Corruption rate, γ", 0.005, help=attack.summary, disabled=address["attack"] == "whole_cut")
    address.pick("attack", "Attack", labels(ATTACKS), help=attack.summary)
    graph, seed = st.columns([3, 2])
    with graph:
        address.pick("graph", "Graph", labels(GRAPHS), disabled=real)
    with seed:
        address.widget(st.number_input, "seed", "Seed", *SCENARIO_FIELDS["seed"].options)


def weight_controls(address: Address, *, real: bool = False) -> None:
    if address.pick("weights", "True weights", labels(WEIGHTS), disabled=real) == "skewed":
        address.scale("skew", "Best over worst weight, b", [1, 2, 5, 10, 20, 50, 100, 1000, 10_000])


def lp_controls(address: Address) -> None:
    address.scale("max_cycle_length", "Longest cycle tested", [AUTO, *range(3, 9)], help="Auto: 4 + ln n / ln(np).")
    tip = "Pairs whose blame x(e) reaches this are pruned. Auto: ln(np) / (5 ln n)."
    address.scale("threshold", "Pruning threshold", [AUTO, 0.02, *(step / 20 for step in range(1, 21))], help=tip)
    tip = "The most blame that one item may carry, as a share of its pairs. The paper prints ln(np) / (125 ln n)."
    address.scale("budget", "Budget for each item", [0.004, 0.01, *(step / 20 for step in range(1, 21))], help=tip)
    tip = "The chance that sampling noise alone makes no cycle look inconsistent."
    address.scale("confidence", "Confidence", [0.1, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999], help=tip)
    tip = "Auto tests cycles by exact binomial intervals. A number uses the paper's bounds with that ε."
    address.scale("epsilon", "ε of Definition 3", [AUTO, 0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 3.2], help=tip)
