"""Figures of real data, where no truth is known."""

import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import expit

from robust_core.comparisons import Floats
from robust_core.diagnostics import Voters
from robust_core.ranking import Ranking
from robust_core.views.style import BLUE, GREY, HIGHLIGHT, VERMILION, axis, faded, figure, literal, mark

MAX_LABEL = 28
MAX_VOTERS = 2000


class Scale(NamedTuple):
    label: str
    # From scores, and the log of the factor that turns exp(score) into a weight.
    convert: Callable[[Any, Any], Any]
    decimals: int


SCALES = {
    "score": Scale("Log score", lambda score, to_weight: score, 2),
    "weight": Scale("Weight", lambda score, to_weight: np.exp(np.minimum(score + to_weight, 0)), 4),
    "elo": Scale("Elo points", lambda score, to_weight: 1000 + 400 / math.log(10) * score, 0),
}


def on_scale(table: pd.DataFrame, scale: str) -> pd.DataFrame:
    """A ranking's score, low and high in other units."""
    groups = table.groupby("group")
    to_weight = np.log(groups.weight.transform("max")) - groups.score.transform("max")
    return table[["score", "low", "high"]].apply(lambda scores: SCALES[scale].convert(scores, to_weight))


def _item_axis(names: Collection[str], **settings: Any) -> dict[str, Any]:
    """Items by position, since Plotly would merge or retype some names as categories."""
    ticks = [literal(name if len(name) <= MAX_LABEL else name[: MAX_LABEL - 1] + "…") for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": ticks, "fixedrange": True, **settings}


def leaderboard(
    result: Ranking,
    plain: Ranking | None = None,
    *,
    scale: str = "score",
    top: int = 30,
    lit_items: Collection[str] = (),
) -> go.Figure:
    """The best items' scores with their 95% intervals, and beside them those of a `plain` fit."""
    table = result.table.head(top)
    values, rows = on_scale(result.table, scale).head(top), np.arange(len(table))
    hover = [literal(f"{name} ({status})" if status != "ok" else str(name)) for name, status in table.status.items()]
    common = {
        "y": rows,
        "mode": "markers",
        "text": hover,
        "hovertemplate": f"%{{text}}: %{{x:.{SCALES[scale].decimals}f}}",
    }
    look = mark(result.method.name)
    reach = {"array": values.high - values.score, "arrayminus": values.score - values.low}
    symbols = np.where(table.status == "ok", look.symbol, f"{look.symbol}-open")
    traces = [
        common
        | {
            "x": values.score,
            "name": f"{result.method.label}, with 95% interval",
            "marker": {"color": look.colour, "symbol": symbols, "size": 9},
            "error_x": reach | {"color": look.colour, "thickness": 2, "width": 0},
        }
    ]
    if plain is not None and plain.method != result.method:
        cross = {"color": mark(plain.method.name).colour, "symbol": mark(plain.method.name).symbol, "size": 7}
        x = on_scale(plain.table, scale).score[table.index]
        traces.insert(0, common | {"x": x, "name": f"Plain ({plain.method.label})", "marker": cross})
    band = {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "fillcolor": faded(HIGHLIGHT, 0.35),
        "line_width": 0,
    }
    labels = table.index.tolist()
    if result.groups.any():
        labels = [f"Group {group}: " * (group > 1) + str(name) for name, group in table.group.items()]
    return figure(
        traces,
        90 + 24 * len(table),
        xaxis=axis(SCALES[scale].label),
        yaxis=_item_axis(labels, range=[len(table) - 0.5, -0.5]),
        showlegend=True,
        shapes=[
            band | {"y0": row - 0.5, "y1": row + 0.5, "layer": "below"} for row in rows[table.index.isin(lit_items)]
        ],
    )


def heat_map(result: Ranking, *, most: int = 40) -> go.Figure:
    """Observed less expected share of wins, row over column, for the suspect and the best items."""
    data, graph = result.data, result.sample.graph
    chosen = np.lexsort((result.ranks, graph.total(result.pruned) == 0))[:most]
    chosen = chosen[np.argsort(-result.scores[chosen], kind="stable")]
    place = np.full(data.n_items, -1)
    place[chosen] = np.arange(len(chosen))
    pairs = np.flatnonzero((place[data.a] >= 0) & (place[data.b] >= 0))
    row, column = (
        place[np.append(data.a[pairs], data.b[pairs])],
        place[np.append(data.b[pairs], data.a[pairs])],
    )

    def both_ways(share: Floats) -> Floats:
        return np.append(share[pairs], 1 - share[pairs])

    observed, expected = both_ways(data.observed), both_ways(expit(graph.gaps(result.scores)))
    names = data.names[chosen].tolist()
    z, text = np.full((len(chosen),) * 2, np.nan), np.full((len(chosen),) * 2, "", object)
    z[row, column] = observed - expected
    text[row, column] = [
        f"{literal(names[r])} over {literal(names[c])}<br>observed {o:.0%}, expected {e:.0%}<br>{count:,.0f} votes"
        for r, c, o, e, count in zip(row, column, observed, expected, np.tile(data.count[pairs], 2), strict=True)
    ]
    cells = {
        "type": "heatmap",
        "z": z,
        "text": text,
        "zmin": -0.5,
        "zmax": 0.5,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, "#6a51c9"], [0.5, faded(GREY, 0.15)], [1, "#c9862b"]],
        "colorbar": {
            "title": {"text": "Observed − expected", "side": "right"},
            "tickformat": "+.0%",
            "thickness": 10,
        },
        "hoverongaps": False,
        "hovertemplate": "%{text}<extra></extra>",
    }
    pruned = np.tile(result.pruned[pairs], 2)
    crosses = {
        "x": column[pruned],
        "y": row[pruned],
        "mode": "markers",
        "name": "Pruned",
        "hoverinfo": "skip",
    }
    cross = {"symbol": "x", "color": BLUE, "size": 9, "line": {"color": "white", "width": 1}}
    grid = {"showgrid": False, "tickfont": {"size": 12 if len(names) <= 25 else 9}}
    return figure(
        [cells, crosses | {"marker": cross}],
        540,
        showlegend=bool(pruned.any()),
        xaxis=_item_axis(names, range=[-0.5, len(names) - 0.5], tickangle=-60, **grid),
        yaxis=_item_axis(names, range=[len(names) - 0.5, -0.5], **grid),
    )


def voter_figure(voters: Voters) -> go.Figure:
    """Each voter's agreement with everyone else, against how many votes they cast."""
    table, traces = voters.table.head(MAX_VOTERS), []
    for flagged, name, colour, symbol in (
        (False, "Like the others", GREY, "circle"),
        (True, "Flagged", VERMILION, "diamond"),
    ):
        part = table[table.flagged == flagged]
        traces.append(
            {
                "x": part.votes,
                "y": part.agreement,
                "text": [literal(voter) for voter in part.index],
                "name": name,
                "mode": "markers",
                "marker": {"color": colour, "symbol": symbol, "size": 11 if flagged else 7},
                "hovertemplate": "%{text}<br>%{x:,.0f} votes, %{y:.0%} agreement<extra></extra>",
            }
        )
    return figure(
        traces,
        300,
        xaxis=axis("Votes cast", type="log", dtick="D2"),
        yaxis=axis("Agreement with the others", tickformat=".0%"),
    )
