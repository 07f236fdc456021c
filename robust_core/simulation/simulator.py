"""Draw honest data, and let the adversary at it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from robust_core._common.defaults import SIMULATION
from robust_core._common.errors import InputError, require_number
from robust_core.simulation.adversary import Attack, Lies, World
from robust_core.simulation.attacks import ATTACKS, AttackLike, as_attack
from robust_core.simulation.graphs import Edges
from robust_core.simulation.nature import Fitted, Nature, Streams, borrow, invent
from robust_core.simulation.scenario import Scenario
from robust_core.simulation.telling import differing_pairs, tell


def simulate(
    n: int = SIMULATION["n"],
    p: float | None = None,
    L: float = SIMULATION["L"],
    alpha: float = SIMULATION["alpha"],
    gamma: float = SIMULATION["gamma"],
    attack: AttackLike = SIMULATION["attack"],
    seed: int = SIMULATION["seed"],
    *,
    graph: str = SIMULATION["graph"],
    weights: str = SIMULATION["weights"],
    skew: float = SIMULATION["skew"],
    target: str | int | None = None,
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
        attack: A key of `ATTACKS`, or a function of (honest, truth, gamma, rng) that returns what `load` takes.
        graph, weights: Keys of `GRAPHS` and `WEIGHTS`.
        target: The name of the item to move, for the attacks that move one.
        skew: The best weight over the worst, for `weights="skewed"`.
        truth: A result of `rank`. Its data is the honest data and its weights are the truth, as in
            section 4.2; `n`, `L`, `graph` and `weights` then play no part.
    """
    require_number("alpha", alpha, 0, 1, open_ends=True)
    require_number("gamma", gamma, 0, 0.5)
    require_number("seed", seed, 0, 2**63, whole=True)
    if p is not None:
        require_number("p", p, 0, 1)
    attack = as_attack(attack)
    if target is not None and not attack.takes_target:
        takers = ", ".join(name for name, each in ATTACKS.items() if each.takes_target)
        raise InputError(f"The attack {attack.name!r} takes no target. These do: {takers}.", "parameter", name="target")
    stream = _streams(seed)

    if truth is None:
        nature = invent(stream, n, p, L, graph, weights, skew)
        settings = {"n": n, "p": nature.p, "L": L, "graph": graph, "weights": weights, "skew": skew}
    else:
        nature = borrow(stream, truth, p)
        settings = {"n": nature.honest.n_items, "p": nature.p}
    settings |= {"alpha": alpha, "gamma": gamma, "attack": attack.name, "seed": seed}
    return _corrupt(nature, attack, settings if target is None else settings | {"target": target})


def five_items(weights: Sequence[float] = (7, 14, 14, 14, 21), alpha: float = 0.6) -> Scenario:
    """Example 1 with S = {1, 2}: Figure 1's weights by default, on the graph of the authors' slides."""
    true, edges = (
        np.divide(weights, sum(weights)),
        Edges(np.array([0, 0, 2, 2, 3]), np.array([1, 3, 3, 4, 4]), np.arange(5) < 2),
    )
    chance = true[edges.a] / (true[edges.a] + true[edges.b])
    nature = Nature.of("12345", true, edges, np.array([chance, 1 - chance]), True, 0.5)
    return _corrupt(nature, ATTACKS["whole_cut"], {"alpha": alpha, "gamma": 0, "attack": "whole_cut", "seed": 0})


def _streams(seed: int) -> Streams:
    return lambda stage: np.random.default_rng([int(seed), *stage.encode()])


def _corrupt(nature: Nature, attack: Attack, settings: dict[str, Any]) -> Scenario:
    stream, honest = _streams(settings["seed"]), nature.honest
    a, b, side = nature.edges
    if side is None:
        side = stream("side").permutation(honest.n_items) < honest.n_items // 2
    count = np.full(len(a), np.inf) if honest.exact else nature.wins.sum(axis=0)
    target = honest.find_item(settings["target"]) if "target" in settings else None
    alpha, gamma = settings["alpha"], settings["gamma"]
    done = attack.run(World(honest, nature.weights, a, b, count, side, alpha, gamma, target, stream("attack")))
    if isinstance(done, Lies):
        data, is_corrupted = tell(nature, done, stream("lies"))
    else:
        data, is_corrupted = done.data, differing_pairs(done.data, honest)
    return Scenario(data, honest, nature.weights, is_corrupted, done.side, side, settings, nature.notes)
