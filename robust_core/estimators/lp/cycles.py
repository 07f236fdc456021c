"""Cycles as evidence: around an honest cycle, the odds multiply to about 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, logit, ndtri

from robust_core._common import progress
from robust_core.comparisons import Floats, Ints, Mask, ranges
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.sample import Sample

MAX_PATHS = 3_000_000  # held at once by a search
COVERED = 1 - 1e-6
ROUNDING = 1e-9
MISFIT_SIGMAS = 2.5


def counted_log_odds(sample: Sample) -> Floats:
    """Wins over losses, as a reader would compute them. A side with no wins is given half of one."""
    return np.log(np.where(sample.wins > 0, sample.wins, 0.5) / np.where(sample.losses > 0, sample.losses, 0.5))


@dataclass(frozen=True, eq=False)
class CycleTest:
    """A cycle is inconsistent when the sum of its pairs' log-odds intervals excludes 0."""

    graph: Graph
    log_odds: Floats
    low: Floats
    high: Floats
    slack: Floats  # a further allowance for each length of cycle, up to the longest tested

    @classmethod
    def by_intervals(cls, sample: Sample, max_length: int, confidence: float, misfit: float) -> CycleTest:
        """Exact binomial (Clopper-Pearson) intervals that hold for all pairs at once, widened for misfit."""
        tail, y = (1 - confidence) / 2 / len(sample.wins), sample.log_odds
        wins, losses = np.append(sample.wins, sample.losses), np.append(sample.losses, sample.wins)
        reach = -ndtri(tail) * np.sqrt(np.tile(sample.noise, 2))
        if not sample.exact:
            bound = logit(betaincinv(np.maximum(wins, 1e-9), losses + 1, tail))
            reach = np.append(y, -y) - bound
        below, above = np.hypot(np.where(wins > 0, reach, np.inf), MISFIT_SIGMAS * misfit).reshape(2, -1)
        return cls(sample.graph, counted_log_odds(sample), y - below, y + above, np.zeros(max_length + 1))

    @classmethod
    def as_printed(cls, sample: Sample, max_length: int, epsilon: float) -> CycleTest:
        """The paper's Definition 3. Where its lower bound is not positive, it can rule nothing out."""
        room = 1 - (2 * np.arange(max_length + 1) - 1) * epsilon
        slack = np.where(room > 0, np.log1p(epsilon) - np.log(np.maximum(room, 1e-300)), np.inf)
        y = counted_log_odds(sample)
        return cls(sample.graph, y, y, y, slack)

    @property
    def max_length(self) -> int:
        return len(self.slack) - 1

    @cached_property
    def least(self) -> Floats:
        """For each arc, the least that its log-odds can be."""
        arcs = self.graph.arcs
        return np.where(arcs.sign > 0, self.low[arcs.pair], -self.high[arcs.pair])


class Paths(NamedTuple):
    """Walks of equal length. One is an inconsistent cycle if it closes with a negative cost."""

    arcs: Ints  # (length, paths)
    cost: Floats
    mass: Floats  # Σ x(e)

    def take(self, rows: Ints | Mask) -> Paths:
        return Paths(self.arcs[:, rows], self.cost[rows], self.mass[rows])


