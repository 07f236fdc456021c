"""The comparison graph, as data for graph.js."""

import html
import importlib.util
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from robust_core.comparisons import Comparisons, Floats, Ints, Mask
from robust_core.estimators.algebra.graph import Graph
from robust_core.ranking import Ranking
from robust_core.simulation import Scenario
from robust_core.views.layout import positions
from robust_core.views.style import EDGES, HIGHLIGHT

MAX_ITEMS = 600
MAX_PLAIN_EDGES = 600
MAX_MARKED_EDGES = 250  # of each kind
KINDS = list(EDGES)
SHADE = "#e8488a"
IN_NOTEBOOK = """<body style="margin:8px;font-family:sans-serif;color:#222;background:var(--st-background-color,#fff)">
<script>
const host = frameElement && getComputedStyle(frameElement), paper = host?.getPropertyValue("--jp-layout-color1");
if (paper) document.body.style.cssText += `--st-background-color:${paper};color:${host.color}`;
</script>"""


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


@cache
def vis_network() -> str:
    """The drawing library that pyvis ships. Importing pyvis itself would load IPython."""
    package = importlib.util.find_spec("pyvis")
    assert package and package.origin
    return (Path(package.origin).parent / "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8")


@dataclass(frozen=True, repr=False)
class GraphView:
    payload: dict[str, Any]

    def to_html(self) -> str:
        """A fragment that needs nothing from the network."""
        data = json.dumps(self.payload).replace("<", "\\u003c")
        return (
            f"<style>{asset('graph.css')}</style><script>{vis_network()}</script><div></div>"
            f"<script>(() => {{{asset('graph.js')}\n"
            f"mountGraph(document.currentScript.previousElementSibling).update({data});}})()</script>"
        )

    def _repr_html_(self) -> str:
        page = html.escape(f'<!doctype html><meta charset="utf-8">{IN_NOTEBOOK}{self.to_html()}')
        size = f"width:100%;height:{self.payload['height'] + 90}px;border:0"
        return f'<div><iframe title="Comparison graph" style="{size}" srcdoc="{page}"></iframe></div>'


def graph(
    shown: Ranking | Scenario,
    truth: Scenario | None = None,
    *,
    hide_truth: bool = False,
    places: Floats | None = None,
    **drawing: Any,
) -> GraphView:
    """Draw a ranking's pruning, a scenario's corruption, or with both how well the one found the other."""
    result = shown if isinstance(shown, Ranking) else None
    truth = shown if isinstance(shown, Scenario) else truth
    if truth is not None:
        places = scenario_places(truth) if places is None else places
    if truth is not None and not hide_truth:
        drawing = {"corrupted": truth.is_corrupted, "side": truth.side, "before": truth.honest} | drawing
        if truth.target is not None:
            drawing = {"side_label": "Target"} | drawing
    if result is not None:
        drawing = {"pruned": result.pruned, "scores": result.scores, "doubtful": result.status == "contested"} | drawing
    return draw(shown.data, places=places, **drawing)


def scenario_places(scenario: Scenario) -> Floats | None:
    """Places that depend on the honest graph alone, so no attack moves them."""
    honest = scenario.honest
    return positions(Graph(honest.n_items, honest.a, honest.b), scenario.half) if honest.n_items <= MAX_ITEMS else None


