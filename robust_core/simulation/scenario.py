"""Draw honest data, let the adversary at it, and keep the truth beside the result."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from scipy.special import softmax

from robust_core.comparisons import Comparisons, Floats, Ints, Mask
from robust_core.errors import InputError, choose, require_number
from robust_core.simulation.attacks import ATTACKS, Lies, World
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


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """Corrupted comparisons, and everything about them that an estimator must not see."""

    data: Comparisons
    honest: Comparisons  # before the attack
    weights: Floats
    is_corrupted: Mask  # for each pair of `data`
    side: Mask | None  # for each item: is it in the attacked set S?
    half: Mask  # the set that a cut attack would take as S
    settings: Mapping[str, Any]
    notes: tuple[str, ...] = ()

    @cached_property
    def truth(self) -> pd.Series:
        return pd.Series(self.weights, self.data.names, name="weight")

    @cached_property
    def true_p(self) -> Floats:
        """For each pair of `data`, the true chance that item a wins."""
        return self.weights[self.data.a] / (self.weights[self.data.a] + self.weights[self.data.b])

    @cached_property
    def _touched(self) -> dict[str, Ints]:
        n = self.data.n_items
        before, after = self.honest.a * n + self.honest.b, self.data.a * n + self.data.b
        lies = after[self.is_corrupted]
        existed = np.isin(lies, before)
        return {
            "changed": lies[existed],
            "inserted": lies[~existed],
            "deleted": before[~np.isin(before, after)],
        }

    @cached_property
    def corrupted(self) -> pd.DataFrame:
        """The pairs that the adversary touched: item_a, item_b and change (changed, inserted or deleted)."""
        a, b = np.divmod(np.concatenate(list(self._touched.values())), self.data.n_items)
        change = np.repeat(list(self._touched), [len(keys) for keys in self._touched.values()])
        return pd.DataFrame({"item_a": self.data.names[a], "item_b": self.data.names[b], "change": change})

    @cached_property
    def item_rates(self) -> Floats:
        """Equation 1's realised rate for each item: pairs touched, over the pairs that it had."""
        n = self.data.n_items
        ends = np.concatenate(np.divmod(np.concatenate(list(self._touched.values())), n))
        return np.bincount(ends, minlength=n) / np.bincount(np.append(self.honest.a, self.honest.b))

    @property
    def rate(self) -> float:
        """The realised corruption rate over all pairs."""
        return sum(map(len, self._touched.values())) / self.honest.n_pairs

    def error(self, scores: Floats) -> float:
        """The L1 distance from the true weights to those of these scores, both summing to 1."""
        return float(np.abs(softmax(scores) - self.weights).sum())

    def __repr__(self) -> str:
        return (
            f"<Scenario: {self.data.n_items:,} items, {self.data.n_pairs:,} pairs; attack "
            f"{self.settings['attack']!r} touched {self.rate:.1%}, and {self.item_rates.max():.0%} of one item's>"
        )

    def _repr_html_(self) -> str:
        settings = pd.DataFrame([self.settings]).to_html(index=False)
        return f"<p>{repr(self)[1:-1]}</p>{settings}{self.corrupted.to_html(max_rows=10)}"


def simulate(
    n: int = 50,
    p: float | None = None,
    L: float = 1565,
    alpha: float = 0.02,
    gamma: float = 0.1,
    attack: str = "cut",
    seed: int = 0,
    *,
    graph: str = "erdos_renyi",
    weights: str = "uniform",
    skew: float = 10,
    truth: Fitted | None = None,
) -> Scenario:
    """Draw a corrupted comparison graph. The defaults are the setting of the paper's section 4.1.

    Each stage has its own random stream, so changing one parameter changes only what it governs.

    Args:
        n: The number of items.
        p: The chance that a pair is compared; 2 ln n / n by default, or 1 with `truth`.
        L: Comparisons of each pair; `math.inf` reports exact probabilities.
        alpha: The share of all weight that a cut attack claims for its side.
        gamma: The corruption rate, from 0 to 0.5.
        attack, graph, weights: Keys of `ATTACKS`, `GRAPHS` and `WEIGHTS`.
        skew: The best weight over the worst, for `weights="skewed"`.
        truth: A result of `rank`. Its data is the honest data and its weights are the truth, as in
            section 4.2; `n`, `L`, `graph` and `weights` then play no part.
    """
    require_number("alpha", alpha, 0, 1, open_ends=True)
    require_number("gamma", gamma, 0, 0.5)
    require_number("seed", seed, 0, 2**63, whole=True)
    if p is not None:
        require_number("p", p, 0, 1)
    run_attack = choose("attack", attack, ATTACKS).run

    def stream(stage: str) -> np.random.Generator:
        return np.random.default_rng([int(seed), *stage.encode()])

    if truth is None:
        nature = _invent(stream, n, p, L, graph, weights, skew)
        settings = {"n": n, "p": nature.p, "L": L, "graph": graph, "weights": weights, "skew": skew}
    else:
        nature = _borrow(stream, truth, p)
        settings = {"n": len(nature.items), "p": nature.p}
    settings |= {"alpha": alpha, "gamma": gamma, "attack": attack, "seed": seed}

    a, b, side = nature.edges
    if side is None:
        side = stream("side").permutation(len(nature.items)) < len(nature.items) // 2
    count = np.full(len(a), np.inf) if nature.exact else nature.wins.sum(axis=0)
    lies = run_attack(World(nature.weights, a, b, count, side, alpha, gamma, stream("attack")))
    data, is_corrupted = _tell(nature, lies, stream("lies"))
    honest = Comparisons.from_rows(nature.items, a, b, *nature.wins, exact=nature.exact)
    return Scenario(data, honest, nature.weights, is_corrupted, lies.side, side, settings, nature.notes)


