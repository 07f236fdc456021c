"""Figures of real data, where no truth is known."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from robust_core._common.errors import require_type
from robust_core.comparisons import Floats
from robust_core.diagnostics import Voters
from robust_core.ranking import Ranking
from robust_core.ranking.scales import SCALES, on_scale
from robust_core.views.style import BLUE, GREY, HIGHLIGHT, VERMILION, axis, faded, figure, literal, mark

A_RANKING = "the result of rank, or an audit's .robust"
MAX_LABEL = 28
MAX_VOTERS = 2000


def item_axis(names: Collection[str], **settings: Any) -> dict[str, Any]:
    """Items by position, since Plotly would merge or retype some names as categories."""
    ticks = [literal(name if len(name) <= MAX_LABEL else name[: MAX_LABEL - 1] + "…") for name in names]
    return {
        "tickvals": list(range(len(names))),
        "ticktext": ticks,
        "fixedrange": True,
        "ticklabelstandoff": 6,
        **settings,
    }


def count_axis(title: str, counts: Any) -> dict[str, Any]:
    """Logarithmic, with few enough ticks for a narrow figure."""
    steps = [1, 2, 5] if counts.max() < 300 * counts.min() else [1]
    return axis(title, type="log", tickvals=np.outer(10 ** np.arange(10), steps).ravel())


def bands(rows: Iterable[int], colour: str = faded(HIGHLIGHT, 0.3)) -> list[dict[str, Any]]:
    """Shapes that light up these rows of an item axis."""
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "fillcolor": colour, "line_width": 0, "layer": "below"}
    return [band | {"y0": row - 0.5, "y1": row + 0.5} for row in rows]


def leaderboard(
    result: Ranking,
    plain: Ranking | None = None,
    *,
    scale: str = "score",
    top: int = 30,
    lit_items: Collection[str] = (),
) -> go.Figure:
    """The best items' scores with their 95% intervals, and those of a `plain` fit, shifted to line up."""
    require_type(result, Ranking, A_RANKING)
    table = result.table.head(top)
    values, rows = on_scale(result.table, scale).head(top), np.arange(len(table))
    labels = [f"{name}" + f" ({status})" * (status != "ok") for name, status in table.status.items()]
    if result.groups.any():
        labels = [f"Group {group}: " * (group > 1) + label for label, group in zip(labels, table.group, strict=True)]
    common = {
        "y": rows,
        "mode": "markers",
        "text": [*map(literal, labels)],
        "hovertemplate": f"%{{text}}: %{{x:.{SCALES[scale].decimals}f}}",
    }
    look = mark(result.method.name)
    reach = {"array": values.high - values.score, "arrayminus": values.score - values.low}
    symbols = np.where(table.status == "ok", look.symbol, f"{look.symbol}-open")
    traces = [
        common
        | {
            "x": values.score,
            "name": literal(result.method.label) + ", with 95% interval" * bool(values.low.notna().any()),
            "marker": {"color": look.colour, "symbol": symbols, "size": 9},
            "error_x": reach | {"color": look.colour, "thickness": 2, "width": 0},
        }
    ]
    if plain is not None and plain.method != result.method:
        cross = {"color": mark(plain.method.name).colour, "symbol": mark(plain.method.name).symbol, "size": 7}
        offset = (result.table.score - plain.table.score).median()  # a few wild scores move a fit's mean
        x = on_scale(plain.table.assign(score=plain.table.score + offset), scale).score[table.index]
        traces.insert(0, common | {"x": x, "name": f"Plain ({plain.method.label})", "marker": cross})
    return figure(
        traces,
        90 + 24 * len(table),
        xaxis=axis(SCALES[scale].label),
        yaxis=item_axis(labels, range=[len(table) - 0.5, -0.5]),
        showlegend=True,
        shapes=bands(rows[table.index.isin(lit_items)]),
    )


def heat_map(result: Ranking, *, most: int = 40) -> go.Figure:
    """Observed less expected share of wins, row over column, for the suspect and the best items."""
    require_type(result, Ranking, A_RANKING)
    data, graph = result.data, result.sample.graph
    chosen = np.lexsort((result.ranks, graph.total(result.pruned) == 0))[:most]
    chosen = chosen[np.argsort(-result.scores[chosen], kind="stable")]
    place = np.full(data.n_items, -1)
    place[chosen] = np.arange(len(chosen))
    pairs = np.flatnonzero((place[data.a] >= 0) & (place[data.b] >= 0))
    row, column = (place[np.append(data.a[pairs], data.b[pairs])], place[np.append(data.b[pairs], data.a[pairs])])

    def both_ways(share: Floats) -> Floats:
        return np.append(share[pairs], 1 - share[pairs])

    observed, expected = both_ways(data.observed), both_ways(result.pairs.expected.to_numpy())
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
        "colorbar": {"title": {"text": "Observed − expected", "side": "right"}, "tickformat": "+.0%", "thickness": 10},
        "hoverongaps": False,
        "hovertemplate": "%{text}<extra></extra>",
    }
    pruned = np.tile(result.pruned[pairs], 2)
    crosses = {"x": column[pruned], "y": row[pruned], "mode": "markers", "name": "Pruned", "hoverinfo": "skip"}
    cross = {"symbol": "x", "color": BLUE, "size": 9, "line": {"color": "white", "width": 1}}
    which = f"{len(names)} of {data.n_items:,} items: those with pruned pairs, then the best" * (data.n_items > most)
    grid = {"showgrid": False, "tickfont": {"size": 12 if len(names) <= 25 else 9}}
    return figure(
        [cells, crosses | {"marker": cross}],
        540,
        showlegend=bool(pruned.any()),
        xaxis=item_axis(names, range=[-0.5, len(names) - 0.5], tickangle=-60, **grid, **axis(which)),
        yaxis=item_axis(names, range=[len(names) - 0.5, -0.5], **grid),
    )


def voter_figure(voters: Voters, measure: str = "agreement") -> go.Figure:
    """Each voter's agreement with everyone else, or their `first_side`, against how many votes they cast."""
    title = {"agreement": "Agreement with the others", "first_side": "Chose the item shown first"}[measure]
    table, traces = voters.table.head(MAX_VOTERS), []
    for flagged, name, colour, symbol in (
        (False, "Like the others", GREY, "circle"),
        (True, "Flagged", VERMILION, "diamond"),
    ):
        part = table[table.flagged == flagged]
        traces.append(
            {
                "x": part.votes,
                "y": part[measure],
                "text": [literal(voter) for voter in part.index],
                "name": f"{name} ({np.sum(voters.table.flagged == flagged):,})",
                "mode": "markers",
                "marker": {"color": colour, "symbol": symbol, "size": 11 if flagged else 7},
                "hovertemplate": "%{text}<br>%{x:,.0f} votes, %{y:.0%}<extra></extra>",
            }
        )
    return figure(traces, 300, xaxis=count_axis("Votes cast", table.votes), yaxis=axis(title, tickformat=".0%"))
