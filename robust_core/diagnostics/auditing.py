"""A ranking with its evidence: the one object behind the Audit page, the report and the command."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from robust_core._common.display import notebook_html
from robust_core._common.wording import counted, listed
from robust_core.comparisons import Comparisons
from robust_core.diagnostics.cuts.minimum_cut import WeakestCut, weakest_cut
from robust_core.diagnostics.detection_limits import LARGE_MISFIT, Detectability, detectability
from robust_core.diagnostics.fragility_search import Fragility, fragility
from robust_core.diagnostics.leaders import first_place, main_group
from robust_core.diagnostics.voting.voter_view import Voters, voters
from robust_core.estimators import MethodLike
from robust_core.ranking import DEFAULT_METHOD, Ranking, rank
from robust_core.reading import Source, load

FORMAT_VERSION = 1
FRAGILE_SHARE = 0.01


def audit(
    source: Source,
    method: MethodLike = DEFAULT_METHOD,
    *,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    without_voters: Iterable[str] = (),
    **rank_options: Any,
) -> "Audit":
    """Rank anything that `load` takes. Each part of the audit is worked out when it is first read."""
    left_out = [without_voters] if isinstance(without_voters, str) else without_voters
    data = load(source, columns=columns).without_voters(left_out)
    return Audit(rank(data, method, **rank_options))


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    robust: Ranking

    @property
    def data(self) -> Comparisons:
        return self.robust.data

    @cached_property
    def plain(self) -> Ranking:
        """Maximum likelihood, trusting every pair."""
        return rank(self.data, "hmm")

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """The robust table, with plain_rank, plain_score, moved (places gained on plain) and why."""
        plain = self.plain.table[["rank", "score"]].add_prefix("plain_")
        table = self.robust.table.join(plain)
        table["moved"] = table["plain_rank"] - table["rank"]
        return table.assign(why=self._reasons().reindex(table.index).where(table.moved != 0, ""))

    def _reasons(self) -> pd.Series:
        """For each item, why the robust fit would place it elsewhere than the plain one."""
        pairs = self.robust.pairs[self.robust.pruned]
        excess = (pairs.observed - pairs.expected).fillna(0)
        ends = pd.DataFrame(
            {
                "item": np.r_[pairs.item_a, pairs.item_b],
                "other": np.r_[pairs.item_b, pairs.item_a],
                "excess": np.r_[excess, -excess],
            }
        )
        unmoved = np.abs(self.robust.scores - self.plain.scores) < 0.01
        indirect = (
            "Other items' results were set aside or given less say."
            if len(pairs)
            else ("The two methods weigh the same results differently.")
        )
        bystanders = np.where(unmoved, "Its score barely changed; its neighbours' did.", indirect)
        reasons = dict(zip(self.data.items, bystanders.tolist(), strict=True))
        for item, own in ends.sort_values("excess", key=abs, ascending=False).groupby("item"):
            tone = "better" if own.excess.sum() > 0 else "worse"
            reasons[str(item)] = (
                f"Its results against {listed(own.other.tolist())} were pruned; on balance they were {tone} "
                "than its other results predict."
            )
        return pd.Series(reasons)

    @cached_property
    def suspect_pairs(self) -> pd.DataFrame:
        """The pruned pairs, farthest from expectation first. The index is that of `robust.pairs`."""
        pairs = self.robust.pairs.assign(wins_a=self.data.wins_a, wins_b=self.data.wins_b)
        pairs = pairs.loc[self.robust.pruned, ["item_a", "item_b", "count", "wins_a", "wins_b", "observed", "expected"]]
        return pairs.iloc[np.argsort(-(pairs.observed - pairs.expected).abs().to_numpy(), kind="stable")]

    @cached_property
    def detectability(self) -> Detectability:
        return detectability(self.robust)

    @cached_property
    def weakest_cut(self) -> WeakestCut:
        return weakest_cut(self.data)

    @cached_property
    def fragility(self) -> Fragility:
        return fragility(self.robust)

    @cached_property
    def voters(self) -> Voters | None:
        return voters(self.robust)

    @cached_property
    def findings(self) -> list[str]:
        """A few plain sentences, most important first."""
        voters, share = self.voters, self.fragility.share
        voters_stand_out = voters is not None and bool(voters.flagged or voters.decisive)
        weighed = [
            (0, self._disagreement()),
            (1 if voters_stand_out else 7, voters.summary if voters else ""),
            (2 if self.robust.pruned.any() or self.robust.misfit >= LARGE_MISFIT else 5, self.detectability.summary),
            (3, self._doubt_about_first()),
            (4 if share is not None and share < FRAGILE_SHARE else 6, self.fragility.summary),
            (8, self.weakest_cut.summary),
        ]
        return [sentence for _, sentence in sorted(weighed) if sentence]

    def _disagreement(self) -> str:
        robust, plain = first_place(self.robust), first_place(self.plain, main_group(self.robust))
        if not np.array_equal(robust, plain):
            return (
                f"A plain fit puts {listed(list(self.data.names[plain]))} first; "
                f"{self.robust.method} puts {listed(list(self.data.names[robust]))} first."
            )
        board = self.leaderboard
        clear = board[(board.moved != 0) & ~board.plain_score.between(board.low, board.high)]
        if clear.empty or not self.robust.pruned.any():
            return ""
        item = str(clear.moved.abs().idxmax())
        return (
            f"Setting suspect pairs aside clearly moves {counted(len(clear), 'item')}; {item} goes "
            f"furthest, from place {clear.plain_rank[item]:,} to {clear['rank'][item]:,}."
        )

    def _doubt_about_first(self) -> str:
        leader = first_place(self.robust).argmax()
        reason = {
            "unbounded": "results link it to the rest one way only, so its score comes from a prior",
            "contested": "the data supports another place for it about as well",
        }.get(self.robust.status[leader])
        return f"Take the lead of {self.data.items[leader]} with care: {reason}." if reason else ""

    def to_dict(self) -> dict[str, Any]:
        """Everything, as strict JSON: a number that is missing or infinite is None."""
        data, voters = self.data, self.voters
        return _jsonable(
            {
                "version": FORMAT_VERSION,
                "method": self.robust.method.name,
                "data": {"items": data.n_items, "pairs": data.n_pairs, "comparisons": data.count.sum()},
                "findings": self.findings,
                "notes": self.robust.notes,
                "misfit": self.robust.misfit,
                "leaderboard": self.leaderboard.reset_index(),
                "suspect_pairs": self.suspect_pairs,
                "detectability": _fields(self.detectability, but="pairs") | {"thin": self.detectability.thin},
                "weakest_cut": {"summary": self.weakest_cut.summary, **asdict(self.weakest_cut)},
                "fragility": _fields(self.fragility, but="refit"),
                "voters": voters and {"summary": voters.summary, "table": voters.table.reset_index()},
            }
        )

    def __repr__(self) -> str:
        return "\n".join([self.leaderboard.drop(columns="why").to_string(max_rows=20), *self.findings])

    def _repr_html_(self) -> str:
        return notebook_html(self.leaderboard.drop(columns="why"), self.findings)


def _fields(part: Detectability | Fragility, but: str) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part) if field.name != but}


def _jsonable(value: Any) -> Any:
    match value:
        case float():
            return float(value) if math.isfinite(value) else None
        case np.generic():
            return value.item()
        case pd.DataFrame():
            return _jsonable(value.to_dict("records"))
        case dict():
            return {key: _jsonable(entry) for key, entry in value.items()}
        case list() | tuple():
            return [_jsonable(entry) for entry in value]
    return value
