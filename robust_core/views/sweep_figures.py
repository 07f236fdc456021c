"""Figures of a sweep's table."""

import itertools
import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from robust_core._common.errors import InputError, choose
from robust_core._common.wording import number
from robust_core.diagnostics.cuts.verification import THRESHOLD
from robust_core.estimators import MethodLike
from robust_core.experiments.evaluation import METRICS, label_of, name_of
from robust_core.experiments.sweeps import COLUMNS
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS
from robust_core.views.style import GREY, VERMILION, Mark, axis, faded, figure, literal, mark, upright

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
    "votes": "Honest votes",
    "voters": "Honest voters",
    "drift": "Honest drift in score",
    "false_votes": "False votes",
    "accounts": "False accounts",
    "cover": "Ordinary votes for each false one",
}
MAX_DOTS = 2000
DASHES = "solid", "dash", "dot", "longdash", "dashdot"
SYMBOLS = "circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross"


def _title(column: str) -> str:
    return literal((PARAMETER_LABELS | METRICS).get(column, column))


def _text(value: Any) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return "None" if math.isnan(value) else number(float(value))  # pandas turns a swept None into NaN
    known: dict[str, Any] = {**ATTACKS, **GRAPHS, **WEIGHTS}
    return known[value].label if isinstance(value, str) and value in known else str(value)


def _named(table: pd.DataFrame, column: str) -> pd.Series:
    """A column of any values as distinct, ordered texts: numbers by size, and the rest as they were given."""
    values = choose("column", column, {str(name): table[name] for name in table})
    codes, distinct = pd.factorize(values, sort=values.dtype.kind in "iufb", use_na_sentinel=False)
    texts = [*map(_text, distinct.tolist())]
    if len(set(texts)) < len(texts):
        texts = [*map(repr, distinct.tolist())]
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index([*map(literal, texts)]), ordered=True), table.index)


def _along(table: pd.DataFrame, column: str, *, evenly: bool = False) -> tuple[pd.Series, dict[str, Any]]:
    """A column's values as coordinates, and an axis that suits them."""
    texts, values, title = _named(table, column), table[column], _title(column)
    if evenly or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        return texts, axis(title, type="category", categoryarray=list(texts.cat.categories))
    wide = values.min() > 0 and values.max() >= 50 * values.min()
    return values, axis(title, type="log", dtick=1) if wide else axis(title)


def _swept(rows: pd.DataFrame, *drawn: str | None) -> list[str]:
    """The other settings that vary among one method's rows. A column with a value for each row is no setting."""
    cells = rows.groupby([_named(rows, name) for name in drawn if name], observed=True)

    def matters(name: str) -> bool:
        """Another method's option leaves every result as it is."""
        results = rows.filter([metric for metric in METRICS if metric != "seconds"])
        parts = results.groupby(_named(rows, name), observed=True)
        return len({np.sort(part.to_numpy(float), axis=0).tobytes() for _, part in parts}) > 1

    others = [name for name in map(str, rows) if name not in (*COLUMNS, *drawn)]
    settings = [name for name in others if name in PARAMETER_LABELS or 2 * rows[name].nunique() <= len(rows)]
    return [name for name in settings if cells[name].nunique(dropna=False).max() > 1 and matters(name)]


