"""The pictures of an audit's findings. Vermilion is what is suspect, and grey what is not."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from robust_core.diagnostics import Audit, Detectability, Price
from robust_core.diagnostics.detection_limits import LARGE_LIE
from robust_core.diagnostics.moves import favoured_first
from robust_core.diagnostics.patterns.bursts import timeline
from robust_core.estimators.voters import Bloc
from robust_core.ranking import Ranking
from robust_core.ranking.scales import SCALES
from robust_core.views.ranking_figures import MAX_VOTERS, bands, count_axis, item_axis
from robust_core.views.style import BLUE, GREY, ORANGE, VERMILION, axis, faded, figure, literal, upright

HEIGHT = 290
ROWS = 9
RULE = {"color": GREY, "width": 1.5, "dash": "dash"}


def _rows(traces: list[dict[str, Any]], names: Sequence[str], xaxis: dict[str, Any], **layout: Any) -> go.Figure:
    """A figure with a row for each name."""
    yaxis = item_axis(names, range=[max(len(names), 4) - 0.5, -0.7], showgrid=False)
    return figure(traces, HEIGHT, xaxis=xaxis | {"fixedrange": True}, yaxis=yaxis, **layout)


def _links(start: Any, end: Any, colour: str = faded(GREY, 0.6), width: float = 2) -> dict[str, Any]:
    """A line in each row."""
    x = np.column_stack([start, end, np.full(len(start), np.nan)]).ravel()
    line = {"color": colour, "width": width}
    return {
        "x": x,
        "y": np.arange(len(x)) // 3,
        "mode": "lines",
        "line": line,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _dots(x: Any, name: str, colour: Any, symbol: str = "circle", **more: Any) -> dict[str, Any]:
    marker = {"color": colour, "symbol": symbol, "size": 11, "line": {"width": 2 * ("open" in symbol)}}
    dots = {"x": x, "y": np.arange(len(x)), "name": literal(name), "mode": "markers", "marker": marker}
    return dots | {"hoverinfo": "x+name", "cliponaxis": False} | more


def _place_axis(last: int) -> dict[str, Any]:
    step = next(step for step in np.outer(10 ** np.arange(8), [1, 2, 5]).ravel() if last <= 10 * step)
    ticks = sorted({1, *range(step, last + 1, step)})
    return axis("Place", tickvals=ticks, range=[1 - 0.08 * last, 1.08 * last + 0.3])


def moves(before: Ranking, after: Ranking, labels: tuple[str, str], lit: Sequence[str] = ()) -> go.Figure:
    """From where to where: the lit items, both leaders, the best few, and those that move most for their place."""
    old, new, is_lit = before.ranks, after.ranks, after.data.names.isin(lit)
    wanted = np.abs(np.log(old / new)) + 1 / np.minimum(old, new) + 100 * is_lit
    wanted -= 50 * (after.groups != np.bincount(after.groups).argmax())
    shown = np.argsort(-wanted, kind="stable")[:ROWS]
    shown = shown[np.argsort(new[shown], kind="stable")]
    old, new, is_lit = old[shown], new[shown], is_lit[shown]
    places: dict[str, Any] = {"mode": "markers+text", "textfont": {"size": 12}}
    traces = [
        _links(old, new),
        _dots(old, labels[0], GREY, "circle-open", **places)
        | {"text": np.where(old == new, "", old), "textposition": np.where(old < new, "middle left", "middle right")},
        _dots(new, labels[1], BLUE, **places)
        | {"text": new.astype(str), "textposition": np.where(old <= new, "middle right", "middle left")},
    ]
    names = after.data.names[shown].tolist()
    return _rows(traces, names, _place_axis(int(np.max([old, new]))), shapes=bands(np.flatnonzero(is_lit)))


def accounts(audit: Audit, bloc: Bloc) -> go.Figure:
    """Each voter's votes on the bloc's item, or its rivals, and the share of them that it won, or tied."""
    data, rows, ties = audit.data, audit.data.rows, bloc.kind == "ties"
    side = data.names.isin(bloc.rivals or [bloc.item])
    is_a, across = side[data.a][rows.pair], (side[data.a] != side[data.b])[rows.pair]
    chosen = rows.ties if ties else np.where(is_a, rows.wins_a, rows.wins_b)
    votes = pd.DataFrame({"chosen": chosen, "votes": rows.count})[across].groupby(rows.require("voter")[across]).sum()
    names, them = pd.Index(rows.voters)[votes.index], "the rivals" if bloc.rivals else literal(f"{bloc.item:.25}")
    votes = votes.assign(share=votes.chosen / votes.votes, bloc=names.isin(bloc.voters), name=names)
    # Accounts that voted alike would hide one another, so they make one larger mark.
    spots = votes.groupby(["bloc", "votes", "share"], as_index=False).name.agg(["first", "size"])
    traces = []
    for suspect, name, colour, symbol in (
        (False, "Other voters", GREY, "circle"),
        (True, f"The bloc ({len(bloc.voters):,})", VERMILION, "diamond"),
    ):
        part = spots[spots.bloc == suspect].tail(MAX_VOTERS)
        size = np.minimum((6 + 4 * suspect) * part["size"] ** 0.25, 26)
        who = zip(part["first"], part["size"], strict=True)
        traces.append(
            {
                "x": part.votes,
                "y": part.share,
                "text": [literal(first) if many == 1 else f"{many:,} voters" for first, many in who],
                "name": name,
                "mode": "markers",
                "marker": {"color": colour, "symbol": symbol, "size": size, "line_width": 0},
                "hovertemplate": "%{text}<br>%{y:.0%} of %{x:,.0f} votes<extra></extra>",
            }
        )
    yaxis = axis(f"Share {'tied' if ties else 'won'}", tickformat=".0%", range=[-0.08, 1.08])
    return figure(traces, HEIGHT, xaxis=count_axis(f"A voter's votes on {them}", spots.votes), yaxis=yaxis)


def over_time(audit: Audit, item: str, marked: Sequence[tuple[str, str]] = ()) -> go.Figure:
    """An item's wins and losses in each period, and the wins that the ranking expects."""
    table = timeline(audit.ends, item)
    middle = table.index + (table.end - table.index) / 2
    bars: dict[str, Any] = {"type": "bar", "x": middle, "hovertemplate": "%{x}: %{y:,.0f}"}
    expected = {"mode": "markers", "marker": {"symbol": "line-ew-open", "color": ORANGE, "size": 7, "line_width": 2}}
    traces = [
        bars | {"y": table.wins, "name": "Won", "marker_color": BLUE},
        bars | {"y": table.votes - table.wins, "name": "Lost", "marker_color": faded(GREY, 0.55)},
        bars | expected | {"type": "scatter", "y": table.expected, "name": "Wins expected"},
    ]
    frame = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "fillcolor": faded(VERMILION, 0.2)}
    frame |= {"line": {"color": VERMILION, "width": 1.5, "dash": "dot"}, "name": "Burst"}
    shapes: list[dict[str, Any]] = []
    for since, until in marked:
        inside = table[(table.end > pd.Period(since).start_time) & (table.index <= pd.Period(until).end_time)]
        shapes.append(frame | {"x0": inside.index.min(), "x1": inside.end.max(), "showlegend": not shapes})
    figure_ = figure(traces, HEIGHT, barmode="stack", yaxis=axis("Comparisons"), shapes=shapes)
    return figure_.update_layout(legend_traceorder="normal")


