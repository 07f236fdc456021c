"""Each finding as the page and the report show it: pictures, its sentence, and a table to open."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go

from robust_core._common.wording import Note
from robust_core.diagnostics import Audit
from robust_core.diagnostics.patterns.exposure import times_met
from robust_core.ranking import Ranking
from robust_core.views import finding_figures as draw
from robust_core.views import tables
from robust_core.views.ranking_figures import leaderboard, voter_figure

Shown = tuple[list[go.Figure], dict[str, pd.DataFrame]]


class Card(NamedTuple):
    finding: Note
    figures: list[go.Figure]
    details: dict[str, pd.DataFrame]  # by heading


def card(audit: Audit, finding: Note, scale: str = "score") -> Card:
    return Card(finding, *_SHOW[finding.kind](audit, scale=scale, **finding.facts))


def in_rows(findings: list[Note]) -> list[list[Note]]:
    """Two to a row, in order. A bloc has two pictures, and a row to itself."""
    rows: list[list[Note]] = []
    for finding in findings:
        if rows and len(rows[-1]) == 1 and "bloc" not in (finding.kind, rows[-1][0].kind):
            rows[-1].append(finding)
        else:
            rows.append([finding])
    return rows


def _moves(before: Ranking, after: Ranking, labels: tuple[str, str], *lit: str) -> Shown:
    return [draw.moves(before, after, labels, lit)], {"Every place": tables.moves_table(before, after, labels)}


def _bloc(audit: Audit, item: str, number: int, voters: tuple[str, ...], **_: Any) -> Shown:
    assert audit.voters
    bloc = audit.voters.blocs[number]
    figures, details = _without(audit, item, voters)
    accounts = draw.accounts(audit, bloc)
    return [*figures, accounts], {"The accounts": tables.voter_table(audit.voters.table.loc[[*voters]]), **details}


def _burst(audit: Audit, item: str, since: str, until: str, **_: Any) -> Shown:
    return [draw.over_time(audit, item, [(since, until)])], {}


def _pruned(audit: Audit, **_: Any) -> Shown:
    return [draw.pair_shares(audit.suspect_pairs)], {"The pairs": tables.suspect_table(audit)}


def _misfit(audit: Audit, **_: Any) -> Shown:
    result = audit.unedited
    deviance = result.sample.deviance(result.sample.graph.gaps(result.scores)) * ~result.pruned
    return [draw.pair_shares(result.pairs.iloc[(-deviance).argsort(kind="stable")[: draw.ROWS]])], {}


def _without(audit: Audit, item: str, voters: tuple[str, ...], **_: Any) -> Shown:
    return _moves(audit.plain, audit.plain_without(voters), ("With them", "Without them"), item)


def _exposure(audit: Audit, item: str, **_: Any) -> Shown:
    met = pd.Series(times_met(audit.data), audit.data.names).sort_values(ascending=False)
    return [draw.counts(met, [item], "Comparisons", met.median())], {}


def _decider(audit: Audit, item: str, number: int, **_: Any) -> Shown:
    assert audit.voters
    return _moves(audit.robust, audit.voters.deciders[number].without, ("With them", "Without them"), item)


def _habits(audit: Audit, voters: tuple[str, ...], **_: Any) -> Shown:
    assert audit.voters
    table = audit.voters.table.loc[[*voters]]
    measure = "first_side" if table.p_side.min() < table.p_contrary.min() else "agreement"
    return [voter_figure(audit.voters, measure)], {"The voters": tables.voter_table(table)}


def _leaders(audit: Audit, items: list[str], **_: Any) -> Shown:
    return _moves(audit.plain, audit.robust, ("In a plain fit", "In this ranking"), *items)


def _overruled(audit: Audit, **_: Any) -> Shown:
    if audit.unedited is audit.robust:
        return [], {}
    return _moves(audit.unedited, audit.robust, ("Before your verdicts on pairs", "After them"))


def _side(audit: Audit, **_: Any) -> Shown:
    assert audit.side_effect
    return _moves(audit.side_effect.before, audit.side_effect.adjusted, ("As it is", "Allowing for the side"))


def _categories(audit: Audit, item: str, scale: str, **_: Any) -> Shown:
    table = audit.categories
    assert table is not None
    figure = draw.by_category(audit, table[table["item"] == item], scale)
    return [figure], {"Where they differ": tables.category_table(table)}


def _lead(audit: Audit, scale: str, **_: Any) -> Shown:
    figure = leaderboard(audit.robust, scale=scale, top=draw.ROWS).update_layout(height=draw.HEIGHT)
    removed = audit.fragility.removed
    return [figure], {} if removed is None else {"The votes to remove": tables.removed_table(removed)}


def _price(audit: Audit, item: str, **_: Any) -> Shown:
    price = audit.price(item)
    return [draw.prices(price)] if price else [], {}


def _suggestions(audit: Audit, **_: Any) -> Shown:
    pairs = audit.suggestions
    return [draw.doubtful_places(audit.robust, pairs)], {"The pairs": tables.suggestion_table(pairs)}


def _detectability(audit: Audit, **_: Any) -> Shown:
    return [draw.hidden_lies(audit.detectability)], {}


def _weakest_cut(audit: Audit, **_: Any) -> Shown:
    opponents, cut = pd.Series(audit.robust.sample.graph.degree, audit.data.names), audit.weakest_cut
    order = pd.DataFrame({"outside": ~opponents.index.isin(cut.side), "opponents": opponents})
    fewest = order.sort_values(["outside", "opponents"]).opponents
    links = pd.DataFrame(cut.pairs, columns=["Item", "Against"])
    figure = draw.counts(fewest, [*cut.side, *cut.as_weak], "Opponents", opponents.median())
    return [figure], {"The pairs that cross": links}


_SHOW: dict[str, Callable[..., Shown]] = {
    "bloc": _bloc,
    "burst": _burst,
    "pruned": _pruned,
    "misfit": _misfit,
    "one_offs": _without,
    "exposure": _exposure,
    "decider": _decider,
    "habits": _habits,
    "leaders": _leaders,
    "overruled": _overruled,
    "side": _side,
    "categories": _categories,
    "lead": _lead,
    "price": _price,
    "suggestions": _suggestions,
    "detectability": _detectability,
    "weakest_cut": _weakest_cut,
}