class CycleSearch:
    """Finds inconsistent cycles without listing all cycles.

    An arc costs the gap of any good scores less its least log-odds. Gaps cancel around a cycle, so a cycle
    is inconsistent when its cost is negative. Only the few arcs that the scores disagree with cost less
    than nothing, and a negative cycle has a start from which every prefix is negative too.
    """

    def __init__(self, test: CycleTest, scores: Floats) -> None:
        self.test, self.arcs, self.n = test, test.graph.arcs, test.graph.n
        self.cost = scores[self.arcs.tail] - scores[self.arcs.head] - test.least
        self.suspects = np.flatnonzero(self.cost < -ROUNDING)
        self._keys = self.arcs.tail * self.n + self.arcs.head
        self._table = None
        if self.n**2 <= MAX_PATHS:
            self._table = np.full(self.n**2, -1, np.int32)
            self._table[self._keys] = np.arange(len(self._keys))

    def uncovered(self, x: Floats, each: int, most_suspects: int | None = None) -> list[Ints]:
        """Inconsistent cycles with Σx < 1, about `each` a suspect arc, as (length, cycles) arrays of arcs.

        Unless `most_suspects` limits it to the worst arcs, this is empty only if there are none at all.
        """
        mass, longest = x[self.arcs.pair], self.test.max_length
        firsts = self.suspects[mass[self.suspects] < COVERED]
        if most_suspects:
            firsts = firsts[np.argsort(self.cost[firsts])[:most_suspects]]
        # Searching from each arc gives varied cycles; from each item it is cheaper, and as conclusive.
        if len(firsts) * len(mass) <= MAX_PATHS or 2 * len(firsts) < self.n:
            return self.starting_with(firsts, np.arange(len(firsts)), mass, each, longest)
        found = self.starting_with(firsts, np.arange(len(firsts)), mass, each, 3)
        by_item = np.unique(self.arcs.tail[firsts], return_inverse=True)[1]
        return found or self.starting_with(firsts, by_item, mass, each, longest)

    def starting_with(self, firsts: Ints, owners: Ints, mass: Floats, each: int, longest: int) -> list[Ints]:
        found, rng = [], np.random.default_rng(0)
        widest = int(np.diff(self.arcs.start).max())
        batch = max(1, MAX_PATHS // max(self.n, min(len(mass), widest ** (longest - 2))))
        for begin in range(0, owners.max(initial=-1) + 1, batch):
            progress.report("Searching for inconsistent cycles")
            mine = (owners >= begin) & (owners < begin + batch)
            paths = Paths(firsts[None, mine], self.cost[firsts[mine]], mass[firsts[mine]])
            owner_of, wanted = np.zeros(len(mass), np.intp), np.full(len(mass), each)
            owner_of[firsts[mine]] = owners[mine] - begin
            for length in range(3, longest + 1):
                paths = self.extend(paths, mass)
                cycles = self.close(paths, mass)
                cycles = cycles.take((cycles.cost < -self.test.slack[length] - ROUNDING) & (cycles.mass < COVERED))
                if len(cycles.cost):
                    best = self._best(cycles, wanted, rng)
                    found.append(best)
                    wanted -= np.bincount(best[0], minlength=len(wanted))
                    paths = paths.take(wanted[paths.arcs[0]] > each // 2)
                if length == longest or not len(paths.cost):
                    break
                paths = self._undominated(paths, owner_of[paths.arcs[0]] * self.n + self.arcs.head[paths.arcs[-1]])
        return found

    def extend(self, paths: Paths, mass: Floats, max_cost: float = 0) -> Paths:
        """Each simple path, one arc longer in every way that could still end as an uncovered cycle."""
        ends = self.arcs.head[paths.arcs[-1]]
        parent, arc = self._affordable(ends, max_cost - paths.cost) if max_cost < np.inf else self.arcs.leaving(ends)
        cost, total = paths.cost[parent] + self.cost[arc], paths.mass[parent] + mass[arc]
        rows = np.flatnonzero((cost <= max_cost) & (total < COVERED))
        before = paths.arcs[:, parent[rows]]
        simple = (self.arcs.tail[before] != self.arcs.head[arc[rows]]).all(axis=0)
        return Paths(np.vstack([before, arc[rows]]), cost[rows], total[rows]).take(simple)

    def _affordable(self, items: Ints, most: Floats) -> tuple[Ints, Ints]:
        """Like `Arcs.leaving`, but only the cheap arcs: on a dense graph a mildly suspect path can afford few."""
        costs, keys, by_cost = self._sorted_arcs
        dearest = np.searchsorted(costs, most + ROUNDING, "right")
        first = self.arcs.start[items]
        parent, place = ranges(first, np.searchsorted(keys, items * len(costs) + dearest) - first)
        return parent, by_cost[place]

    @cached_property
    def _sorted_arcs(self) -> tuple[Floats, Ints, Ints]:
        """All costs in order; and the arcs by tail and then cost, as sorted keys and as indices."""
        keys = self.arcs.tail * len(self.cost) + np.argsort(np.argsort(self.cost, kind="stable"))
        return np.sort(self.cost), np.sort(keys), np.argsort(keys)

    def close(self, paths: Paths, mass: Floats) -> Paths:
        """The cycles that one more arc makes of these paths."""
        keys = self.arcs.head[paths.arcs[-1]] * self.n + self.arcs.tail[paths.arcs[0]]
        if self._table is None:
            arc = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
            exists = self._keys[arc] == keys
        else:
            arc = self._table[keys]
            exists = arc >= 0
        paths, arc = paths.take(exists), arc[exists]
        return Paths(np.vstack([paths.arcs, arc]), paths.cost + self.cost[arc], paths.mass + mass[arc])

    def _best(self, cycles: Paths, wanted: Ints, rng: np.random.Generator) -> Ints:
        """The cycles that constrain the LP most: little mass, few suspects, and otherwise spread at random."""
        merit = cycles.mass + (self.cost[cycles.arcs] < 0).sum(axis=0) / 4 + rng.random(len(cycles.cost)) / 8
        order = np.argsort(cycles.arcs[0] + merit / (2 + len(cycles.arcs)))
        first = cycles.arcs[0, order]
        return cycles.arcs[:, order[np.arange(len(first)) - np.searchsorted(first, first) < wanted[first]]]

    @staticmethod
    def _undominated(paths: Paths, ends: Ints) -> Paths:
        """Drop paths that the cheapest or the lightest with the same ends beats on both cost and mass."""
        size, rows = ends.max() + 1, np.arange(len(ends))
        keep = np.ones(len(ends), bool)
        for merit in paths.cost, paths.mass + ROUNDING * paths.cost:
            least, holder = np.full(size, np.inf), np.empty(size, np.intp)
            np.minimum.at(least, ends, merit)
            leads = merit == least[ends]
            holder[ends[leads]] = rows[leads]
            rival = holder[ends]
            keep &= (rival == rows) | ~keep[rival] | (paths.cost < paths.cost[rival]) | (paths.mass < paths.mass[rival])
            if not paths.mass.any():
                break
        return paths.take(keep)
