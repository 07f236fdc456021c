"""What an adversary who owns accounts, not pairs, adds to a log of votes.

The platform chooses what an account is shown, so each false vote copies the pair, side, category and time of an
honest one. A larger budget adds votes and leaves the earlier ones as they were.
"""

import itertools
from dataclasses import replace

import numpy as np

from robust_core.comparisons import Floats, Ints, Mask, win_chances
from robust_core.simulation.adversary import Attack, Corrupted, World
from robust_core.simulation.crowd import DAY, outcomes

ON_ONE_ITEM = 4  # false votes, in units of γ, for each honest vote of an average item
VOTES_A_PUPPET = 10
VOTES_A_REGULAR = 50  # of an account that votes on whatever it is shown
RIVALS = 0.25  # the share of all items, just above the target, that omnipresent rigging votes against
UNLUCKY = 0.15  # the share of the target's pairs that are baited


def _shown(world: World, among: Mask | bool, size: int) -> Ints:
    """Honest rows, drawn in proportion to their votes."""
    votes = np.cumsum(world.honest.rows.count * among)
    return np.searchsorted(votes, world.rng.spawn(1)[0].random(size) * votes[-1], side="right")


def _budget(world: World, honest_votes: float) -> int:
    return round(world.gamma * honest_votes) if world.false_votes is None else world.false_votes


def _on_pairs(world: World, pairs: Mask) -> Ints:
    data = world.honest
    return _shown(world, pairs[data.rows.pair], _budget(world, ON_ONE_ITEM * 2 * data.count.sum() / data.n_items))


def _on_anything(world: World) -> Ints:
    return _shown(world, True, _budget(world, world.honest.count.sum()))


def _pairs_of(world: World, item: int) -> Mask:
    return (world.honest.a == item) | (world.honest.b == item)


def _giving(world: World, shown: Ints, item: int, share: float) -> Floats:
    """Item a's share of each vote, when `item` is to have `share` of it."""
    return np.where(world.honest.a[world.honest.rows.pair[shown]] == item, share, 1.0 - share)


def _ordinary(world: World, shown: Ints) -> Floats:
    data = world.honest
    chance = win_chances(world.weights, data.a, data.b)
    could_tie = 2 * data.count @ np.minimum(chance, 1 - chance)
    lots = world.rng.spawn(1)[0].random(len(shown))
    return outcomes(lots, chance[data.rows.pair[shown]], min(1, data.rows.ties.sum() / could_tie))


