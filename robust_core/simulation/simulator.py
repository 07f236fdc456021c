"""Draw honest data, and let the adversary at it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from robust_core.comparisons import Comparisons, Ints, Mask
from robust_core.errors import choose, require_number
from robust_core.simulation.attacks import ATTACKS, Lies, World
from robust_core.simulation.graphs import Edges
from robust_core.simulation.nature import Fitted, Nature, Streams, borrow, invent, sample_wins
from robust_core.simulation.scenario import Scenario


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
    choose("attack", attack, ATTACKS)
    stream = _streams(seed)

    if truth is None:
        nature = invent(stream, n, p, L, graph, weights, skew)
        settings = {"n": n, "p": nature.p, "L": L, "graph": graph, "weights": weights, "skew": skew}
    else:
        nature = borrow(stream, truth, p)
        settings = {"n": len(nature.items), "p": nature.p}
    return _corrupt(nature, settings | {"alpha": alpha, "gamma": gamma, "attack": attack, "seed": seed})


def five_items(weights: Sequence[float] = (7, 14, 14, 14, 21), alpha: float = 0.6) -> Scenario:
    """Example 1 with S = {1, 2}: Figure 1's weights by default, on the graph of the authors' slides."""
    true, edges = (
        np.divide(weights, sum(weights)),
        Edges(np.array([0, 0, 2, 2, 3]), np.array([1, 3, 3, 4, 4]), np.arange(5) < 2),
    )
    chance = true[edges.a] / (true[edges.a] + true[edges.b])
    nature = Nature(tuple("12345"), true, edges, np.array([chance, 1 - chance]), True, 0.5, ())
    return _corrupt(nature, {"alpha": alpha, "gamma": 0, "attack": "whole_cut", "seed": 0})


def _streams(seed: int) -> Streams:
    return lambda stage: np.random.default_rng([int(seed), *stage.encode()])


def _corrupt(nature: Nature, settings: dict[str, Any]) -> Scenario:
    stream = _streams(settings["seed"])
    a, b, side = nature.edges
    if side is None:
        side = stream("side").permutation(len(nature.items)) < len(nature.items) // 2
    count = np.full(len(a), np.inf) if nature.exact else nature.wins.sum(axis=0)
    world = World(nature.weights, a, b, count, side, settings["alpha"], settings["gamma"], stream("attack"))
    lies = ATTACKS[settings["attack"]].run(world)
    data, is_corrupted = _tell(nature, lies, stream("lies"))
    honest = Comparisons.from_rows(nature.items, a, b, *nature.wins, exact=nature.exact)
    return Scenario(data, honest, nature.weights, is_corrupted, lies.side, side, settings, nature.notes)


def _tell(nature: Nature, lies: Lies, rng: np.random.Generator) -> tuple[Comparisons, Mask]:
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
        false_wins = sample_wins(rng, lies.p, None if nature.exact else count)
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
