"""What an adversary who knows everything does to the honest data.

An attack drafts its lies without looking at γ, and γ only decides how many are told. So a higher γ adds
to the corrupted set and leaves the earlier lies as they were.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from robust_core._common.errors import choose
from robust_core._common.functions import describe, parameters_of
from robust_core.comparisons import Floats, Ints, Mask, win_chances
from robust_core.simulation.adversary import Attack, Lies, World, run_function
from robust_core.simulation.rigging import VOTE_ATTACKS

STUFFED_PER_VOTE = 10
STEALTH_SIGMAS = 2


def _share_of_each(world: World, owner: Ints, wanted: np.ndarray) -> Mask:
    """Pick `wanted[u]` of item u's rows at random. Rounding is random too, which keeps it unbiased."""
    quota = np.floor(wanted + world.rng.random(len(wanted)))
    order = np.lexsort((world.rng.random(len(owner)), owner))
    place = np.empty_like(owner)
    place[order] = np.arange(len(owner)) - np.searchsorted(owner[order], owner[order])
    return place < quota[owner]


def _share_of_cut(world: World, side: Mask) -> Mask:
    """Section 4.1: a share 2γ of the crossing pairs of each item in `side`."""
    rows = np.flatnonzero(side[world.a] != side[world.b])
    owner = np.where(side[world.a], world.a, world.b)[rows]
    told = np.zeros(len(world.a), bool)
    told[rows] = _share_of_each(world, owner, 2 * world.gamma * np.bincount(owner, minlength=len(side)))
    return told


def _within_budget(world: World, a: Ints, b: Ints) -> Mask:
    """As many of these pairs as Equation 1 allows, taken as each item's allowance grows with γ."""
    degree, n = world.degree, len(world.weights)
    shuffled = world.rng.permutation(2 * len(a))
    ends, others = np.concatenate([a, b])[shuffled], np.concatenate([b, a])[shuffled]
    order = np.argsort(ends, kind="stable")
    rows, others = shuffled[order] % len(a), others[order]
    start = np.searchsorted(ends[order], np.arange(n + 1))

    allowance = np.floor(world.gamma * degree + 1e-9).astype(np.intp)
    item = np.repeat(np.arange(n), allowance)
    opens_at = (1 + np.arange(len(item)) - np.searchsorted(item, item)) / degree[item]
    told, spare = np.zeros(len(a), bool), np.zeros(n, np.intp)
    for u in item[np.argsort(opens_at, kind="stable")].tolist():
        spare[u] += 1
        mine = slice(start[u], start[u + 1])
        options = np.where(told[rows[mine]], 0, spare[others[mine]])
        if options.any():
            pick = start[u] + options.argmax()
            told[rows[pick]] = True
            spare[[u, others[pick]]] -= 1
    return told


def _across_cut(world: World) -> tuple[Ints, Ints]:
    """For each item of S, as many random items of the other side as it has pairs."""
    inside, outside = np.flatnonzero(world.side), np.flatnonzero(~world.side)
    sizes = np.minimum(world.degree[inside], len(outside))
    partners = [world.rng.choice(outside, size, replace=False) for size in sizes]
    return np.repeat(inside, sizes), np.concatenate(partners)


def _relabel(world: World, p: Floats) -> Lies:
    return Lies(world.a, world.b, p, world.rng.random(len(p)) < world.gamma)


def _move_item(world: World, item: int, weight: float, stuffed: float = 0) -> Lies:
    target = np.arange(len(world.weights)) == item
    p = world.chances(np.where(target, weight, world.weights))
    return Lies(world.a, world.b, p.round() if stuffed else p, _share_of_cut(world, target), target, None, stuffed)


def promote(world: World) -> Lies:
    return _move_item(world, world.underdog(), 2 * world.weights.max())


def bury(world: World) -> Lies:
    return _move_item(world, world.favourite(), world.weights.min() / 2)


def stuffing(world: World) -> Lies:
    return _move_item(world, world.underdog(), 2 * world.weights.max(), STUFFED_PER_VOTE)


def cut(world: World) -> Lies:
    return Lies(world.a, world.b, world.chances(world.cut_weights), _share_of_cut(world, world.side), world.side)


def whole_cut(world: World) -> Lies:
    return Lies(world.a, world.b, world.chances(world.cut_weights), world.crossing, world.side)


def budget_cut(world: World) -> Lies:
    a, b, p = world.a[world.crossing], world.b[world.crossing], world.chances(world.cut_weights)[world.crossing]
    return Lies(a, b, p, _within_budget(world, a, b), world.side)


