"""The controls for a sweep of one's own."""

import re
from typing import Any

import streamlit as st

from pages.widgets import setting
from pages.widgets.address import Address, Field, free_text, one_of, ranged
from robust_core import InputError
from robust_core._common.wording import labels
from robust_core.experiments.evaluation import CONTENDERS, label_of
from robust_core.experiments.plugins import PLUGGED_METHODS
from robust_core.experiments.studies import Study
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS, default_density
from robust_core.teaching.presets import ALPHAS, AUTO, SAMPLE_SIZES, SKEWS, densities
from robust_core.views.sweep_figures import PARAMETER_LABELS

NOTHING = "none"
VOTE_FIELDS = {
    "false_votes": ranged(AUTO, 0, 20_000, whole=True),
    "accounts": ranged(AUTO, 1, 20_000, whole=True),
    "cover": ranged(AUTO, 0, 20),
    "votes": ranged(AUTO, 100, 200_000, whole=True),
    "voters": ranged(AUTO, 1, 20_000, whole=True),
    "drift": ranged(AUTO, 0, 5),
}
SUGGESTED = {
    "gamma": "0 0.05 0.1 0.15 0.2 0.25 0.3",
    "L": "10 100 1000 10000",
    "n": "10 20 50 100",
    "p": "0.15 0.3 0.6 1",
    "alpha": "0.02 0.1 0.3 0.7 0.9",
    "skew": "2 10 100 1000",
    "attack": " ".join(name for name, attack in ATTACKS.items() if not attack.on_votes),
    "graph": " ".join(GRAPHS),
    "weights": " ".join(WEIGHTS),
    "false_votes": "0 20 40 80 160 320",
    "accounts": "1 5 10 20 40 80",
    "cover": "0 1 2 5 10",
    "votes": "2000 5000 10000 20000",
    "voters": "20 100 400 2000",
    "drift": "0 0.25 0.5 1",
}
VOTE_ATTACKS = " ".join(name for name, attack in ATTACKS.items() if attack.on_votes)


def _methods(text: str) -> list[str]:
    """A list as Python writes it, or bare names."""
    methods = re.findall(r"'(.*?)'", text) or re.findall(r"\w+", text)
    if not CONTENDERS.keys() >= set(methods):
        raise ValueError
    return list(dict.fromkeys(methods))


PARAMETERS = setting.SCENARIO_FIELDS | VOTE_FIELDS
FIELDS = PARAMETERS | {
    "x": one_of("gamma", SUGGESTED),
    "x_values": free_text(),
    "y": one_of(NOTHING, [NOTHING, *SUGGESTED]),
    "y_values": free_text(),
    "trials": ranged(20, 1, 200, whole=True),
    "methods": Field(["hmm", "lp", "consensus", *PLUGGED_METHODS], _methods),
}


def _values(address: Address, axis: str) -> list[Any]:
    name, tip = address[axis], "Separate values with spaces."
    usual = VOTE_ATTACKS if name == "attack" and ATTACKS[address["attack"]].on_votes else SUGGESTED[name]
    text = address.widget(st.text_input, f"{axis}_values", "Its values", placeholder=usual, help=tip)
    values = []
    text = re.sub(r",(?=000\b)", "", text.strip(" ,;"))
    if unclear := re.search(r"(?<![\d.,])([1-9]\d{0,2},\d{3}|0,\d+)(?![\d.]|,\d)", text):
        raise InputError(f"{unclear[0]!r} may be one number or two. Write 2500 or 0.05, with spaces between values.")
    for word in re.split(r"[,;\s]+", text or usual):
        try:
            values.append(PARAMETERS[name].parse(word.replace("∞", "inf")))
        except ValueError:
            values.append(AUTO)
        if values[-1] == AUTO:
            raise InputError(f"{word!r} is not a value that the app takes for {name}. Try: {usual}")
    return list(dict.fromkeys(values))


def _scenario_controls(address: Address) -> None:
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
        address.widget(st.number_input, "seed", "Seed", *PARAMETERS["seed"].options)
    if address.pick("weights", "True weights", labels(WEIGHTS)) == "skewed":
        address.scale("skew", "Best over worst weight, b", SKEWS)


def ask_for_study(address: Address) -> Study:
    """Draws the controls. A second parameter makes a heat map."""
    names = {name: PARAMETER_LABELS[name] for name in SUGGESTED}
    with st.sidebar:
        x = address.pick("x", "Sweep", names, resets=["x_values"])
        x_place = st.container()
        y = address.pick("y", "And, as a heat map", {NOTHING: "Nothing else"} | names, resets=["y_values"])
        y_place = st.container()
        methods = address.widget(st.multiselect, "methods", "Methods", list(CONTENDERS), format_func=label_of)
        trials = address.slider("trials", "Trials of each")
        st.caption("Whatever is not swept:")
        _scenario_controls(address)
        if on_votes := ATTACKS[address["attack"]].on_votes:
            for name, field in VOTE_FIELDS.items():
                address.scale(name, names[name], [AUTO, *map(field.parse, SUGGESTED[name].split())])
    with x_place:
        grid = {x: _values(address, "x")}
    second = None if y == NOTHING else y
    if second:
        with y_place:
            grid[second] = _values(address, "y")
    if y == x:
        raise InputError("A heat map needs two different parameters.")
    fixed = PARAMETERS if on_votes else setting.SCENARIO_FIELDS
    arguments = {name: address[name] for name in fixed if address[name] != AUTO}
    if "skew" in grid:
        arguments["weights"] = "skewed"
    attacks = grid.get("attack", [address["attack"]])
    if grid.keys() & {"false_votes", "accounts", "cover"} and not all(ATTACKS[name].on_votes for name in attacks):
        raise InputError(
            f"Only attacks on votes have false accounts. Choose one, such as “{ATTACKS['puppets'].label}”."
        )
    arguments |= grid | {"trials": trials, "methods": methods}
    return Study("Your own sweep", "", arguments, x, second, heat=bool(second))
