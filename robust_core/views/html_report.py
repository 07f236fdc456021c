"""An audit as one HTML file that opens offline."""

from typing import Any

import jinja2
import plotly.graph_objects as go
from markupsafe import Markup

from robust_core.diagnostics import Audit
from robust_core.views.graph_view import asset, graph
from robust_core.views.ranking_figures import heat_map, leaderboard, voter_figure
from robust_core.views.tables import (
    cycle_sentence,
    leaderboard_table,
    removed_table,
    suspect_table,
    voter_table,
)

MAX_ROWS = 1000
MAX_CYCLE_PAIRS = 20


def report(audit: Audit, *, scale: str = "score", credit: str = "") -> str:
    """The findings, the leaderboard, the interactive graph and the evidence behind them."""

    def chart(figure: go.Figure, library: bool = False) -> Markup:
        return Markup(figure.to_html(full_html=False, include_plotlyjs=library, config={"displayModeBar": False}))

    def table(frame: Any) -> Markup:
        whole = {name: int for name, column in frame.select_dtypes(float).items() if (column % 1 == 0).all()}
        shown = frame.head(MAX_ROWS).astype(whole).to_html(index=False, border=0, na_rep="")
        return Markup(
            shown + (f"<p>The first {MAX_ROWS:,} of {len(frame):,} rows.</p>" if len(frame) > MAX_ROWS else "")
        )

    suspects = audit.suspect_pairs.head(MAX_CYCLE_PAIRS)
    cycles = {
        pair: [f"{cycle.route}: {cycle_sentence(cycle)}" for cycle in audit.robust.cycles(pair, limit=3)]
        for pair in zip(suspects.item_a, suspects.item_b, strict=True)
    }
    return jinja2.Template(asset("report.html"), autoescape=True).render(
        audit=audit,
        credit=credit,
        method=audit.robust.method,
        leaderboard_chart=chart(leaderboard(audit.robust, audit.plain, scale=scale), library=True),
        leaderboard=table(leaderboard_table(audit, scale)),
        graph=Markup(graph(audit.robust, height=560).to_html()),
        heat_map=chart(heat_map(audit.robust)),
        suspects=table(suspect_table(audit)),
        cycles=cycles,
        removed=None if audit.fragility.removed is None else table(removed_table(audit.fragility.removed)),
        voter_chart=audit.voters and chart(voter_figure(audit.voters)),
        voters=audit.voters and table(voter_table(audit.voters)),
    )
