"""An audit as one HTML file that opens offline."""

import jinja2
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from robust_core._common.display import cut_note
from robust_core._common.errors import require_type
from robust_core.diagnostics import Audit
from robust_core.views import tables
from robust_core.views.cards import card, in_rows
from robust_core.views.graph_view import asset, graph
from robust_core.views.ranking_figures import heat_map, leaderboard, voter_figure

MAX_ROWS = 1000
MAX_CYCLE_PAIRS = 20


def report(audit: Audit, *, scale: str = "score", credit: str = "", source: str = "") -> str:
    """The findings, the leaderboard, the interactive graph and the evidence behind them. `source` names the file."""
    require_type(audit, Audit, "the result of audit")
    result, suspects = audit.robust, audit.suspect_pairs.head(MAX_CYCLE_PAIRS)
    cycles = {
        pair: [f"{cycle.route}: {tables.cycle_sentence(cycle)}" for cycle in result.cycles(pair, limit=3)]
        for pair in zip(suspects.item_a, suspects.item_b, strict=True)
    }
    return jinja2.Template(asset("report.html"), autoescape=True).render(
        audit=audit,
        credit=credit,
        source=source,
        scale=scale,
        tables=tables,
        chart=_chart,
        table=_table,
        plotly=Markup(get_plotlyjs()),
        cards=[[card(audit, finding, scale) for finding in row] for row in in_rows(audit.findings)],
        leaderboard=leaderboard(result, audit.plain, scale=scale),
        graph=Markup(graph(result, height=560).to_html()),
        heat_map=heat_map(result),
        cycles=cycles,
        voter_figure=audit.voters and voter_figure(audit.voters),
    )


def _chart(figure: go.Figure) -> Markup:
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False}))


def _table(frame: pd.DataFrame) -> Markup:
    shown = frame.head(MAX_ROWS).convert_dtypes().astype(object).fillna("")
    html = shown.to_html(index=False, border=0, float_format="{:z,.6g}".format)
    return Markup(f'<div class="scroll">{html}{cut_note(frame, MAX_ROWS)}</div>')
