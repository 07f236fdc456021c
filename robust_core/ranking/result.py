"""The result of `rank`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from robust_core._common.display import notebook_html
from robust_core._common.errors import InputError
from robust_core._common.wording import Note, counted
from robust_core.comparisons import Comparisons, Floats, Ints, Mask, Pair
from robust_core.estimators import Method
from robust_core.estimators.fit import Fit
from robust_core.estimators.lp.cover import cycle_search
from robust_core.estimators.lp.cycle_listing import Cycle, cycles_through, inconsistent_cycles
from robust_core.estimators.lp.cycles import CycleSearch
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.pruning import unpruned_trial
from robust_core.ranking.intervals import standard_errors

TIED = 1e-8
Z_95 = float(ndtri(0.975))

Pairs = Iterable[Pair]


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

    @property
    def method_notes(self) -> tuple[Note, ...]:
        """The part of `notes` that the method itself had to say."""
        return self.fit.notes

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
        return np.where(self.fit.elsewhere != 0, "contested", np.where(self.fit.unbounded, "unbounded", "ok"))

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """95% intervals for the scores. A contested item's reaches to its rival place."""
        if self.fit.say is None:
            return np.full(self.data.n_items, np.nan), np.full(self.data.n_items, np.nan)
        reach = Z_95 * standard_errors(self.sample, self.scores, self.fit.say, self.misfit, self.data.rows)
        low, high = self.scores - reach, self.scores + reach
        return low + self.fit.elsewhere.clip(max=0), high + self.fit.elsewhere.clip(min=0)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row an item, best first: rank, weight, score, low, high, group, status."""
        group = np.argsort(np.argsort(-np.bincount(self.groups), kind="stable"))[self.groups] + 1
        order = np.lexsort((self.ranks, group))
        names = "rank", "weight", "score", "low", "high", "group", "status"
        values = self.ranks, self.weights, self.scores, *self.bounds, group, self.status
        columns = {name: column[order] for name, column in zip(names, values, strict=True)}
        return pd.DataFrame(columns, self.data.names[order], copy=False)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row a pair: item_a, item_b, count, observed, expected, pruned, and x for `lp`."""
        data, comparable = self.data, self.groups[self.data.a] == self.groups[self.data.b]
        columns = {
            "item_a": data.names[data.a],
            "item_b": data.names[data.b],
            "count": data.count,
            "observed": data.observed,
            "expected": np.where(comparable, expit(self.sample.graph.gaps(self.scores)), np.nan),
            "pruned": self.pruned,
        }
        return pd.DataFrame(columns if self.x is None else columns | {"x": self.x})

    @cached_property
    def notes(self) -> list[str]:
        """Plain sentences on what was assumed, skipped or left undecided."""
        notes, unbounded = [*self.data.notes, *self.method_notes], self.fit.unbounded
        if self.kept or self.dropped:
            notes.append(f"Overruled by hand: {len(self.kept):,} kept and {len(self.dropped):,} pruned.")
        if self.method.checks_pairs or self.pruned.any():
            notes.append(f"Pruned {self.pruned.sum():,} of {counted(self.data.n_pairs, 'pair')}.")
        if self.groups.any():
            notes.append(
                f"The items fall into {self.groups.max() + 1:,} groups with no comparison between them. Each is "
                "ranked alone, and scores from different groups cannot be compared."
            )
        if unbounded.any():
            notes.append(
                f"Unbounded: {self._name(unbounded)}. Results link them to the rest one way only, so those gaps "
                "come from the prior alone: half a loss, shared among the one-way pairs."
            )
        if self.fit.elsewhere.any():
            notes.append(f"Contested: {self._name(self.fit.elsewhere != 0)}. The data supports another place too.")
        if self.misfit >= 0.005:
            notes.append(
                f"Pairs stray from the model by about {self.misfit:.2f} in log-odds beyond sampling noise. "
                "The intervals allow for that."
            )
        if not self.fit.converged:
            notes.append("The solver stopped short of convergence, so the scores are approximate.")
        return notes

    def _name(self, items: Mask) -> str:
        names = sorted(self.data.names[items])
        return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")

    @cached_property
    def _cycle_search(self) -> CycleSearch:
        return cycle_search(self.sample, **self.own_fit.cycle_options)

    def cycles(self, through: Pair | None = None, limit: int = 12) -> list[Cycle]:
        """A sample of the inconsistent cycles, worst first; or short cycles of any kind `through` a pair."""
        if through is None:
            return inconsistent_cycles(self._cycle_search, self.data.items)[:limit]
        return cycles_through(self._cycle_search, self.data.items, self.data.find_pairs([through])[0])[:limit]

    def overrule(self, keep: Pairs = (), drop: Pairs = ()) -> "Ranking":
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

    def refit(self, data: Comparisons) -> "Ranking":
        """Rank other data by the same method and options, with the same pairs overruled."""
        result = Ranking(data, self.method, self.options, self.method.fit(data, self.options))
        if not self.kept and not self.dropped:
            return result
        return result.overrule(data.compared(self.kept), data.compared(self.dropped))

    def __repr__(self) -> str:
        return "\n".join([self.table.to_string(max_rows=60), *self.notes])

    def _repr_html_(self) -> str:
        return notebook_html(self.table, self.notes)