def insertion(world: World) -> Lies:
    a, b = _across_cut(world)
    told = _share_of_each(world, a, world.gamma * world.degree)
    return Lies(a, b, win_chances(world.cut_weights, a, b), told, world.side)


def rewire(world: World) -> Lies:
    a, b = _across_cut(world)
    new = world.honest.places(a, b) < 0
    a, b, crossing = a[new], b[new], world.crossing
    touched = _within_budget(world, np.append(a, world.a[crossing]), np.append(b, world.b[crossing]))
    deleted = np.zeros(len(crossing), bool)
    deleted[crossing] = touched[len(a) :]
    return Lies(a, b, win_chances(world.cut_weights, a, b), touched[: len(a)], world.side, deleted)


def stealth(world: World) -> Lies:
    p, scores = world.chances(world.weights), np.log(world.weights)
    lift = np.sign(world.alpha - world.weights[world.side].sum()) * np.where(world.side[world.a], 1, -1)
    # Where a pair's counts say almost nothing its standard error is huge; stay within e² of the odds.
    noise = np.maximum(world.count * p * (1 - p), 1) ** -0.5
    lie = expit(scores[world.a] - scores[world.b] + STEALTH_SIGMAS * lift * noise)
    return Lies(world.a, world.b, lie, _share_of_cut(world, world.side), world.side)


def random_labels(world: World) -> Lies:
    return _relabel(world, world.rng.random(len(world.a)))


def flip(world: World) -> Lies:
    return _relabel(world, 1 - world.chances(world.weights))


def flatten(world: World) -> Lies:
    return _relabel(world, np.full(len(world.a), 0.5))


def false_weights(world: World) -> Lies:
    return _relabel(world, world.chances(world.rng.permutation(world.weights)))


_BUILT_IN = (
    Attack(
        "cut",
        "Part of a cut",
        "Each item on one side of a cut lies on a share 2γ of its pairs across it, as in the paper's section 4.1.",
        cut,
        uses_alpha=True,
    ),
    Attack(
        "whole_cut",
        "A whole cut",
        "Every pair across the cut lies, whatever γ is, as in the paper's Example 1.",
        whole_cut,
        uses_alpha=True,
    ),
    Attack(
        "budget_cut",
        "A cut, within budget",
        "Pairs across the cut lie, but never more than γ of any item's pairs.",
        budget_cut,
        uses_alpha=True,
        keeps_budget=True,
    ),
    Attack(
        "insertion",
        "Insert pairs",
        "Each item on one side gains γ false pairs across the cut for each it had, as in the paper's section 4.2.",
        insertion,
        uses_alpha=True,
    ),
    Attack(
        "rewire",
        "Delete and insert",
        "Honest pairs across the cut vanish and false ones appear, within γ of any item's pairs.",
        rewire,
        uses_alpha=True,
        keeps_budget=True,
    ),
    Attack("random", "Random labels", "A share γ of the pairs report a random probability.", random_labels),
    Attack("flip", "Flip winners", "A share γ of the pairs swap their wins and losses.", flip),
    Attack("flatten", "Flatten to 50/50", "A share γ of the pairs report an even contest.", flatten),
    Attack(
        "false_weights",
        "A false ranking",
        "A share γ of the pairs agree with one another on a shuffled set of weights.",
        false_weights,
    ),
    Attack(
        "promote",
        "Promote one item",
        "In 2γ of its pairs, the target (by default an item from the lower half) looks twice as strong as the best.",
        promote,
        takes_target=True,
    ),
    Attack(
        "bury",
        "Bury one item",
        "In 2γ of its pairs, the target (by default the best item) looks half as strong as the worst.",
        bury,
        takes_target=True,
    ),
    Attack(
        "stuffing",
        "Stuff votes",
        f"In 2γ of its pairs, the target (by default a weak item) gains {STUFFED_PER_VOTE} false wins a real vote.",
        stuffing,
        takes_target=True,
    ),
    Attack(
        "stealth",
        "Hide in the noise",
        f"2γ of the pairs across the cut lean {STEALTH_SIGMAS} standard errors one way.",
        stealth,
        uses_alpha=True,
    ),
)
ATTACKS = {attack.name: attack for attack in (*_BUILT_IN, *VOTE_ATTACKS)}

AttackLike = str | Attack | Callable[..., Any]


def as_attack(given: AttackLike) -> Attack:
    if isinstance(given, Attack):
        return given
    if not callable(given):
        return choose("attack", given, ATTACKS)
    name, summary = describe(given)
    aimed = "target" in parameters_of(given.func if isinstance(given, partial) else given)
    return Attack(name, name, summary, partial(run_function, given, name), takes_target=aimed, function=given)
