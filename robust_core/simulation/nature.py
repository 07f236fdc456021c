"""The honest data: invented from weights and a graph, or borrowed from a real data set."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np
from scipy.special import softmax

from robust_core._common.errors import InputError, choose, require_number
from robust_core.comparisons import Comparisons, Floats, Ints, win_chances
from robust_core.simulation.counting import binomial
from robust_core.simulation.graphs import GRAPHS, Edges, connectivity_threshold, default_density, is_connected
from robust_core.simulation.weights import WEIGHTS

MAX_ITEMS = 100_000
MAX_PAIRS = 5_000_000
MAX_SAMPLES = 10**12
MAX_DRAWS = 100


@runtime_checkable
class Fitted(Protocol):
    """A result of `rank`."""

    @property
    def data(self) -> Comparisons: ...
    @property
    def scores(self) -> Floats: ...
    @property
    def groups(self) -> Ints: ...


def require_ranking(truth: object) -> None:
    if not isinstance(truth, Fitted):
        raise InputError('truth must be a ranking, such as rank(data, method="asr").')


def attackable(data: Comparisons) -> Comparisons:
    """Only a log with voters needs its rows. An election's would slow every draw."""
    if data.rows.voter is not None:
        return data
    return Comparisons.from_rows(data.items, data.a, data.b, data.wins_a, data.wins_b, exact=data.exact)


Streams = Callable[[str], np.random.Generator]


@dataclass(frozen=True)
class Nature:
    honest: Comparisons
    weights: Floats
    edges: Edges  # the honest pairs, in the order in which they were drawn
    wins: Floats  # (2, edges)
    p: float
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        items: Sequence[str],
        weights: Floats,
        edges: Edges,
        wins: Floats,
        exact: bool,
        p: float,
        notes: tuple[str, ...] = (),
    ) -> Nature:
        return cls(Comparisons.from_rows(items, edges.a, edges.b, *wins, exact=exact), weights, edges, wins, p, notes)


def invent(stream: Streams, n: int, p: float | None, L: float, graph: str, weights: str, skew: float) -> Nature:
    require_number("n", n, 2, MAX_ITEMS, whole=True)
    require_number("skew", skew, 1, 10**6)
    if math.inf != L:
        require_number("L, if it is not infinite,", L, 1, MAX_SAMPLES, whole=True)
    n, family = int(n), choose("graph", graph, GRAPHS)
    p = 1 if graph == "complete" else default_density(n) if p is None else p
    if p < connectivity_threshold(n):
        raise InputError(
            f"p = {p:g} is too low to connect {n} items. The threshold is {connectivity_threshold(n):.3g}, "
            f"and p = {default_density(n):.3g} nearly always connects them."
        )
    if p * n * (n - 1) / 2 > MAX_PAIRS:
        raise InputError(f"That is more than the limit of {MAX_PAIRS:,} simulated pairs. Lower n or p.")

    true = choose("weights", weights, WEIGHTS).draw(stream("weights"), n, skew)
    rng = stream("graph")
    edges, notes = _draw_connected(n, p, lambda: family.draw(rng, n, p))
    chance = win_chances(true, edges.a, edges.b)
    wins = sample_wins(stream("samples"), chance, None if math.inf == L else np.full(len(chance), L))
    items = tuple(map(str, range(1, n + 1)))
    return Nature.of(items, true / true.sum(), edges, wins, math.inf == L, p, notes)


def borrow(stream: Streams, truth: Fitted, p: float | None) -> Nature:
    require_ranking(truth)
    data, p = attackable(truth.data), 1 if p is None else p
    inside = truth.groups == np.bincount(truth.groups).argmax()
    index, rows = np.cumsum(inside) - 1, np.flatnonzero(inside[data.a] & inside[data.b])
    rng, kept = stream("graph"), rows

    def thin() -> Edges:
        nonlocal kept
        kept = rows[rng.random(len(rows)) < p]
        return Edges(index[data.a[kept]], index[data.b[kept]])

    edges, notes = _draw_connected(int(inside.sum()), p, thin)
    if not inside.all():
        notes += (f"Only the largest linked group is used: {inside.sum():,} of {data.n_items:,} items.",)
    weights = np.maximum(softmax(truth.scores[inside]), 1e-150)
    wins = np.array([data.wins_a[kept], data.wins_b[kept]])
    honest = replace(data, notes=()).weighted(np.isin(data.rows.pair, kept)).without_unused_items()
    return Nature(honest, weights, edges, wins, p, notes)


def _draw_connected(n: int, p: float, draw: Callable[[], Edges]) -> tuple[Edges, tuple[str, ...]]:
    for attempt in range(MAX_DRAWS):
        if is_connected(n, edges := draw()):
            return edges, (f"The graph came out disconnected; this is draw {attempt + 1}.",) * (attempt > 0)
    raise InputError(f"At p = {p:g}, all {MAX_DRAWS} draws of the graph were disconnected. Raise p.")


def sample_wins(rng: np.random.Generator, chance: Floats, count: Floats | None) -> Floats:
    """Wins and losses, (2, pairs), out of `count` comparisons; the chances themselves without one."""
    if count is None:
        return np.array([chance, 1 - chance])
    whole = np.ceil(count).astype(np.int64)
    wins = binomial(rng, whole, chance)
    return np.array([wins, whole - wins], float)