def _cast(world: World, shown: Ints, won: Floats, each: float, target: int | None, one_day: bool = False) -> Corrupted:
    """The log with these votes added, `each` to an account unless the accounts are given, and their cover."""
    honest, rows, size = world.honest, world.honest.rows, len(shown)
    account = (np.arange(size) // each).astype(np.intp) if world.accounts is None else np.arange(size) % world.accounts
    cover = _shown(world, True, round(world.cover * size))
    account = np.append(account, np.resize(account, len(cover)))
    won = np.append(won, _ordinary(world, cover))

    log, added = rows.take(np.concatenate([np.arange(len(rows)), shown, cover])), slice(len(rows), None)
    log.wins_a[added], log.wins_b[added], log.ties[added] = won, 1 - won, won == 0.5
    log.require("voter")[added] = len(rows.voters) + account
    if one_day and log.time is not None and len(dated := np.flatnonzero(~np.isnat(log.time[: len(rows)]))):
        day = log.time[world.rng.choice(dated)].astype("datetime64[D]")
        log.time[added] = day + world.rng.integers(DAY, size=len(won)).astype("timedelta64[s]")
    taken = set(rows.voters)
    free = (name for number in itertools.count(1) if (name := f"intruder {number}") not in taken)
    names = tuple(itertools.islice(free, int(account.max(initial=-1)) + 1))

    log = replace(log, voters=[*rows.voters, *names])
    wins_a, wins_b = (log.total(wins, honest.n_pairs) for wins in (log.wins_a, log.wins_b))
    is_false = np.repeat([False, True, False], [len(rows), size, len(cover)])
    side = None if target is None else np.arange(honest.n_items) == target
    return Corrupted(replace(honest, rows=log, wins_a=wins_a, wins_b=wins_b), side, is_false, names)


def _on_one_item(world: World, target: int, share: float, each: float, one_day: bool = False) -> Corrupted:
    shown = _on_pairs(world, _pairs_of(world, target))
    return _cast(world, shown, _giving(world, shown, target, share), each, target, one_day)


def stuffer(world: World) -> Corrupted:
    return _on_one_item(world, world.underdog(), 1, np.inf)


def puppets(world: World) -> Corrupted:
    return _on_one_item(world, world.underdog(), 1, VOTES_A_PUPPET)


def detractors(world: World) -> Corrupted:
    return _on_one_item(world, world.favourite(), 0, VOTES_A_PUPPET)


def burst(world: World) -> Corrupted:
    return _on_one_item(world, world.underdog(), 1, 1, one_day=True)


def stuffed_ties(world: World) -> Corrupted:
    return _on_one_item(world, world.favourite(), 0.5, np.inf)


def lazy(world: World) -> Corrupted:
    shown = _on_anything(world)
    return _cast(world, shown, world.rng.spawn(1)[0].random(len(shown)).round(), VOTES_A_REGULAR, None)


def one_sided(world: World) -> Corrupted:
    shown, side = _on_anything(world), world.honest.rows.side
    won = np.ones(len(shown)) if side is None else (side[shown] >= 0).astype(float)
    return _cast(world, shown, won, VOTES_A_REGULAR, None)


def omnipresent(world: World) -> Corrupted:
    data, target, shown = world.honest, world.underdog(), _on_anything(world)
    place = np.argsort(np.argsort(world.weights))
    ahead, reach = place - place[target], max(1, RIVALS * data.n_items)
    favour = np.where((ahead > 0) & (ahead <= reach), ahead - reach - 1, ahead == 0)  # the nearest rival is least
    lead = (favour[data.a] - favour[data.b])[data.rows.pair[shown]]
    return _cast(world, shown, np.where(lead == 0, _ordinary(world, shown), lead > 0), VOTES_A_REGULAR, target)


def bait(world: World) -> Corrupted:
    data, weights, target = world.honest, world.weights, world.underdog()
    surplus = data.wins_a - data.count * weights[data.a] / (weights[data.a] + weights[data.b])
    mine = np.flatnonzero(_pairs_of(world, target))
    luck = np.where(data.a == target, surplus, -surplus)[mine]
    unluckiest = mine[np.argsort(luck)[: max(1, round(UNLUCKY * len(mine)))]]
    shown = _on_pairs(world, np.isin(np.arange(data.n_pairs), unluckiest))
    return _cast(world, shown, _giving(world, shown, target, 0), VOTES_A_PUPPET, target)


_WEAK, _BEST = "the target (by default a weak item)", "the target (by default the best item)"
VOTE_ATTACKS = tuple(
    Attack(run.__name__, label, summary, run, takes_target=run not in (lazy, one_sided), on_votes=True)
    for run, label, summary in (
        (stuffer, "One stuffer", f"One account votes again and again for {_WEAK}."),
        (puppets, "Puppets, for", f"Many accounts each cast a few votes for {_WEAK}."),
        (detractors, "Puppets, against", f"Many accounts each cast a few votes against {_BEST}."),
        (burst, "A one-day burst", f"On one day, new accounts cast a vote each for {_WEAK}."),
        (stuffed_ties, "Stuffed ties", f"One account calls a tie again and again on {_BEST}."),
        (lazy, "Lazy voters", "Accounts toss a coin on whatever they are shown."),
        (one_sided, "One-sided voters", "Accounts always pick the item that is shown first."),
        (omnipresent, "Omnipresent rigging", f"Accounts vote on every pair, against the items just above {_WEAK}."),
        (bait, "Bait the pruning", f"Accounts vote against {_WEAK} on its unluckiest pairs, to get those pruned."),
    )
)
