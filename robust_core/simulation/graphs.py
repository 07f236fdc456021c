"""Which pairs nature compares."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from robust_core.comparisons import Ints, Mask
from robust_core.simulation.counting import binomial

SHUFFLE_LIMIT = 2_000_000


class Edges(NamedTuple):
    a: Ints
    b: Ints
    side: Mask | None = None  # the cut that the graph invites an adversary to attack


class GraphFamily(NamedTuple):
    label: str
    draw: Callable[[np.random.Generator, int, float], Edges]  # (rng, n, p)


def connectivity_threshold(n: int) -> float:
    return math.log(n) / n


def default_density(n: int) -> float:
    """The paper's p = 2 ln n / n."""
    return 2 * connectivity_threshold(n)


def is_connected(n: int, edges: Edges) -> bool:
    matrix = coo_array((np.ones(len(edges.a)), (edges.a, edges.b)), shape=(n, n))
    return connected_components(matrix, directed=False, return_labels=False) == 1


def erdos_renyi(rng: np.random.Generator, n: int, p: float) -> Edges:
    """Each pair with probability p. Edges come in an order that a higher p only extends."""
    possible = n * (n - 1) // 2
    if possible <= SHUFFLE_LIMIT:
        lots = rng.random(possible)
        chosen = np.flatnonzero(lots < p)
        chosen = chosen[np.argsort(lots[chosen])]
    else:
        chosen = rng.choice(possible, int(binomial(rng, possible, p)), replace=False)
    b = ((1 + np.sqrt(1 + 8 * chosen)) // 2).astype(np.intp)
    return Edges(chosen - b * (b - 1) // 2, b)


def regular(rng: np.random.Generator, n: int, p: float) -> Edges:
    import networkx as nx

    degree = min(n - 1, max(2, round(p * (n - 1))))
    degree += degree * n % 2
    # Pairing stubs at random rarely finishes on a dense graph, so draw the missing edges instead.
    sparse = nx.random_regular_graph(min(degree, n - 1 - degree), n, seed=int(rng.integers(2**32)))
    return Edges(*np.array((sparse if 2 * degree < n else nx.complement(sparse)).edges).T)


def hubs(rng: np.random.Generator, n: int, p: float) -> Edges:
    import networkx as nx

    links = max(1, round(p * (n - 1) / 2))
    return Edges(*np.array(nx.barabasi_albert_graph(n, links, seed=int(rng.integers(2**32))).edges).T)


def communities(rng: np.random.Generator, n: int, p: float) -> Edges:
    """Figure 2: two dense halves, joined by a few bridges that share no item."""
    half = n // 2
    left, right = erdos_renyi(rng, half, min(1, 2 * p)), erdos_renyi(rng, n - half, min(1, 2 * p))
    bridges = np.arange(min(half, max(3, n // 10)))
    a = np.concatenate([bridges, left.a, right.a + half])
    b = np.concatenate([bridges + half, left.b, right.b + half])
    return Edges(a, b, np.arange(n) < half)


GRAPHS = {
    "erdos_renyi": GraphFamily("Erdős-Rényi", erdos_renyi),
    "complete": GraphFamily("Complete", lambda rng, n, p: erdos_renyi(rng, n, 1)),
    "regular": GraphFamily("Regular", regular),
    "communities": GraphFamily("Two communities", communities),
    "hubs": GraphFamily("Hubs", hubs),
}
