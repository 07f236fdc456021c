"""The tabs of the Audit page. Only the open one is worked out."""

import numpy as np
import streamlit as st

from pages.widgets.address import Address
from pages.widgets.audit_choices import MAX_LISTED, Changes, pick_name
from pages.widgets.charts import chart
from pages.widgets.graph import show_cycles, show_graph
from pages.widgets.tables import offer_csv, show_table
from pages.widgets.work import remember
from robust_core import views
from robust_core.diagnostics import Audit
from robust_core.ranking.scales import SCALES
from robust_core.views import exports, finding_figures, tables
from robust_core.views.graph_view import MAX_ITEMS
from robust_core.views.layout import positions
from robust_core.views.stage.evidence import examine, focus_text, focused_items

MAX_VOTER_ROWS = 10_000


def show_leaderboard(audit: Audit, address: Address, changes: Changes) -> None:
    result, scale = audit.robust, address["scale"]
    left, right = st.columns([1, 2], gap="medium")
    with left:
        lit = [audit.data.items[item] for item in focused_items(address["focus"], audit.data)]
        figure = views.leaderboard(result, audit.plain, scale=scale, lit_items=lit)
        chart(figure, "leaderboard")
        if audit.data.n_items > (drawn := len(figure.data[0].y)):
            st.caption(f"The best {drawn} of {audit.data.n_items:,} items. The table has them all.")
    with right:
        table = tables.leaderboard_table(audit, scale).drop(columns="Why it moved")
        digits = st.column_config.NumberColumn(format=f"%.{SCALES[scale].decimals}f")
        show_table(
            table,
            row_height=26,
            height=min(38 + 26 * len(table), int(figure.layout.height)),
            column_config=dict.fromkeys([SCALES[scale].label, "Low", "High"], digits),
        )
        st.caption(tables.scale_sentence(scale))
    if len(result.effects):
        show_table(tables.effect_table(result), width="content")
    if audit.data.rows.time is not None and not audit.data.exact:
        with st.container(horizontal=True):
            item = pick_name(address, "item", "Results over time", result.table.index.tolist(), changes.data.items)
        bursts = [(burst.since, burst.until) for burst in audit.bursts if burst.item == item]
        chart(finding_figures.over_time(audit, item, bursts), "over_time")
    moves = audit.leaderboard[audit.leaderboard.moved != 0].sort_values("moved", key=abs, ascending=False)
    for name, move in moves.head(3).iterrows():
        st.text(f"{name} goes from place {move.plain_rank} in the plain fit to {move['rank']}. {move.why}")
    for note in dict.fromkeys([*result.notes[len(audit.data.notes) :], result.prior]):
        st.text(note)


def show_pairs(audit: Audit, address: Address, changes: Changes) -> None:
    result, data = audit.robust, audit.data

    def look_at(items: list[int]) -> None:
        address.update(focus=focus_text(items))

    left, right = st.columns(2, gap="medium")
    with right:
        suspects = tables.suspect_table(audit).head(MAX_LISTED)
        if suspects.empty:
            st.text(f"{result.method.label} pruned no pair. Click any pair in the graph to see its evidence.")
        else:
            st.caption("The pairs that the method pruned, worst first. Choose one here, or any pair in the graph.")

            def chose() -> None:
                rows = suspects.index[st.session_state.suspects.selection.rows]
                look_at([*data.a[rows], *data.b[rows]])

            height = min(38 + 35 * len(suspects), 215)
            show_table(suspects, height=height, key="suspects", on_select=chose, selection_mode="single-row")
        worst = suspects.index[:1]
        items = focused_items(address["focus"], data) or [*data.a[worst], *data.b[worst]]
        found = examine(result, items, address["cycle"])
        if found.facts:
            st.text(found.facts)
        show_cycles(found.cycles, found.label, address)
        if result.fit.effects or (result.fit.weighing and result.fit.weighing.weights.min() < 1):
            st.caption("Cycles go by the votes as they count, after discounts and effects. The map has them as cast.")
        if len(items) == 2:
            _overrule(audit, items, changes)
    with left:
        small = data.n_items <= MAX_ITEMS
        places = remember("audit places", data, lambda: positions(result.sample.graph)) if small else None
        show_graph(views.graph(result, places=places, **found.lit.drawing()), look_at)
    st.caption("Each row's share of wins over each column, less what the ranking expects.")
    chart(views.heat_map(result), "heat_map")


