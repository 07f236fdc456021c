"""The result of `rank`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from robust_core._common.display import notebook_html
from robust_core._common.errors import InputError
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Floats, Ints, Mask, Pair, sum_by
from robust_core.estimators import Method
from robust_core.estimators.algebra.placing import outside_largest
from robust_core.estimators.fit import Fit
from robust_core.estimators.lp.cover import cycle_search
from robust_core.estimators.lp.cycle_listing import Cycle, cycles_through, inconsistent_cycles
from robust_core.estimators.lp.cycles import CycleSearch
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.pruning import unpruned_trial
from robust_core.ranking.intervals import Uncertainty
from robust_core.ranking.remarks import describe_prior, remarks
from robust_core.ranking.scales import SCALES, on_scale

TIED = 1e-8
THIN = 2  # the information in eight even games; it leaves an interval of about ±1.4
Z_95 = float(ndtri(0.975))

SCALE_NOTE = f"Scores are {SCALES['score'].meaning}."

Pairs = Iterable[Pair]


class Duel(NamedTuple):
    gap: float
    low: float
    high: float
    chance: float


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """Scores, with the evidence behind them. Arrays follow the order of `data`'s items and pairs."""

    data: Comparisons
    method: Method
    options: Mapping[str, Any]
    own_fit: Fit  # as the method left it
    kept: Sequence[Pair] = ()  # by hand, whatever the method decided
    dropped: Sequence[Pair] = ()

    @cached_property
    def fit(self) -> Fit:
        """The method's fit, as overruled."""
        if not self.kept and not self.dropped:
            return self.own_fit
        pruned = self.own_fit.pruned.copy()
        pruned[self.data.find_pairs(self.kept)], pruned[self.data.find_pairs(self.dropped)] = False, True
        if pruned.all():
            raise InputError("With every pair pruned there is nothing left to compare.")
        return self.own_fit.repruned(pruned)

    @property
    def sample(self) -> Sample:
        return self.fit.sample

    @property
    def scores(self) -> Floats:
        return self.fit.scores

    @property
    def pruned(self) -> Mask:
        return self.fit.pruned

    @property
    def groups(self) -> Ints:
        return self.fit.groups

    @property
    def x(self) -> Floats | None:
        """The LP's x(e), for method `lp`."""
        return self.fit.x

    @cached_property
    def weights(self) -> Floats:
        top = np.full(self.groups.max() + 1, -np.inf)
        np.maximum.at(top, self.groups, self.scores)
        weights = np.exp(self.scores - top[self.groups])
        return weights / np.bincount(self.groups, weights)[self.groups]

    @cached_property
    def ranks(self) -> Ints:
        """1 for the best of each group. Equal scores share a rank."""
        order = np.lexsort((-self.scores, self.groups))
        groups, position = self.groups[order], np.arange(len(order))
        falls = (np.diff(self.scores[order], prepend=np.inf) < -TIED) | (np.diff(groups, prepend=-1) > 0)
        ranks = np.empty_like(order)
        ranks[order] = np.maximum.accumulate(position * falls) - np.searchsorted(groups, groups) + 1
        return ranks

    @cached_property
    def misfit(self) -> float:
        """τ: how far the kept pairs' log-odds stray from the model, beyond sampling noise."""
        if self.fit.misfit is not None:
            return self.fit.misfit
        return unpruned_trial(self.sample.subset(~self.pruned), self.scores).misfit

    @cached_property
    def status(self) -> np.ndarray:
        fit = self.fit
        thin = fit.prior is not None and fit.graph.total(fit.stiffness - fit.prior.ties) < THIN
        marks = {
            "contested": fit.elsewhere.any(axis=0),
            "unbounded": outside_largest(fit.groups, fit.blocks),
            "thin": thin,
        }
        return np.select([np.broadcast_to(mark, fit.scores.shape) for mark in marks.values()], list(marks), "ok")

    @cached_property
    def uncertainty(self) -> Uncertainty | None:
        """None for a user's function, whose errors are unknown."""
        fit = self.fit
        return None if fit.say is None else Uncertainty(fit, fit.say, fit.rows or self.data.rows, self.misfit)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """95% intervals for the scores. A contested item's reaches to its rival place."""
        reach = Z_95 * np.sqrt(self.uncertainty.variances) if self.uncertainty else np.nan
        return self.scores - reach + self.fit.elsewhere[0], self.scores + reach + self.fit.elsewhere[1]

    @cached_property
    def rank_bounds(self) -> tuple[Ints, Ints]:
        """An item may rank anywhere but above those whose intervals lie wholly higher, or below those wholly lower."""
        groups, size = self.groups, np.bincount(self.groups)
        if self.uncertainty is None:
            return np.ones_like(groups), size[groups]
        low, high = (groups + 1j * end for end in (self.bounds[0] - TIED, self.bounds[1]))  # sorted by group first
        end = np.cumsum(size)[groups]
        return 1 + end - np.searchsorted(np.sort(low), high, "right"), end - np.searchsorted(np.sort(high), low)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row an item, best first: rank, weight, score, low, high, group, status, rank_low, rank_high."""
        group = np.argsort(np.argsort(-np.bincount(self.groups), kind="stable"))[self.groups] + 1
        order = np.lexsort((self.ranks, group))
        names = "rank", "weight", "score", "low", "high", "group", "status", "rank_low", "rank_high"
        values = self.ranks, self.weights, self.scores, *self.bounds, group, self.status, *self.rank_bounds
        columns = {name: column[order] for name, column in zip(names, values, strict=True)}
        return pd.DataFrame(columns, self.data.names[order], copy=False)

    def table_on(self, scale: str) -> pd.DataFrame:
        """The table with `low` and `high` on this scale. The column before them is named after it, and holds it."""
        table = self.table.copy()
        table[["score", "low", "high"]] = on_scale(table, scale)
        return table.drop(columns=["weight"] * (scale == "weight")).rename(columns={"score": scale})

    def compare(self, first: str, second: str) -> Duel:
        """The gap between two items, its 95% interval, and the chance that the first wins on level ground."""
        a, b = self.data.find_item(first), self.data.find_item(second)
        if self.groups[a] != self.groups[b]:
            raise InputError(f"No comparisons link {first!r} and {second!r}, so they cannot be compared.", "groups")
        contrast = sum_by(np.array([a, b]), np.array([1.0, -1.0]), self.data.n_items)
        reach = Z_95 * np.sqrt(self.uncertainty.variance_of(contrast)) if self.uncertainty else np.nan
        gap, (down, up) = self.scores[a] - self.scores[b], self.fit.elsewhere * (a != b)
        low, high = gap - reach + down[a] - up[b], gap + reach + up[a] - down[b]
        return Duel(*map(float, (gap, low, high, expit(gap))))

    @cached_property
    def effects(self) -> pd.DataFrame:
        """A row for each term of `adjust`: estimate, low and high, in log-odds for each unit of it."""
        names, estimate, error = self.fit.effects[:3] if self.fit.effects else ((), np.zeros(0), np.zeros(0))
        columns = {"estimate": estimate, "low": estimate - Z_95 * error, "high": estimate + Z_95 * error}
        return pd.DataFrame(columns, pd.Index(names, name="effect", dtype=str))

    @property
    def discounted(self) -> pd.DataFrame:
        """A row for each account whose votes were discounted: voter, item, kind, chance, votes, bloc."""
        if self.fit.weighing is None:
            return pd.DataFrame(columns=["voter", "item", "kind", "chance", "votes", "bloc"])
        return self.fit.weighing.discounted

    @cached_property
    def row_gaps(self) -> Floats:
        """The fitted log-odds of each of the data's rows, effects included."""
        gaps = self.sample.graph.gaps(self.scores)[self.data.rows.pair]
        return gaps + self.fit.effects.offsets if self.fit.effects else gaps

    @cached_property
    def row_weights(self) -> Floats:
        """How much each of the data's rows counted."""
        fit = self.fit
        say = (fit.heard.astype(float) if fit.say is None else fit.say)[self.data.rows.pair]
        return say * fit.weighing.weights if fit.weighing else say

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row a pair: item_a, item_b, count, observed, expected, pruned, and x for `lp`."""
        data, comparable = self.data, self.groups[self.data.a] == self.groups[self.data.b]
        expected = data.rows.total(data.rows.count * expit(self.row_gaps), data.n_pairs)
        expected /= data.rows.total(data.rows.count, data.n_pairs)
        columns = {
            "item_a": data.names[data.a],
            "item_b": data.names[data.b],
            "count": data.count,
            "observed": data.observed,
            "expected": np.where(comparable, expected, np.nan),
            "pruned": self.pruned,
        }
        return pd.DataFrame(columns if self.x is None else columns | {"x": self.x})

    @property
    def prior(self) -> Note:
        """A sentence on the prior."""
        return describe_prior(self)

    @cached_property
    def notes(self) -> list[str]:
        """Plain sentences on what was assumed, skipped or left undecided."""
        return [*self.data.notes, *remarks(self)]

    @cached_property
    def _cycle_search(self) -> CycleSearch:
        return cycle_search(self.sample, **self.own_fit.cycle_options)

    def cycles(self, through: Pair | None = None, limit: int = 12) -> list[Cycle]:
        """A sample of the inconsistent cycles, worst first; or short cycles of any kind `through` a pair."""
        if through is None:
            return inconsistent_cycles(self._cycle_search, self.data.items)[:limit]
        return cycles_through(self._cycle_search, self.data.items, self.data.find_pairs([through])[0])[:limit]

    def overrule(self, keep: Pairs = (), drop: Pairs = ()) -> Ranking:
        """The ranking with these pairs kept and those pruned, whatever the method decided."""
        keep, drop = list(keep), list(drop)
        if not keep and not drop:
            return self
        choices: dict[int, tuple[bool, Pair]] = {}  # the latest for each pair
        for kept, pairs in (True, self.kept), (False, self.dropped), (True, keep), (False, drop):
            choices |= {
                row: (kept, pair) for row, pair in zip(self.data.find_pairs(pairs).tolist(), pairs, strict=True)
            }
        keep, drop = ([pair for kept, pair in choices.values() if kept is wanted] for wanted in (True, False))
        result = replace(self, kept=keep, dropped=drop)
        _ = result.fit  # refuse now, and not when the result is first read
        return result

    def refit(self, data: Comparisons) -> Ranking:
        """Rank other data by the same method and options, with the same pairs overruled."""
        result = Ranking(data, self.method, self.options, self.method.fit(data, self.options))
        if not self.kept and not self.dropped:
            return result
        return result.overrule(data.compared(self.kept), data.compared(self.dropped))

    def __repr__(self) -> str:
        return "\n".join([self.table.to_string(max_rows=60), SCALE_NOTE, *self.notes])

    def _repr_html_(self) -> str:
        return notebook_html(self.table, [SCALE_NOTE, *self.notes])
