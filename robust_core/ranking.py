"""`rank` and its result."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from robust_core.comparisons import Comparisons, Floats, Ints, Mask, Pair
from robust_core.display import notebook_html
from robust_core.errors import InputError, choose
from robust_core.estimators import METHODS, Method
from robust_core.estimators.canonical import screen_canonically
from robust_core.estimators.cycle_listing import Cycle, cycles_through, inconsistent_cycles
from robust_core.estimators.cycles import CycleSearch
from robust_core.estimators.intervals import standard_errors
from robust_core.estimators.lp import cycle_search
from robust_core.estimators.plain import Placed, place, spectral
from robust_core.estimators.pruning import farthest, plain_trial, rival_places, weighted_counts
from robust_core.estimators.sample import Sample, Screening
from robust_core.reading import Source, load
from robust_core.wording import counted

DEFAULT_METHOD = "consensus"
FINAL_CAP = 25  # no pair counts for more than this many times the upper quartile of the counts
TIED = 1e-8
Z_95 = float(ndtri(0.975))

Pairs = Iterable[Pair]


def rank(
    data: Source,
    method: str = DEFAULT_METHOD,
    *,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    keep: Pairs = (),
    drop: Pairs = (),
    **options: Any,
) -> "Ranking":
    """Rank the items of anything that `load` takes.

    Args:
        method: asr, hmm, lp, majority or consensus.
        columns: Passed to `load`.
        keep, drop: Pairs of item names to keep or to prune, whatever the method decides.
        options: The method's own; see `robust_core.estimators.lp.lp`.
    """
    screen = check_method(method, options).screen
    data = load(data, columns=columns)
    sample = Sample.of(data)
    if screen is None:
        return _fit(data, sample, method, options, Screening(np.zeros(data.n_pairs, bool))).overrule(keep, drop)
    screening = screen_canonically(partial(screen, **options), sample)
    result = _fit(data, sample, method, options, screening)
    elsewhere = rival_places(sample, result.scores, screening.pruned, screening.links)
    if screening.elsewhere is not None:
        elsewhere = farthest(elsewhere, screening.elsewhere)
    return replace(result, _screening=replace(screening, elsewhere=elsewhere)).overrule(keep, drop)


def check_method(name: str, options: Mapping[str, Any]) -> Method:
    """Look a method up, and refuse options that it does not have."""
    method = choose("method", name, METHODS)
    known = list(inspect.signature(method.screen).parameters)[1:] if method.screen and options else []
    for option in options.keys() - known:
        raise InputError(f"Method {name!r} has no option {option!r}. It has: {', '.join(known) or 'none'}.")
    return method


def _fit(data: Comparisons, sample: Sample, method: str, options: Mapping[str, Any], screening: Screening) -> "Ranking":
    gap = np.zeros(data.n_pairs) if screening.scores is None else sample.graph.gaps(screening.scores)
    say = np.ones(data.n_pairs)
    if METHODS[method].caps_counts:
        quartile = 3 * (data.n_pairs - 1) // 4
        say = sample.say(gap, screening.misfit, FINAL_CAP * np.partition(sample.count, quartile)[quartile])
    fitted = ~screening.pruned
    held = screening.links[screening.pruned[screening.links]]
    fitted[held] = True
    wins, losses = weighted_counts(sample, say, gap, held)
    graph = sample.graph.subset(fitted)
    placed = place(METHODS[method].solver, graph, wins[fitted], losses[fitted], screening.scores)
    return Ranking(data, method, options, sample, screening, placed, say * fitted, graph.groups)


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """Scores, with the evidence behind them. Arrays follow the order of `data`'s items and pairs."""

    data: Comparisons
    method: str
    options: Mapping[str, Any]
    sample: Sample
    _screening: Screening
    _placed: Placed
    _say: Floats
    groups: Ints
    _kept: Sequence[Pair] = ()
    _dropped: Sequence[Pair] = ()

    @property
    def scores(self) -> Floats:
        return self._placed.scores

    @property
    def pruned(self) -> Mask:
        return self._screening.pruned

    @property
    def x(self) -> Floats | None:
        """The LP's x(e), for method `lp`."""
        return self._screening.x

    @property
    def method_notes(self) -> tuple[str, ...]:
        """The part of `notes` that the method itself had to say."""
        return self._screening.notes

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
        if METHODS[self.method].caps_counts:
            return self._screening.misfit
        return plain_trial(self.sample.subset(~self.pruned), self.scores).misfit

    @cached_property
    def _elsewhere(self) -> Floats:
        elsewhere = self._screening.elsewhere
        return np.zeros(self.data.n_items) if elsewhere is None else elsewhere

    @cached_property
    def status(self) -> np.ndarray:
        return np.where(self._elsewhere != 0, "contested", np.where(self._placed.unbounded, "unbounded", "ok"))

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """95% intervals for the scores. A contested item's reaches to its rival place."""
        sample, say = self.sample, self._say
        if METHODS[self.method].solver is spectral:  # its balance weighs each pair by w[a] + w[b]
            weights = np.exp(np.clip(self.scores - np.median(self.scores), -8, 8))
            say = say * (weights[self.data.a] + weights[self.data.b])
        reach = Z_95 * standard_errors(sample, self.scores, say, self.misfit, self.data.votes)
        low, high = self.scores - reach, self.scores + reach
        return low + self._elsewhere.clip(max=0), high + self._elsewhere.clip(min=0)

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
        notes, unbounded = [*self.data.notes, *self.method_notes], self._placed.unbounded
        if METHODS[self.method].screen or self.pruned.any():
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
        if self._elsewhere.any():
            notes.append(f"Contested: {self._name(self._elsewhere != 0)}. The data supports another place too.")
        if self.misfit >= 0.005:
            notes.append(
                f"Pairs stray from the model by about {self.misfit:.2f} in log-odds beyond sampling noise. "
                "The intervals allow for that."
            )
        if not self._placed.converged:
            notes.append("The solver stopped short of convergence, so the scores are approximate.")
        return notes

    def _name(self, items: Mask) -> str:
        names = sorted(self.data.names[items])
        return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")

    @cached_property
    def _cycle_search(self) -> CycleSearch:
        shared = inspect.signature(cycle_search).parameters
        return cycle_search(self.sample, **{name: self.options[name] for name in self.options if name in shared})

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
        pruned, links = self.pruned.copy(), self._screening.links
        pruned[self.data.find_pairs(keep)], pruned[self.data.find_pairs(drop)] = False, True
        if pruned.all():
            raise InputError("With every pair pruned there is nothing left to compare.")
        notes = (*self._screening.notes, f"Overruled by hand: {len(keep):,} kept and {len(drop):,} pruned.")
        screening = replace(self._screening, pruned=pruned, links=links[self.pruned[links]], notes=notes)
        result = _fit(self.data, self.sample, self.method, self.options, screening)
        dropped = [pair for pair in self._dropped if pair not in keep and pair[::-1] not in keep]
        return replace(result, _kept=[*self._kept, *keep], _dropped=[*dropped, *drop])

    def refit(self, data: Comparisons) -> "Ranking":
        """Rank other data by the same method and options, with the same pairs overruled."""
        result = rank(data, self.method, **self.options)
        if not self._kept and not self._dropped:
            return result
        return result.overrule(data.compared(self._kept), data.compared(self._dropped))

    def __repr__(self) -> str:
        return "\n".join([self.table.to_string(max_rows=60), *self.notes])

    def _repr_html_(self) -> str:
        return notebook_html(self.table, self.notes)