def _overrule(audit: Audit, items: list[int], changes: Changes) -> None:
    result, unedited = audit.robust, audit.unedited
    pair = result.data.items[items[0]], result.data.items[items[1]]
    pruned, by_method = (each.pruned[result.data.find_pairs([pair])[0]] for each in (result, unedited))
    action = None if pruned != by_method else "keep" if pruned else "prune"
    changes.button("Keep this pair" if pruned else "Prune this pair", action, pair, focus=focus_text(items))
    if result is not unedited:
        moved = np.flatnonzero(result.ranks != unedited.ranks)
        moved = moved[np.argsort(-np.abs(result.ranks - unedited.ranks)[moved], kind="stable")[:5]]
        effects = [f"{result.data.items[item]} from {unedited.ranks[item]} to {result.ranks[item]}" for item in moved]
        st.text(f"Overruling moves {', '.join(effects) or 'no item'}.")


def show_voters(audit: Audit, address: Address, changes: Changes) -> None:
    if (voters := audit.voters) is None:
        st.text("This data does not name its voters. With a voter column, each can be checked against the rest.")
        return
    st.text(voters.summary)
    table, known = voters.table, changes.data.rows.voters
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            voter = pick_name(address, "voter", "Voter", [*table.index, *changes.voters("omit")], known)
            if voter in table.index and len(table) > 1:
                # They stay the chosen voter, so that a second click finds nobody else to leave out.
                changes.button("Leave this voter out", "omit", [voter], voter=known.index(voter))
                if table.say[voter] < 1:
                    changes.button("Trust this voter", "trust", [voter], voter=known.index(voter))
        if voter not in table.index:
            st.text(f"{voter} is left out.")
        elif len(table) > 1:
            if table.flagged[voter]:
                st.text(f"{voter} {table.evidence[voter]}.")
            # Leaving out a voter who is already discounted would show nothing.
            result, label = (
                (audit.plain, "With them, in a plain fit")
                if voters.discounted((voter,))
                else (audit.robust, "With them")
            )
            without = remember("without", (audit, voter), lambda: result.refit(audit.data.without_voters([voter])))
            chart(finding_figures.moves(result, without, (label, "Without them"), [table.most_moved[voter]]), "without")
    with right:
        chart(views.voter_figure(voters), "voters")
    show_table(tables.voter_table(table.head(MAX_VOTER_ROWS)))
    offer_csv(
        lambda: tables.voter_table(table, evidence=True),
        "voters.csv",
        "All voters, with the evidence (CSV)",
        type="tertiary",
    )
    st.caption(
        "Say is how much of a voter's votes counts. Agreement is with a fit made without them. "
        "Effect is the most that their votes would move any item if they were believed."
    )


def show_downloads(audit: Audit, scale: str, credit: str, source: str) -> None:
    with st.container(horizontal=True):
        offer_csv(lambda: audit.leaderboard_on(scale).reset_index(), "ranking.csv", "Leaderboard (CSV)")
        offer_csv(lambda: audit.robust.pairs, "pairs.csv", "All pairs (CSV)")
        for label, name, make in (
            ("Everything (JSON)", "audit.json", lambda: exports.to_json(audit.to_dict(scale))),
            ("Report (HTML)", "report.html", lambda: views.report(audit, scale=scale, credit=credit, source=source)),
        ):
            st.download_button(label, make, name, on_click="ignore")
    st.caption(f"{tables.scale_sentence(scale)} The report is one file that opens offline, with its interactive graph.")