def draw(
    data: Comparisons,
    *,
    places: Floats | None = None,
    pruned: Mask | None = None,
    corrupted: Mask | None = None,
    before: Comparisons | None = None,
    side: Mask | None = None,
    side_label: str = "Attacked set S",
    scores: Floats | None = None,
    doubtful: Mask | None = None,
    lit_pairs: Iterable[int] = (),
    lit_items: Iterable[int] = (),
    lit_label: str = "Chosen",
    edge_labels: Sequence[str] | None = None,
    shading: Callable[[Ints], Floats] | None = None,
    height: int = 440,
) -> GraphView:
    """Draw any comparisons.

    Args:
        before: The honest data, so that deleted pairs show.
        scores: Size the items by these.
        lit_pairs, lit_items: Highlight these rows, as `lit_label`.
        shading: Gives, for the rows that are drawn, the share of their cycles that are inconsistent.
    """
    n, lit = data.n_items, np.fromiter(lit_pairs, np.intp)
    a, b, kind = data.a, data.b, _kinds(data.n_pairs, pruned, corrupted)
    if before is not None:
        gone = data.places(before.a, before.b) < 0
        a, b = np.append(a, before.a[gone]), np.append(b, before.b[gone])
        kind = np.append(kind, np.full(gone.sum(), KINDS.index("deleted")))

    marked = ~np.array([stroke.plain for stroke in EDGES.values()])[kind]
    items = _busiest_items(Graph(n, a, b), marked, lit)
    visible = items[a] & items[b]
    limits = [MAX_PLAIN_EDGES if stroke.plain else MAX_MARKED_EDGES for stroke in EDGES.values()]
    drawn = [_thin(a, b, visible & (kind == code), limit) for code, limit in enumerate(limits)]
    rows = np.union1d(np.concatenate(drawn), lit[visible[lit]][:MAX_MARKED_EDGES])
    if places is None:
        index = np.cumsum(items) - 1
        places = positions(Graph(int(items.sum()), index[a[visible]], index[b[visible]]))

    nowhere = np.zeros(n, bool)
    standing = np.full(n, 0.5) if scores is None else np.argsort(np.argsort(scores)) / max(n - 1, 1)
    omitted = [f"{len(rows):,} of {len(a):,} pairs"] * (len(rows) < len(a))
    omitted += [f"{items.sum():,} of {n:,} items"] * (not items.all())
    return GraphView(
        {
            "height": height,
            "nodes": {
                "id": np.flatnonzero(items).tolist(),
                "name": data.names[items].tolist(),
                "x": places[:, 0].round(1).tolist(),
                "y": places[:, 1].round(1).tolist(),
                "standing": standing[items].round(1).tolist(),
                "inSide": (nowhere if side is None else side)[items].tolist(),
                "doubtful": (nowhere if doubtful is None else doubtful)[items].tolist(),
            },
            "edges": {
                "a": a[rows].tolist(),
                "b": b[rows].tolist(),
                "kind": kind[rows].tolist(),
                "label": [edge_labels[row] if row < len(edge_labels) else "" for row in rows.tolist()]
                if edge_labels
                else None,
                "shade": shading(rows[rows < data.n_pairs]).round(2).tolist() if shading else None,
                "lit": np.flatnonzero(np.isin(rows, lit)).tolist(),
            },
            "kinds": [
                stroke._asdict() | {"count": int(count)}
                for stroke, count in zip(EDGES.values(), np.bincount(kind, minlength=len(EDGES)), strict=True)
            ],
            "litItems": [int(item) for item in lit_items if items[item]],
            "litLabel": lit_label,
            "litColour": HIGHLIGHT,
            "shadeColour": SHADE,
            "sideLabel": side_label,
            "caption": f"Drawing {' and '.join(omitted)}" if omitted else "",
        }
    )


def _kinds(pairs: int, pruned: Mask | None, corrupted: Mask | None) -> Ints:
    nothing = np.zeros(pairs, bool)
    if corrupted is None:
        names = ["kept" if pruned is not None and pruned.any() else "compared", "pruned"]
    else:
        names = ["honest", "wronged", "corrupted" if pruned is None else "missed", "caught"]
    code = (nothing if pruned is None else pruned) + 2 * (nothing if corrupted is None else corrupted)
    return np.array([KINDS.index(name) for name in names])[code]


def _busiest_items(graph: Graph, marked: Mask, lit: Ints) -> Mask:
    """As many items as can be told apart: those of lit pairs, then of marked ones, then the most compared."""
    interest = 1 + marked * float(graph.n)
    interest[lit] = float(graph.n) ** 2
    chosen = np.zeros(graph.n, bool)
    chosen[np.argsort(-graph.total(interest), kind="stable")[:MAX_ITEMS]] = True
    return chosen


def _thin(a: Ints, b: Ints, wanted: Mask, limit: int) -> Ints:
    """At most `limit` of these pairs, by a lottery whose tickets stay the same from one drawing to the next."""
    rows = np.flatnonzero(wanted)
    return rows[np.argsort((a[rows] * 7919 + b[rows]) ** 2 % 1_000_003)[:limit]]
