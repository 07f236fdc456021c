"""The tabs of the Audit page. Only the open one is worked out."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.frame import chart
from pages.widgets.graph import show_graph
from pages.widgets.inspector import focus_text, focused_items, inspect
from pages.widgets.work import remember
from robust_core import views
from robust_core.comparisons import Pair
from robust_core.diagnostics import Audit
from robust_core.views import exports
from robust_core.views.graph_view import MAX_ITEMS
from robust_core.views.layout import positions
from robust_core.views.ranking_figures import SCALES
from robust_core.views.tables import leaderboard_table, removed_table, suspect_table, voter_table

MAX_LISTED = 500


@dataclass
class Choices:
    """What the visitor has decided about one data set."""

    left_out: list[str] = field(default_factory=list)
    verdicts: dict[Pair, bool] = field(default_factory=dict)  # whether to keep the pair
    focus: str = ""

    def overruled(self, data: rc.Comparisons) -> dict[str, list[Pair]]:
        """`keep` and `drop`, less any pairs that went with the voters who are left out."""
        still = data.compared(list(self.verdicts))
        return {
            name: [pair for pair in still if self.verdicts[pair] == kept]
            for name, kept in (("keep", True), ("drop", False))
        }

    def clear(self) -> None:
        self.left_out.clear()
        self.verdicts.clear()

    def look_at(self, items: list[int]) -> None:
        self.focus = focus_text(items)


def show_choices(choices: Choices) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        changes = [f"left out {voter}" for voter in choices.left_out]
        changes += [f"{'kept' if kept else 'pruned'} {a} against {b}" for (a, b), kept in choices.verdicts.items()]
        if changes:
            st.text(f"Your changes: {'; '.join(changes)}.")
            st.button("Undo my changes", key="undo", on_click=choices.clear)


def show(audit: Audit, unedited: rc.Ranking, choices: Choices, scale: str, credit: str) -> None:
    tabs: dict[str, Callable[[], None]] = {
        "Leaderboard": lambda: _leaderboard(audit, choices, scale),
        "Pairs": lambda: _pairs(audit, unedited, choices),
        "Detection and fragility": lambda: _limits(audit),
        "Voters": lambda: _voters(audit, choices),
        "Downloads": lambda: _downloads(audit, scale, credit),
    }
    for tab, fill in zip(st.tabs(list(tabs), key="audit_tab", on_change="rerun"), tabs.values(), strict=True):
        if tab.open:
            with tab:
                fill()


def _leaderboard(audit: Audit, choices: Choices, scale: str) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        lit = [audit.data.items[item] for item in focused_items(choices.focus, audit.data)]
        figure = views.leaderboard(audit.robust, audit.plain, scale=scale, lit_items=lit)
        chart(figure, "leaderboard")
        if audit.data.n_items > (drawn := len(figure.data[0].y)):
            st.caption(f"The best {drawn} of {audit.data.n_items:,} items. The table has them all.")
    table = leaderboard_table(audit, scale)
    digits = st.column_config.NumberColumn(format=f"%.{SCALES[scale].decimals}f")
    right.dataframe(
        table,
        hide_index=True,
        row_height=26,
        height=min(38 + 26 * len(table), int(figure.layout.height)),
        column_config=dict.fromkeys([SCALES[scale].label, "Low", "High"], digits),
    )
    moves = audit.leaderboard[audit.leaderboard.moved != 0].sort_values("moved", key=abs, ascending=False)
    for item, move in moves.head(3).iterrows():
        st.text(f"{item} goes from place {move.plain_rank} in the plain fit to {move['rank']}. {move.why}")
    for note in audit.robust.notes[len(audit.data.notes) :]:
        st.text(note)


def _pairs(audit: Audit, unedited: rc.Ranking, choices: Choices) -> None:
    result, data = audit.robust, audit.data
    left, right = st.columns(2, gap="medium")
    with right:
        suspects = suspect_table(audit).head(MAX_LISTED)
        if suspects.empty:
            st.text("No pair is pruned. Click any pair in the graph to see its evidence.")
        else:
            st.caption("Pruned pairs, farthest from expectation first. Choose one here, or any pair in the graph.")

            def chose() -> None:
                rows = suspects.index[st.session_state.suspects.selection.rows]
                choices.look_at([*data.a[rows], *data.b[rows]])

            height = min(38 + 35 * len(suspects), 215)
            st.dataframe(
                suspects,
                hide_index=True,
                height=height,
                key="suspects",
                on_select=chose,
                selection_mode="single-row",
            )
        items = focused_items(choices.focus, data) or [
            *data.a[suspects.index[:1]],
            *data.b[suspects.index[:1]],
        ]
        lit = inspect(result, items, None)
        if len(items) == 2:
            _overrule(result, unedited, items, choices)
    with left:
        small = data.n_items <= MAX_ITEMS
        places = remember("audit places", data, lambda: positions(result.sample.graph)) if small else None
        show_graph(views.graph(result, places=places, **lit.drawing()), choices.look_at)
    st.caption("Each row's share of wins over each column, less what the ranking expects. Suspect and top items.")
    chart(views.heat_map(result), "heat_map")


def _overrule(result: rc.Ranking, unedited: rc.Ranking, items: list[int], choices: Choices) -> None:
    pair = result.data.items[items[0]], result.data.items[items[1]]
    pruned = bool(result.pruned[result.data.find_pairs([pair])[0]])

    def flip() -> None:
        choices.look_at(items)
        if choices.verdicts.pop(pair, None) is None:
            choices.verdicts[pair] = pruned

    st.button("Keep this pair" if pruned else "Prune this pair", on_click=flip)
    if result is not unedited:
        moved = np.flatnonzero(result.ranks != unedited.ranks)
        moved = moved[np.argsort(-np.abs(result.ranks - unedited.ranks)[moved], kind="stable")[:5]]
        effects = [f"{result.data.items[item]} from {unedited.ranks[item]} to {result.ranks[item]}" for item in moved]
        st.text(f"Overruling moves {', '.join(effects) or 'no item'}.")


def _limits(audit: Audit) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("How much could have been detected", anchor=False)
        found = audit.detectability
        st.text(found.summary)
        some, every = st.columns(2)
        some.metric("Pairs where some lie would show", f"{found.checkable:.0%}")
        every.metric("Pairs where every large lie would", f"{int(100 * found.coverage)}%")
        st.subheader("The weakest cut", anchor=False)
        st.text(audit.weakest_cut.summary)
    with right:
        st.subheader("How firm is first place", anchor=False)
        st.text(audit.fragility.summary)
        if audit.fragility.removed is not None:
            st.dataframe(removed_table(audit.fragility.removed), hide_index=True)


def _voters(audit: Audit, choices: Choices) -> None:
    if audit.voters is None:
        st.text("This data does not name its voters. With a voter column, each can be checked against the rest.")
        return
    voters = audit.voters
    st.text(voters.summary)
    left, right = st.columns(2, gap="medium")
    with left:
        voter = st.selectbox("Voter", voters.table.index[:MAX_LISTED])
        if len(voters.table) > 1:
            compared = remember("without", (audit, voter), lambda: voters.compare(voter))
            moves = compared[["rank", "rank_without"]].set_axis(["Rank", "Rank without this voter"], axis=1)
            st.dataframe(moves.rename_axis("Item"), height=200)
            st.button("Leave this voter out", on_click=choices.left_out.append, args=(voter,))
    with right:
        chart(views.voter_figure(voters), "voters")
    st.dataframe(voter_table(voters).head(20 * MAX_LISTED), hide_index=True)
    st.caption("Agreement is with a fit made without the voter. Effect is the most that they move any log score.")


def _downloads(audit: Audit, scale: str, credit: str) -> None:
    files = {
        "Leaderboard (CSV)": ("ranking.csv", lambda: exports.to_csv(audit.leaderboard.reset_index())),
        "All pairs (CSV)": ("pairs.csv", lambda: exports.to_csv(audit.robust.pairs)),
        "Everything (JSON)": ("audit.json", lambda: exports.to_json(audit.to_dict())),
        "Report (HTML)": ("report.html", lambda: views.report(audit, scale=scale, credit=credit)),
    }
    with st.container(horizontal=True):
        for label, (name, make) in files.items():
            st.download_button(label, make, name, on_click="ignore")
    st.caption("The report is one file that opens offline, with its interactive graph.")
