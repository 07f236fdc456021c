"""The controls for a sweep of one's own."""

import re
from typing import Any

import streamlit as st

from pages.widgets import setting
from pages.widgets.address import AUTO, Address, Field, free_text, one_of, ranged
from robust_core import InputError
from robust_core.experiments.evaluation import CONTENDERS, label_of
from robust_core.experiments.studies import Study
from robust_core.views.sweep_figures import PARAMETER_LABELS

NOTHING = "none"
SUGGESTED = {
    "gamma": "0 0.05 0.1 0.15 0.2 0.25 0.3",
    "L": "10 100 1000 10000",
    "n": "10 20 50 100",
    "p": "0.15 0.3 0.6 1",
    "alpha": "0.02 0.1 0.3 0.7 0.9",
    "skew": "2 10 100 1000",
} | {name: " ".join(setting.SCENARIO_FIELDS[name].options) for name in ("attack", "graph", "weights")}


def _methods(text: str) -> list[str]:
    methods = re.findall(r"\w+", text)
    if not CONTENDERS.keys() >= set(methods):
        raise ValueError
    return methods


FIELDS = setting.SCENARIO_FIELDS | {
    "x": one_of("gamma", SUGGESTED),
    "x_values": free_text(),
    "y": one_of(NOTHING, [NOTHING, *SUGGESTED]),
    "y_values": free_text(),
    "trials": ranged(20, 1, 200, whole=True),
    "methods": Field(["hmm", "lp", "consensus"], _methods),
}


def _values(address: Address, axis: str) -> list[Any]:
    name, tip = address[axis], "Separate values with spaces."
    text = address.widget(st.text_input, f"{axis}_values", "Its values", placeholder=SUGGESTED[name], help=tip)
    values = []
    text = re.sub(r",(?=000\b)", "", text.strip(" ,;"))
    if unclear := re.search(r"(?<![\d.,])([1-9]\d{0,2},\d{3}|0,\d+)(?![\d.]|,\d)", text):
        raise InputError(f"{unclear[0]!r} may be one number or two. Write 1565 or 0.05, with spaces between values.")
    for word in re.split(r"[,;\s]+", text or SUGGESTED[name]):
        try:
            values.append(setting.SCENARIO_FIELDS[name].parse(word.replace("∞", "inf")))
        except ValueError:
            values.append(AUTO)
        if values[-1] == AUTO:
            raise InputError(f"{word!r} is not a value that the app takes for {name}. Try: {SUGGESTED[name]}")
    return list(dict.fromkeys(values))


def ask_for_design(address: Address) -> Study:
    """Draws the controls. A second parameter makes a heat map."""
    names = {name: PARAMETER_LABELS[name] for name in SUGGESTED}
    with st.sidebar:
        x = address.pick("x", "Sweep", names)
        x_place = st.container()
        y = address.pick("y", "And, as a heat map", {NOTHING: "Nothing else"} | names)
        y_place = st.container()
        methods = address.widget(st.multiselect, "methods", "Methods", list(CONTENDERS), format_func=label_of)
        trials = address.slider("trials", "Trials of each")
        st.caption("Whatever is not swept:")
        setting.scenario_controls(address)
        setting.weight_controls(address)
    with x_place:
        grid = {x: _values(address, "x")}
    if y == x:
        raise InputError("A heat map needs two different parameters.")
    second = None if y == NOTHING else y
    if second:
        with y_place:
            grid[second] = _values(address, "y")
    arguments = setting.chosen(address, setting.SCENARIO_FIELDS) | grid | {"trials": trials, "methods": methods}
    if "skew" in grid:
        arguments["weights"] = "skewed"
    return Study("Your own sweep", "", arguments, x, second, heat=bool(second))
