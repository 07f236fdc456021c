"""Draw honest data, and let the adversary at it."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from robust_core._common.defaults import SIMULATION
from robust_core._common.errors import InputError, require_number
from robust_core.comparisons import win_chances
from robust_core.simulation.adversary import Attack, Corrupted, Lies, World, differing_pairs
from robust_core.simulation.attacks import ATTACKS, AttackLike, as_attack
from robust_core.simulation.crowd import MAX_VOTES, deal, poll
from robust_core.simulation.graphs import Edges
from robust_core.simulation.nature import Fitted, Nature, Streams, borrow, invent
from robust_core.simulation.scenario import Scenario
from robust_core.simulation.telling import tell

MAX_COVER = 50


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
    votes: int | None = None,
    voters: int | None = None,
    drift: float = 0,
    false_votes: int | None = None,
    accounts: int | None = None,
    cover: float = 0,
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
            section 4.2; `n`, `L`, `graph`, `weights`, `votes` and `drift` then play no part.
        votes, voters: The size of the honest log of votes that replaces the `L` comparisons of each pair. There is
            one if these or `drift` are given, or the attack is on votes: by default 200 votes an item, 25 a voter.
        drift: The spread of the items' honest change in score, from the log's first day to its last.
        false_votes, accounts: The budget of an attack on votes. By default it casts 4γ for each vote of an average
            item, or γ for each vote in the log if it votes on every pair, from as many accounts as suit it.
        cover: Ordinary votes that its accounts cast on whatever they are shown, for each false one.
    """
    require_number("alpha", alpha, 0, 1, open_ends=True)
    require_number("gamma", gamma, 0, 0.5)
    require_number("seed", seed, 0, 2**63, whole=True)
    if p is not None:
        require_number("p", p, 0, 1)
    attack = as_attack(attack)
    aim = _given(target=target, false_votes=false_votes, accounts=accounts, cover=cover or None)
    _check_aim(attack, aim)
    crowd = _given(votes=votes, voters=voters, drift=drift or None)
    stream = _streams(seed)

    if truth is None:
        nature = invent(stream, n, p, L, graph, weights, skew)
        settings = {"n": n, "p": nature.p, "L": L, "graph": graph, "weights": weights, "skew": skew}
        if crowd or attack.on_votes:
            nature = poll(stream("crowd"), nature, votes, voters, drift)
            del settings["L"]
            settings |= crowd
    else:
        nature = borrow(stream, truth, p)
        settings = {"n": nature.honest.n_items, "p": nature.p}
        if attack.on_votes and not nature.honest.has_accounts:
            nature = deal(stream("crowd"), nature, voters)
    settings |= {"alpha": alpha, "gamma": gamma, "attack": attack.name, "seed": seed}
    return _corrupt(nature, attack, settings | aim)


def _given(**parameters: Any) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if value is not None}


def _check_aim(attack: Attack, aim: dict[str, Any]) -> None:
    for name, value in aim.items():
        takes = attrgetter("takes_target" if name == "target" else "on_votes")
        if not takes(attack):
            takers = ", ".join(key for key, each in ATTACKS.items() if takes(each))
            takers += ", and a function with a keyword `target`" * (name == "target")
            raise InputError(f"The attack {attack.name!r} takes no {name}. These do: {takers}.", "parameter", name=name)
        if name == "cover":
            require_number(name, value, 0, MAX_COVER)
        elif name != "target":
            require_number(name, value, int(name == "accounts"), MAX_VOTES // 10, whole=True)
            aim[name] = int(value)


def five_items(weights: Sequence[float] = (7, 14, 14, 14, 21), alpha: float = 0.6) -> Scenario:
    """Example 1 with S = {1, 2}: Figure 1's weights by default, on the graph of the authors' slides."""
    true = np.divide(weights, sum(weights))
    edges = Edges(np.array([0, 0, 2, 2, 3]), np.array([1, 3, 3, 4, 4]), np.arange(5) < 2)
    chance = win_chances(true, edges.a, edges.b)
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
    budget = {name: settings[name] for name in ("false_votes", "accounts", "cover") if name in settings}
    done = attack.run(
        World(honest, nature.weights, a, b, count, side, alpha, gamma, target, stream("attack"), **budget)
    )
    if isinstance(done, Lies):
        data, is_corrupted = tell(nature, done, stream("lies"))
        done = Corrupted(data, done.side)
    else:
        is_corrupted = differing_pairs(done.data, honest)
    if attack.takes_target and done.side is not None:
        target = int(done.side.argmax())
    known = settings, nature.notes, target, done.is_false, done.false_accounts
    return Scenario(done.data, honest, nature.weights, is_corrupted, done.side, side, *known)