def _parts(rows: pd.DataFrame, swept: list[str]) -> list[tuple[list[str], pd.DataFrame]]:
    """The rows for each combination of these parameters, and its words."""
    groups = rows.groupby([_named(rows, name) for name in swept], observed=True) if swept else [((), rows)]
    return [
        ([f"{_title(n)}: {value}" for n, value in zip(swept, values, strict=True)], part) for values, part in groups
    ]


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

    `panel` names a second parameter, whose values are drawn side by side. Any others give each method more lines.
    """
    coordinates, x_axis = _along(table, x)
    swept = {method: _swept(rows, x, panel) for method, rows in table.groupby("method", sort=False)}
    table = table.assign(at=coordinates).sort_values("at", kind="stable")
    panels = _parts(table, [panel] if panel else [])
    log_log = x == "L" and metric == "error" and x_axis.get("type") == "log"
    traces: list[dict[str, Any]] = []
    key = {"type": "rect", "xref": "paper", "yref": "paper", "x0": 0, "x1": 0, "y0": 0, "y1": 0, "line_width": 0}
    key |= {"fillcolor": faded(GREY, 0.25), "showlegend": True, "name": "Middle half of trials"}
    y_title = f"{_title(metric)}, {literal(average)}"
    layout: dict[str, Any] = {"shapes": [key], "annotations": []}
    layout["yaxis"] = axis(y_title, **{"type": "log", "dtick": 1} if log_log else {"rangemode": "tozero"})
    for index, (words, part) in enumerate(panels):
        suffix, width = str(index + 1) if index else "", 1 / len(panels)
        domain = [index * width, (index + 1) * width - 0.03 * bool(panel)]
        layout[f"xaxis{suffix}"] = x_axis | {"domain": domain}
        corner = {"xref": "paper", "yref": "paper", "x": domain[0], "y": 1, "xanchor": "left", "showarrow": False}
        layout["annotations"] += [corner | {"text": f"<b>{text}</b>"} for text in words]
        for method, rows in part.groupby("method", sort=False):
            for variant, (setting, trials) in enumerate(_parts(rows, swept[method])):
                name, look = "; ".join([literal(label_of(str(method))), *setting]), mark(str(method))
                if setting:
                    look = look._replace(symbol=SYMBOLS[variant % len(SYMBOLS)], dash=DASHES[variant % len(DASHES)])
                band, line = _curve(trials.groupby("at", observed=True)[metric], average, look)
                shared = {"xaxis": f"x{suffix}", "legendgroup": name}
                traces += [shared | band, shared | line | {"name": name, "showlegend": not index}]
        if log_log:
            ends = np.array([part.L.min(), part.L.max()])
            lowest = part[ends[1] == part.L].groupby("method").error.median().min()
            guide = {"x": ends, "y": 0.6 * lowest * np.sqrt(ends[1] / ends), "line": {"color": GREY, "width": 1}}
            traces.append(
                guide | {"xaxis": f"x{suffix}", "mode": "lines", "name": "Slope of 1/√L", "showlegend": not index}
            )
    if x == "gamma" and table.gamma.min() < THRESHOLD < table.gamma.max():
        layout["shapes"].append(_threshold_line(THRESHOLD))
    return figure(traces, height, showlegend=True, **layout)


def _curve(cells: Any, average: str, look: Mark) -> tuple[dict[str, Any], dict[str, Any]]:
    middle, outline = cells.agg(average), pd.concat([cells.quantile(0.25), cells.quantile(0.75)[::-1]]).dropna()
    band = {"fill": "toself", "fillcolor": faded(look.colour, 0.13), "mode": "none", "hoverinfo": "skip"}
    line = {"line": {"color": look.colour, "dash": look.dash, "width": 2}, "marker": {"symbol": look.symbol, "size": 8}}
    return (
        band | {"x": outline.index, "y": outline, "showlegend": False},
        line | {"x": middle.index, "y": middle, "mode": "lines+markers"},
    )


def _threshold_line(x: float) -> dict[str, Any]:
    label = {
        "text": "γ = 1/4",
        "textposition": "end",
        "textangle": 0,
        "yanchor": "bottom",
        "font": {"color": VERMILION, "size": 14},
    }
    line = {"color": VERMILION, "width": 4, "dash": "dash"}
    return upright(x, line) | {"label": label}


def phase_diagram(
    table: pd.DataFrame, x: str, y: str, metric: str = "error", *, method: MethodLike, average: str = "mean"
) -> go.Figure:
    """One method's mean or median over two parameters. With γ across, Theorem 2's threshold is drawn."""
    rows = table[table.method == name_of(method)]
    for name in _swept(rows, x, y):
        raise InputError(f"The table also sweeps {name}. Choose the rows that have one value of it.", "parameter")
    cells = rows.groupby([_named(rows, y), _named(rows, x)], observed=False)[metric].agg(average).unstack()
    heat = {
        "type": "heatmap",
        "z": cells.to_numpy(),
        "colorscale": "Cividis",
        "zmin": min(0, cells.min().min()),
        "zmax": cells.max().max(),
        "colorbar": {"title": {"text": _title(metric), "side": "right"}, "thickness": 12},
        "texttemplate": "%{z:.2f}",
        "hoverinfo": "skip",
        "xgap": 1,
        "ygap": 1,
    }
    x_axis, y_axis = (
        axis(_title(name), tickvals=list(range(len(values))), ticktext=list(values), showgrid=False)
        for name, values in ((x, cells.columns), (y, cells.index))
    )
    shapes = []
    if x == "gamma" and table.gamma.min() < THRESHOLD < table.gamma.max():
        shapes.append(_threshold_line(float(np.interp(THRESHOLD, np.unique(rows.gamma), np.arange(cells.shape[1])))))
    return figure([heat], 400, xaxis=x_axis, yaxis=y_axis, shapes=shapes)


def trial_dots(table: pd.DataFrame, x: str, metric: str = "error", *, method: MethodLike) -> go.Figure:
    """A dot for each of one method's trials, shaped by whatever else was swept. Its custom data is its row."""
    rows = table[table.method == name_of(method)].head(MAX_DOTS)
    settings = _swept(rows, x)
    coordinates, x_axis = _along(rows, x, evenly=bool(settings))  # room to stand side by side
    place = _title(x) + ": " + _named(rows, x).astype(str)
    traces = []
    for (setting, part), symbol in zip(_parts(rows, settings), itertools.cycle(SYMBOLS)):
        traces.append(
            {
                "x": coordinates[part.index].tolist(),
                "y": part[metric],
                "mode": "markers",
                "cliponaxis": False,
                "name": "; ".join(setting),
                "offsetgroup": "; ".join(setting),
                "customdata": part.index.tolist(),
                "text": [
                    "<br>".join([place[row], *setting, f"Seed: {seed}"])
                    for row, seed in zip(part.index, part.seed, strict=True)
                ],
                "marker": {"color": mark(name_of(method)).colour, "symbol": symbol, "size": 9, "opacity": 0.55},
                "hovertemplate": "%{text}<br><b>%{y:.3g}</b><extra></extra>",
            }
        )
    layout = {"scattermode": "group" if settings else "overlay", "scattergap": 0.5, "showlegend": bool(settings)}
    return figure(traces, 280, xaxis=x_axis, yaxis=axis(_title(metric)), **layout)