def counts(values: pd.Series, lit: Sequence[str], title: str, typical: float) -> go.Figure:
    """The first few of a number that each item has, against the typical item's."""
    values = values.head(ROWS)
    colours = np.where(values.index.isin(lit), VERMILION, faded(GREY, 0.55))
    bars = {"type": "bar", "orientation": "h", "x": values, "marker_color": colours, "hoverinfo": "x"}
    rule = _rule(typical, "The typical item")
    return _rows([bars | {"showlegend": False}], values.index.tolist(), axis(title), shapes=[rule], showlegend=True)


def _rule(x: float, name: str) -> dict[str, Any]:
    return upright(x, RULE) | {"name": name, "showlegend": True}


def pair_shares(pairs: pd.DataFrame) -> go.Figure:
    """The share of wins in some pairs, beside the share that the ranking expects."""
    pairs = favoured_first(pairs.head(ROWS))
    traces = [
        _links(pairs.expected, pairs.observed),
        _dots(pairs.expected, "Expected", BLUE, "circle-open"),
        _dots(pairs.observed, "Observed", VERMILION, "diamond"),
    ]
    names = [f"{a:.11} over {b:.11}" for a, b in zip(pairs.item_a, pairs.item_b, strict=True)]
    return _rows(traces, names, axis("Share of wins", tickformat=".0%", range=[-0.03, 1.03]))


