"""Cycles written out for a reader."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robust_core.comparisons import Ints
from robust_core.estimators.lp.cycles import ROUNDING, CycleSearch, Paths

WORST_SUSPECTS = 40
ENOUGH_CYCLES = 40
MAX_OPEN_PATHS = 400


@dataclass(frozen=True)
class Cycle:
    """A loop of items, in the direction in which its odds multiply to 1 or more."""

    items: tuple[str, ...]
    pairs: tuple[int, ...]  # the row of the pair from each item to the next
    odds: tuple[float, ...]  # of each item beating the next
    forward: tuple[bool, ...]  # whether each of those is its pair's item a
    product: float
    tolerance: float  # the largest product that noise and misfit explain

    @property
    def inconsistent(self) -> bool:
        return self.product > self.tolerance * (1 + ROUNDING)

    @property
    def pair_odds(self) -> tuple[float, ...]:
        """Of each pair's item a, whichever way the cycle walks it."""
        return tuple(odds if ahead else 1 / odds for odds, ahead in zip(self.odds, self.forward, strict=True))

    @property
    def route(self) -> str:
        return " → ".join((*self.items, self.items[0]))


def inconsistent_cycles(search: CycleSearch, names: Sequence[str]) -> list[Cycle]:
    found = search.uncovered(np.zeros(len(search.test.low)), each=1, most_suspects=WORST_SUSPECTS)
    return _describe(search, names, found)


def cycles_through(search: CycleSearch, names: Sequence[str], pair: int) -> list[Cycle]:
    """Inconsistent cycles that start on a pair, then others through it; the shortest of each first."""
    no_mass, both_ways = np.zeros(len(search.cost)), np.flatnonzero(search.arcs.pair == pair)
    found = search.starting_with(both_ways, np.arange(2), no_mass, 4, search.test.max_length)
    paths = Paths(both_ways[None, :1], np.zeros(1), np.zeros(1))
    for _ in range(3, search.test.max_length + 1):
        paths = search.extend(paths.take(np.arange(len(paths.cost))[:MAX_OPEN_PATHS]), no_mass, np.inf)
        found.append(search.close(paths, no_mass).arcs[:, :ENOUGH_CYCLES])
        if sum(arcs.shape[1] for arcs in found) >= ENOUGH_CYCLES:
            break
    return sorted(_describe(search, names, found), key=lambda cycle: (not cycle.inconsistent, len(cycle.items)))


def _describe(search: CycleSearch, names: Sequence[str], found: list[Ints]) -> list[Cycle]:
    """Distinct cycles: the inconsistent ones first, each kind by falling product."""
    test, arcs, cycles = search.test, search.arcs, {}
    for walk in (walk for block in found for walk in block.T):
        pairs, sign, items = arcs.pair[walk], arcs.sign[walk], arcs.tail[walk]
        if sign @ test.log_odds[pairs] < 0:
            pairs, sign, items = pairs[::-1], -sign[::-1], arcs.head[walk][::-1]
        steps = sign * test.log_odds[pairs]
        least = np.where(sign > 0, test.low[pairs], -test.high[pairs]).sum()
        logs = np.append(steps, [steps.sum(), steps.sum() - least + test.slack[len(walk)]])
        *odds, product, tolerance = np.where(logs > 700, np.inf, np.exp(logs.clip(max=700))).tolist()
        route = tuple(names[item] for item in items)
        cycles[frozenset(pairs.tolist())] = Cycle(
            route, tuple(pairs.tolist()), tuple(odds), tuple((sign > 0).tolist()), product, tolerance
        )
    return sorted(cycles.values(), key=lambda cycle: (not cycle.inconsistent, -cycle.product, len(cycle.items)))