Streams = Callable[[str], np.random.Generator]


@dataclass(frozen=True)
class _Nature:
    items: tuple[str, ...]
    weights: Floats
    edges: Edges
    wins: Floats  # (2, pairs)
    exact: bool
    p: float
    notes: tuple[str, ...]


def _invent(
    stream: Streams, n: int, p: float | None, L: float, graph: str, weights: str, skew: float
) -> _Nature:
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
    chance = true[edges.a] / (true[edges.a] + true[edges.b])
    wins = _sample(stream("samples"), chance, None if math.inf == L else np.full(len(chance), L))
    items = tuple(map(str, range(1, n + 1)))
    return _Nature(items, true / true.sum(), edges, wins, math.inf == L, p, notes)


def _borrow(stream: Streams, truth: Fitted, p: float | None) -> _Nature:
    require_ranking(truth)
    data, p = truth.data, 1 if p is None else p
    inside = truth.groups == np.bincount(truth.groups).argmax()
    index, rows = np.cumsum(inside) - 1, np.flatnonzero(inside[data.a] & inside[data.b])
    rng, kept = stream("graph"), rows

    def thin() -> Edges:
        nonlocal kept
        kept = rows[rng.random(len(rows)) < p]
        return Edges(index[data.a[kept]], index[data.b[kept]])

    edges, notes = _draw_connected(inside.sum(), p, thin)
    if not inside.all():
        notes += (f"Only the largest linked group is used: {inside.sum():,} of {data.n_items:,} items.",)
    weights = np.maximum(softmax(truth.scores[inside]), 1e-150)
    wins = np.array([data.wins_a[kept], data.wins_b[kept]])
    return _Nature(tuple(data.names[inside]), weights, edges, wins, data.exact, p, notes)


def _draw_connected(n: int, p: float, draw: Callable[[], Edges]) -> tuple[Edges, tuple[str, ...]]:
    for attempt in range(MAX_DRAWS):
        if is_connected(n, edges := draw()):
            return edges, (f"The graph came out disconnected; this is draw {attempt + 1}.",) * (attempt > 0)
    raise InputError(f"At p = {p:g}, all {MAX_DRAWS} draws of the graph were disconnected. Raise p.")


def _sample(rng: np.random.Generator, chance: Floats, count: Floats | None) -> Floats:
    """Wins and losses, (2, pairs), out of `count` comparisons; the chances themselves without one."""
    if count is None:
        return np.array([chance, 1 - chance])
    whole = np.ceil(count).astype(np.int64)
    wins = rng.binomial(whole, chance)
    return np.array([wins, whole - wins], float)


def _tell(nature: _Nature, lies: Lies, rng: np.random.Generator) -> tuple[Comparisons, Mask]:
    """The data after the attack, and which of its pairs are corrupted."""
    n, (a, b, _), weights = len(nature.items), nature.edges, nature.weights

    def keys(u: Ints, v: Ints) -> Ints:
        return np.minimum(u, v) * n + np.maximum(u, v)

    replaces = pd.Index(keys(a, b)).get_indexer(pd.Index(keys(lies.a, lies.b)))
    totals = nature.wins.sum(axis=0)
    count = np.where(replaces >= 0, totals[replaces], np.median(totals))
    if lies.stuffed:
        false_wins = nature.wins[:, replaces] + lies.stuffed * count * np.array([lies.p, 1 - lies.p])
    else:
        false_wins = _sample(rng, lies.p, None if nature.exact else count)
    truthful = np.abs(lies.p - weights[lies.a] / (weights[lies.a] + weights[lies.b])) < 1e-14
    told = lies.told & ~truthful

    stays = np.ones(len(a), bool) if lies.deleted is None else ~lies.deleted
    stays[replaces[told & (replaces >= 0)]] = False
    data = Comparisons.from_rows(
        nature.items,
        np.append(a[stays], lies.a[told]),
        np.append(b[stays], lies.b[told]),
        *np.hstack([nature.wins[:, stays], false_wins[:, told]]),
        exact=nature.exact,
    )
    return data, np.isin(keys(data.a, data.b), keys(lies.a[told], lies.b[told]))