def hidden_lies(found: Detectability) -> go.Figure:
    """How many pairs could hide a lie of each size."""
    pairs, edges = np.histogram(100 * found.pairs.largest_hidden, np.linspace(0, 100, 41))
    middles = edges[:-1] + 1.25
    colours = np.where(middles > 100 * LARGE_LIE, ORANGE, BLUE)
    bars = {"type": "bar", "x": middles, "y": pairs, "marker_color": colours, "showlegend": False, "hoverinfo": "y"}
    xaxis = axis("Largest lie that would pass, in points of a pair's share", range=[0, 100])
    rule = _rule(100 * LARGE_LIE, "A large lie")
    return figure([bars], HEIGHT, xaxis=xaxis, yaxis=axis("Pairs"), shapes=[rule], showlegend=True)


def by_category(audit: Audit, table: pd.DataFrame, scale: str) -> go.Figure:
    """One item's score in the categories where it is most unlike itself, with 95% intervals."""
    table = table.head(ROWS).sort_values("score", ascending=False)
    own, result = audit.data.find_item(table["item"].iloc[0]), audit.robust
    to_weight = np.log(result.weights[own]) - result.scores[own]
    score, low, high = (SCALES[scale].convert(table.score + z * table.error, to_weight) for z in (0, -1.96, 1.96))
    traces = [_links(low, high), _dots(score, "", np.where(table.differs, VERMILION, GREY), showlegend=False)]
    rule = _rule(SCALES[scale].convert(result.scores[own], to_weight), "Over all categories")
    return _rows(traces, table.category.tolist(), axis(SCALES[scale].label), shapes=[rule], showlegend=True)


def prices(price: Price) -> go.Figure:
    """The false wins between an item's place and each place near it."""
    table = price.places.iloc[np.argsort(np.abs(price.places.place - price.place), kind="stable")[:ROWS]].sort_index()
    bars = {"type": "bar", "orientation": "h", "texttemplate": "%{x:,.0f}", "textposition": "outside"}
    traces = [
        bars
        | {"x": table.votes[part], "y": np.flatnonzero(part), "name": name, "marker_color": colour}
        | {"hoverinfo": "skip", "cliponaxis": False, "width": 0.75}
        for part, name, colour in (
            (table.place < price.place, "Would lift it there", BLUE),
            (table.place > price.place, "Could have lifted it from there", faded(GREY, 0.55)),
        )
        if part.any()
    ]
    names = [f"{place:,}. {holder}" for place, holder in zip(table.place, table.holder, strict=True)]
    shapes = [_rule(price.unseen, "Would pass unseen")] if np.isfinite(price.unseen) else []
    reach = 1.15 * max(table.votes.max(), price.unseen if shapes else 0)
    xaxis = axis(f"False wins for {literal(price.item[:30])}", range=[0, reach])
    return _rows(traces, names, xaxis, shapes=shapes, showlegend=True, barmode="overlay")


def doubtful_places(result: Ranking, suggested: pd.DataFrame) -> go.Figure:
    """The range of places that each item could hold, for the pairs that are worth comparing."""
    names = suggested[["item_a", "item_b"]].head(4).to_numpy().ravel().tolist()
    table = result.table.loc[names]
    traces = [
        _links(table.rank_low, table.rank_high, faded(BLUE, 0.35), 9) | {"name": "Could be", "showlegend": True},
        _dots(table["rank"], "Place", BLUE),
    ]
    pairs = [band | {"y1": band["y1"] + 1} for band in bands(range(0, len(names), 4), faded(GREY, 0.12))]
    return _rows(traces, names, _place_axis(int(table[["rank", "rank_high"]].max().max())), shapes=pairs)
