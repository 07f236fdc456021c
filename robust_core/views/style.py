"""One colour for each idea, each backed by a dash or a shape, and legible on light and dark."""

import html
from typing import Any, NamedTuple

import plotly.graph_objects as go

GREY = "#8a8f9c"
HIGHLIGHT = "#f0c419"
BLUE, VERMILION, ORANGE, PURPLE = "#2a8fdd", "#e0531a", "#d99400", "#cc79a7"  # after Okabe and Ito


class Stroke(NamedTuple):
    label: str
    colour: str
    width: float
    dashes: tuple[int, ...] = ()
    plain: bool = False


EDGES = {
    "compared": Stroke("Compared", GREY, 1, plain=True),
    "honest": Stroke("Honest", GREY, 1, plain=True),
    "kept": Stroke("Kept", GREY, 1, plain=True),
    "caught": Stroke("Corrupted, pruned", BLUE, 2.4, (8, 5)),
    "pruned": Stroke("Pruned", BLUE, 2.4, (8, 5)),
    "missed": Stroke("Corrupted, missed", VERMILION, 3),
    "corrupted": Stroke("Corrupted", VERMILION, 3),
    "wronged": Stroke("Honest, pruned", ORANGE, 3, (1, 6)),
    "deleted": Stroke("Deleted", PURPLE, 1.6, (12, 5, 1, 5)),
}


class Mark(NamedTuple):
    colour: str
    symbol: str
    dash: str


_MARKS = {
    "asr": Mark("#b08a5a", "triangle-up", "dot"),
    "hmm": Mark("#cc6677", "x", "dash"),
    "lp": Mark("#8877dd", "square", "longdash"),
    "majority": Mark("#3fb1c4", "diamond", "dashdot"),
    "consensus": Mark("#16a06b", "circle", "solid"),
    "oracle": Mark(GREY, "star", "dot"),
}


_SPARE_MARKS = [
    Mark("#d9730d", "triangle-down", "dashdot"),
    Mark("#4477cc", "cross", "dash"),
    Mark("#aa4499", "hourglass", "solid"),
    Mark("#999933", "bowtie", "longdash"),
]


def mark(method: str) -> Mark:
    """A user's method takes the next spare look when it is first drawn, and keeps it."""
    own = sum(look in _SPARE_MARKS for look in _MARKS.values())
    return _MARKS.setdefault(method, _SPARE_MARKS[own % len(_SPARE_MARKS)])


def faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), opacity)


def literal(text: str) -> str:
    """Users' text, which Plotly would otherwise read as markup or as LaTeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")


_AXIS = {"gridcolor": faded(GREY, 0.2), "zeroline": False, "automargin": True, "minorloglabels": "complete"}
_AXIS |= {"ticks": "", "ticklabelstandoff": 4, "title": {"font": {"size": 14}}}
_CLEAR = dict.fromkeys(["paper_bgcolor", "plot_bgcolor"], "rgba(0,0,0,0)")
_TEMPLATE = go.layout.Template(
    layout={"font": {"color": "#757a87", "size": 13}, "xaxis": _AXIS, "yaxis": _AXIS} | _CLEAR
)


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    base = {
        "template": _TEMPLATE,
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 30, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
    }
    return go.Figure(traces, base | layout)


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 14}, **settings}


def upright(x: float, line: dict[str, Any]) -> dict[str, Any]:
    """A line from the bottom of a figure to its top."""
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}
