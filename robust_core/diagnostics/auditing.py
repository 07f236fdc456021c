"""A ranking with its evidence: the one object behind the Audit page, the report and the command."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from robust_core._common.display import notebook_html
from robust_core._common.errors import InputError
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons
from robust_core.diagnostics.cuts.minimum_cut import WeakestCut, weakest_cut
from robust_core.diagnostics.detection_limits import Detectability, detectability
from robust_core.diagnostics.findings import findings, with_level
from robust_core.diagnostics.fragility_search import Fragility, fragility
from robust_core.diagnostics.moves import reasons
from robust_core.diagnostics.next_comparisons import suggestions
from robust_core.diagnostics.patterns.bursts import Burst, find_bursts
from robust_core.diagnostics.patterns.categories import compare_categories
from robust_core.diagnostics.patterns.devotees import Devotees, find_devotees
from robust_core.diagnostics.patterns.exposure import Exposure, find_exposure
from robust_core.diagnostics.patterns.records import Ends
from robust_core.diagnostics.patterns.sides import SideEffect, side_effect
from robust_core.diagnostics.prices import Price, price
from robust_core.diagnostics.voting.voter_view import Voters, view_voters
from robust_core.estimators import MethodLike
from robust_core.estimators.adjusting import columns_for
from robust_core.ranking import DEFAULT_METHOD, Ranking, rank
from robust_core.ranking.scales import SCALES
from robust_core.reading import Columns, Source, load

FORMAT_VERSION = 1


def audit(
    source: Source,
    method: MethodLike = DEFAULT_METHOD,
    *,
    columns: Columns | None = None,
    without_voters: Iterable[str] = (),
    **rank_options: Any,
) -> Audit:
    """Rank anything that `load` takes. Each part of the audit is worked out when it is first read."""
    data = load(source, columns=columns, carry=columns_for(rank_options.get("adjust", ())))
    return Audit(rank(data.without_voters(without_voters), method, **rank_options))


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    robust: Ranking
    _plain_fits: dict[tuple[str, ...], Ranking] = field(default_factory=dict, init=False)

    @property
    def data(self) -> Comparisons:
        return self.robust.data

    @cached_property
    def plain(self) -> Ranking:
        """Maximum likelihood, trusting every pair."""
        return self.plain_without(())

    def plain_without(self, voters: tuple[str, ...]) -> Ranking:
        if voters not in self._plain_fits:
            data, adjust = self.data.without_voters(voters), self.robust.options.get("adjust", ())
            try:
                self._plain_fits[voters] = rank(data, "hmm", adjust=adjust if len(self.robust.effects) else ())
            except InputError:  # without a prior, the effects may not be told from the scores
                self._plain_fits[voters] = rank(data, "hmm")
        return self._plain_fits[voters]

    @cached_property
    def unedited(self) -> Ranking:
        """The method's ranking, before any pair was kept or pruned by hand."""
        return replace(self.robust, kept=(), dropped=()) if self.robust.kept or self.robust.dropped else self.robust

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """The robust table, with plain_rank, plain_score, moved (places gained on plain) and why."""
        plain = pd.DataFrame({"plain_rank": self.plain.ranks, "plain_score": self.plain.scores}, self.data.names)
        table = self.robust.table.join(plain)
        table["moved"] = table["plain_rank"] - table["rank"]
        return table.assign(why=reasons(self.robust, self.plain).reindex(table.index).where(table.moved != 0, ""))

    @cached_property
    def suspect_pairs(self) -> pd.DataFrame:
        """The pairs that the method pruned, farthest from expectation first. The index is that of `robust.pairs`."""
        pairs = self.unedited.pairs.assign(wins_a=self.data.wins_a, wins_b=self.data.wins_b, kept=~self.robust.pruned)
        columns = ["item_a", "item_b", "count", "wins_a", "wins_b", "observed", "expected", "kept"]
        pairs = pairs.loc[self.unedited.pruned, columns]
        return pairs.iloc[np.argsort(-(pairs.observed - pairs.expected).abs().to_numpy(), kind="stable")]

    @cached_property
    def detectability(self) -> Detectability:
        return detectability(self.unedited)

    @cached_property
    def weakest_cut(self) -> WeakestCut:
        return weakest_cut(self.data)

    @cached_property
    def fragility(self) -> Fragility:
        return fragility(self.robust)

    @cached_property
    def voters(self) -> Voters | None:
        return view_voters(self.ends)

    @cached_property
    def ends(self) -> Ends:
        return Ends(self.robust)

    @cached_property
    def bursts(self) -> list[Burst]:
        return find_bursts(self.ends)

    @cached_property
    def exposure(self) -> list[Exposure]:
        return find_exposure(self.data)

    @cached_property
    def one_offs(self) -> Devotees | None:
        return find_devotees(self.ends, self.voters.blocs if self.voters else ())

    @cached_property
    def categories(self) -> pd.DataFrame | None:
        return compare_categories(self.ends)

    @cached_property
    def side_effect(self) -> SideEffect | None:
        return side_effect(self.robust)

    @cached_property
    def suggestions(self) -> pd.DataFrame:
        return suggestions(self.robust)

    def price(self, item: str | None = None) -> Price | None:
        return price(self.robust, item)

    @cached_property
    def findings(self) -> list[Note]:
        """Plain sentences, worst first."""
        return findings(self)

    def leaderboard_on(self, scale: str) -> pd.DataFrame:
        """The leaderboard with `low` and `high` on this scale, and the columns of scores named after it."""
        board = self.leaderboard
        plain = board.plain_score if scale == "score" else self.plain.table_on(scale)[scale].rename(f"plain_{scale}")
        return self.robust.table_on(scale).join([board.plain_rank, plain, board.moved, board.why])

    def to_dict(self, scale: str = "score") -> dict[str, Any]:
        """Everything, as strict JSON: a number that is missing or infinite is None."""
        data, robust, voters, side, price = self.data, self.robust, self.voters, self.side_effect, self.price()
        board = self.leaderboard_on(scale)
        return _jsonable(
            {
                "version": FORMAT_VERSION,
                "method": robust.method.name,
                "scale": {"name": scale, "meaning": SCALES[scale].meaning},
                "prior": robust.prior,
                "data": {"items": data.n_items, "pairs": data.n_pairs, "comparisons": data.count.sum()},
                "findings": self.findings,
                "finding_facts": [{"kind": finding.kind, **finding.facts} for finding in self.findings],
                "notes": robust.notes,
                "misfit": robust.misfit,
                "leaderboard": board.join(self.leaderboard.drop(columns=board.columns, errors="ignore")).reset_index(),
                "effects": robust.effects.reset_index(),
                "suspect_pairs": self.suspect_pairs,
                "overruled": {"kept": robust.kept, "pruned": robust.dropped},
                "detectability": _fields(self.detectability, "pairs"),
                "weakest_cut": {"summary": self.weakest_cut.summary, **_fields(self.weakest_cut)},
                "fragility": _fields(self.fragility, "refit"),
                "voters": voters
                and {
                    "summary": voters.summary,
                    "table": voters.table.reset_index(),
                    "blocs": [bloc._asdict() for bloc in voters.blocs],
                },
                "bursts": [*map(_fields, self.bursts)],
                "exposure": [*map(_fields, self.exposure)],
                "one_offs": self.one_offs and _fields(self.one_offs),
                "categories": None if self.categories is None else self.categories[self.categories.differs],
                "side_effect": side and _fields(side, "before", "adjusted"),
                "price": price and _fields(price),
                "suggestions": self.suggestions,
            }
        )

    def __repr__(self) -> str:
        return "\n".join([self.leaderboard.drop(columns="why").to_string(max_rows=20), *map(with_level, self.findings)])

    def _repr_html_(self) -> str:
        return notebook_html(self.leaderboard.drop(columns="why"), map(with_level, self.findings))


def _fields(part: Any, *but: str) -> dict[str, Any]:
    return {each.name: getattr(part, each.name) for each in fields(part) if each.name not in but}


def _cells(column: pd.Series) -> list[Any]:
    cells = column.to_numpy(object, copy=True)
    cells[~np.isfinite(column) if column.dtype.kind == "f" else column.isna()] = None
    return cells.tolist()


def _jsonable(value: Any) -> Any:
    match value:
        case float():
            return float(value) if math.isfinite(value) else None
        case np.generic():
            return value.item()
        case pd.DataFrame():
            columns = [_cells(column) for _, column in value.items()]
            return [dict(zip(value.columns, row, strict=True)) for row in zip(*columns, strict=True)]
        case Note():
            return str(value)
        case dict():
            return {key: _jsonable(entry) for key, entry in value.items()}
        case list() | tuple():
            return [_jsonable(entry) for entry in value]
    return value
