"""Figures of a sweep's table."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from robust_core._common.wording import number
from robust_core.diagnostics.cuts.verification import THRESHOLD
from robust_core.estimators import MethodLike
from robust_core.experiments.evaluation import METRICS, label_of, name_of
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS
from robust_core.views.style import GREY, VERMILION, axis, faded, figure, mark

PARAMETER_LABELS = {
    "gamma": "Corruption rate γ",
    "L": "Comparisons a pair, L",
    "n": "Items, n",
    "p": "Density p",
    "alpha": "Claimed share α",
    "skew": "Skew b",
    "attack": "Attack",
    "graph": "Graph",
    "weights": "Weights",
    "target": "Target",
}
CHOICE_LABELS = {name: entry.label for choices in (ATTACKS, GRAPHS, WEIGHTS) for name, entry in choices.items()}
MAX_DOTS = 2000


def _text(value: Any) -> str:
    return CHOICE_LABELS.get(value, value) if isinstance(value, str) else number(value)


def _along(table: pd.DataFrame, name: str) -> tuple[pd.Series, dict[str, Any]]:
    """A parameter's values as coordinates, and an axis that suits them."""
    values, title = table[name], PARAMETER_LABELS.get(name, name)
    if not pd.api.types.is_numeric_dtype(values) or np.isinf(values).any():
        order = [_text(value) for value in sorted(values.unique())]
        return values.map(_text), axis(title, type="category", categoryarray=order)
    wide = values.min() > 0 and values.max() >= 50 * values.min()
    return values, axis(title, type="log", dtick=1) if wide else axis(title)


def curves(
    table: pd.DataFrame,
    x: str,
    metric: str = "error",
    *,
    average: str = "mean",
    panel: str | None = None,
    height: int = 400,
) -> go.Figure:
    """Each method's mean or median against `x`, over a band that holds the middle half of the trials.

    `panel` names a second parameter, whose values are drawn side by side.
    """
    coordinates, x_axis = _along(table, x)
    table = table.assign(at=coordinates).sort_values(x, kind="stable")
    panels = list(table.groupby(panel)) if panel else [(None, table)]
    log_log = x == "L" and metric == "error" and x_axis.get("type") == "log"
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {
        "yaxis": axis(METRICS[metric], **{"type": "log", "dtick": 1} if log_log else {"rangemode": "tozero"})
    }
    for index, (value, part) in enumerate(panels):
        suffix, width = str(index + 1) if index else "", 1 / len(panels)
        title = f"{PARAMETER_LABELS.get(x, x)}, at {panel} = {_text(value)}" if panel else PARAMETER_LABELS.get(x, x)
        layout[f"xaxis{suffix}"] = x_axis | axis(
            title, domain=[index * width, (index + 1) * width - 0.03 * bool(panel)]
        )
        for method, rows in part.groupby("method", sort=False):
            cells, look = rows.groupby("at", sort=False)[metric], mark(str(method))
            middle, low, high = cells.agg(average), cells.quantile(0.25), cells.quantile(0.75)
            shared = {"xaxis": f"x{suffix}", "legendgroup": method}
            band = {
                "fill": "toself",
                "fillcolor": faded(look.colour, 0.13),
                "mode": "none",
                "hoverinfo": "skip",
            }
            outline = pd.concat([low, high[::-1]]).dropna()
            traces.append(shared | band | {"x": outline.index, "y": outline, "showlegend": False})
            line = {
                "mode": "lines+markers",
                "line": {"color": look.colour, "dash": look.dash, "width": 2},
                "marker": {"symbol": look.symbol, "size": 8},
            }
            traces.append(
                shared | line | {"x": middle.index, "y": middle, "name": label_of(str(method)), "showlegend": not index}
            )
        if log_log:
            ends = np.array([part.L.min(), part.L.max()])
            lowest = part[ends[1] == part.L].groupby("method").error.median().min()
            guide = {
                "x": ends,
                "y": 0.6 * lowest * np.sqrt(ends[1] / ends),
                "line": {"color": GREY, "width": 1},
            }
            traces.append(
                guide | {"xaxis": f"x{suffix}", "mode": "lines", "name": "Slope of 1/√L", "showlegend": not index}
            )
    if x == "gamma" and table.gamma.min() < THRESHOLD < table.gamma.max():
        layout["shapes"] = [_threshold_line(THRESHOLD)]
    return figure(traces, height, showlegend=True, **layout)


def _threshold_line(x: float) -> dict[str, Any]:
    label = {
        "text": "γ = 1/4",
        "textposition": "end",
        "textangle": 0,
        "yanchor": "bottom",
        "font": {"color": VERMILION, "size": 14},
    }
    line = {"color": VERMILION, "width": 4, "dash": "dash"}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line, "label": label}


def phase_diagram(
    table: pd.DataFrame, x: str, y: str, metric: str = "error", *, method: MethodLike, average: str = "mean"
) -> go.Figure:
    """One method's mean or median over two parameters. With γ across, Theorem 2's threshold is drawn."""
    cells = table[table.method == name_of(method)].groupby([y, x])[metric].agg(average).unstack()
    heat = {
        "type": "heatmap",
        "z": cells.to_numpy(),
        "colorscale": "Cividis",
        "zmin": min(0, table[metric].min()),
        "colorbar": {"title": {"text": METRICS[metric], "side": "right"}, "thickness": 12},
        "texttemplate": "%{z:.2f}",
        "hoverinfo": "skip",
        "xgap": 1,
        "ygap": 1,
    }
    x_axis, y_axis = (
        axis(
            PARAMETER_LABELS.get(name, name),
            tickvals=list(range(len(values))),
            ticktext=[*map(_text, values)],
            showgrid=False,
        )
        for name, values in ((x, cells.columns), (y, cells.index))
    )
    shapes = []
    if x == "gamma" and table.gamma.min() < THRESHOLD < table.gamma.max():
        shapes.append(_threshold_line(float(np.interp(THRESHOLD, cells.columns, np.arange(cells.shape[1])))))
    return figure([heat], 400, xaxis=x_axis, yaxis=y_axis, shapes=shapes)


def trial_dots(table: pd.DataFrame, x: str, metric: str = "error", *, method: MethodLike) -> go.Figure:
    """A dot for each of one method's trials. A dot's custom data is its row in the table."""
    rows = table[table.method == name_of(method)].head(MAX_DOTS)
    coordinates, x_axis = _along(rows, x)
    dots = {
        "x": coordinates,
        "y": rows[metric],
        "mode": "markers",
        "customdata": rows.index.tolist(),
        "text": [f"seed {seed}" for seed in rows.seed],
        "marker": {
            "color": mark(name_of(method)).colour,
            "symbol": mark(name_of(method)).symbol,
            "size": 9,
            "opacity": 0.45,
        },
        "hovertemplate": "%{text}: %{y:.3g}<extra></extra>",
    }
    return figure([dots], 280, xaxis=x_axis, yaxis=axis(METRICS[metric]))
