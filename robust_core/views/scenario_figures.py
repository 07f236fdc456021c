"""Estimates beside the truth."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.special import softmax

from robust_core.comparisons import Floats
from robust_core.estimators import MethodLike
from robust_core.experiments.evaluation import CONTENDERS, as_contender, evaluate, label_of, name_of
from robust_core.simulation import Scenario
from robust_core.views.style import GREY, axis, faded, figure, literal, mark


def comparison(
    scenario: Scenario, *, methods: Iterable[MethodLike] = CONTENDERS, shown: MethodLike = "consensus"
) -> go.Figure:
    """Each method's error, above true against estimated weights for HMM and the `shown` method."""
    outcomes = {each.name: evaluate(scenario, each) for each in map(as_contender, methods)}
    errors = [outcome.metrics["error"] for outcome in outcomes.values()]
    labels = [literal(label_of(method)) for method in outcomes]
    traces: list[dict[str, Any]] = [
        {
            "type": "bar",
            "orientation": "h",
            "y": labels,
            "x": errors,
            "text": [f"{error:.3f}" for error in errors],
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": [mark(method).colour for method in outcomes]},
            "hoverinfo": "skip",
            "showlegend": False,
        }
    ]

    true, names = scenario.weights, [literal(name) for name in scenario.data.items]
    on_scatter = {"xaxis": "x2", "yaxis": "y2", "mode": "markers"}
    ends = [true.min(), true.max()]
    diagonal = {"x": ends, "y": ends, "mode": "lines", "line": {"color": GREY, "width": 1}}
    traces.append(on_scatter | diagonal | {"hoverinfo": "skip", "showlegend": False})
    for method in (method for method in dict.fromkeys(["hmm", name_of(shown)]) if method in outcomes):
        weights, look = softmax(outcomes[method].scores), mark(method)
        points = {
            "x": true,
            "y": weights,
            "name": literal(label_of(method)),
            "text": names,
            "marker": {"color": look.colour, "symbol": look.symbol, "size": 7 if len(true) <= 120 else 4},
            "hovertemplate": "%{text}<br>true %{x:.3g}, estimated %{y:.3g}",
        }
        traces.append(on_scatter | points)

    log = {"type": "log", "dtick": "D2" if np.ptp(np.log10(true)) < 2.2 else 1, "tickformat": ".1~g"}
    fixed = {"fixedrange": True, "automargin": False}  # measuring the labels would draw the chart twice
    return figure(
        traces,
        490,
        xaxis={"range": [0, max(0.1, *errors) * 1.2], "visible": False, **fixed},
        yaxis={"domain": [0.67, 1], "autorange": "reversed", "dtick": 1, "ticklabelstandoff": 4, **fixed},
        xaxis2=axis("True weight", anchor="y2", **log, **fixed),
        yaxis2=axis("Estimated weight", domain=[0, 0.57], anchor="x2", **log, **fixed),
        margin={"l": 76, "r": 8, "t": 30, "b": 50, "autoexpand": False},
        legend={"orientation": "h", "x": 0, "y": 0.57, "yanchor": "bottom"},
        title={"text": "Error: L1 distance from the true weights", "font": {"size": 14}, "x": 0},
    )


def weight_bars(names: Sequence[str], truth: Floats, estimates: Mapping[str, Floats]) -> go.Figure:
    """True weights beside each method's."""
    x = [literal(name) for name in names]
    hollow = {"color": faded(GREY, 0.25), "line": {"color": GREY, "width": 1.5}}
    traces = [{"type": "bar", "x": x, "y": truth, "name": "True", "marker": hollow}]
    for method, weights in estimates.items():
        look = {"color": mark(method).colour}
        traces.append({"type": "bar", "x": x, "y": weights, "name": literal(label_of(method)), "marker": look})
    return figure(
        traces, 210, xaxis=axis("Item", type="category", fixedrange=True), yaxis=axis("Weight", fixedrange=True)
    )
