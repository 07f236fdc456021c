"""Honest voters, who differ as a real arena's do, and the log of their votes."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from robust_core._common.errors import InputError, require_number
from robust_core.comparisons import Comparisons, Floats, Ints, number_distinct, sum_by
from robust_core.simulation.counting import multinomial
from robust_core.simulation.nature import Nature

MAX_VOTES = 10_000_000
VOTES_AN_ITEM = 200
VOTES_A_VOTER = 25
START = np.datetime64("2025-01-01T00:00:00")
DAY = 86_400
DAYS = 60

ACTIVITY = 1.4  # spread of the log of a voter's number of votes: the busiest tenth cast over half
SKILL = 0.4  # spread of the log of how sharply a voter sees a gap
TASTE = 0.5  # spread of a voter's private liking for an item, in log-odds
LEAN = 0.3  # spread of a voter's lean to the first side, in log-odds
TIES = 1.2, 3  # beta distribution of the share of even contests that a voter calls a tie
# Private noise flattens the crowd's average; this much more skill gives it the true gaps again.
SHARPER = np.sqrt(1 + (2 * TASTE**2 + LEAN**2) * np.pi / 8)


def poll(rng: np.random.Generator, nature: Nature, votes: int | None, voters: int | None, drift: float) -> Nature:
    """The same items and pairs, compared a vote at a time by a crowd over `DAYS` days."""
    (a, b, _), scores = nature.edges, np.log(nature.weights)
    n, pairs = len(scores), len(a)
    votes = max(min(VOTES_AN_ITEM * n, MAX_VOTES // 10), pairs) if votes is None else votes
    require_number("votes, at least one for each pair,", votes, pairs, MAX_VOTES, whole=True)
    require_number("drift", drift, 0, 10)
    votes = int(votes)
    voter, voters = _cast(rng, votes, voters)

    pair = rng.permutation(np.append(np.arange(pairs), rng.integers(pairs, size=votes - pairs)))
    turn = rng.random(votes) < 0.5
    in_order = np.stack([a[pair], b[pair]])
    ends = np.where(turn, in_order[::-1], in_order)
    spell = rng.lognormal(-4, 1.5, voters)  # most voters come for a day or so, and a few stay throughout
    when = (rng.random(voters)[voter] + spell[voter] * rng.standard_normal(votes)) % 1

    form = scores[ends] + drift * rng.standard_normal(n)[ends] * (when - 0.5)
    met, meeting = number_distinct((voter * n + ends).ravel(), voters * n)
    liking = rng.normal(0, TASTE, len(met))[meeting].reshape(ends.shape)
    seen = SHARPER * rng.lognormal(-(SKILL**2) / 2, SKILL, voters)[voter] * form + liking
    chance = expit(seen[0] - seen[1] + rng.normal(0, LEAN, voters)[voter])
    won = outcomes(rng.random(votes), chance, rng.beta(*TIES, voters)[voter])

    order = np.argsort(when)
    honest = Comparisons.from_rows(
        nature.honest.items,
        ends[0, order],
        ends[1, order],
        won[order],
        1 - won[order],
        sided=True,
        time=START + (when[order] * DAYS * DAY).astype("timedelta64[s]"),
        **_named(voter[order]),
    )
    for_a = np.where(turn, 1 - won, won)
    return replace(nature, honest=honest, wins=np.array([sum_by(pair, for_a), sum_by(pair, 1 - for_a)]))


def deal(rng: np.random.Generator, nature: Nature, voters: int | None) -> Nature:
    """Real results that name no voters, handed out at random to made-up ones."""
    data = nature.honest
    if data.exact or data.count.sum() > MAX_VOTES / 10 or (data.count % 1).any():
        raise InputError(
            f"An attack on votes needs a log with voters, or whole counts of up to {MAX_VOTES // 10:,} comparisons.",
            "parameter",
            name="attack",
        )
    ties = data.wins_a % 1 > 0
    counts = np.array([data.wins_a // 1, data.wins_b // 1, ties], np.intp).ravel()
    kind, pair = np.divmod(np.repeat(np.arange(len(counts)), counts), data.n_pairs)
    won = np.where(kind == 2, data.wins_a[pair] % 1, kind == 0)
    voter, _ = _cast(rng, len(pair), voters)
    honest = Comparisons.from_rows(data.items, data.a[pair], data.b[pair], won, 1 - won, **_named(voter))
    note = "This data is not a log of voters, so its results were dealt at random to made-up ones."
    return replace(nature, honest=honest, notes=(*nature.notes, note))


def outcomes(lots: Floats, chance: Floats, tie_rate: Floats | float) -> Floats:
    """1, ½ or 0 for each uniform lot. Ties take equally from wins and losses, so the mean is `chance`."""
    half_of_ties = tie_rate * np.minimum(chance, 1 - chance)
    return 0.5 * (lots < chance - half_of_ties) + 0.5 * (lots < chance + half_of_ties)


def _cast(rng: np.random.Generator, votes: int, voters: int | None) -> tuple[Ints, int]:
    """Who casts each vote, and how many voters there are. Each casts at least one."""
    voters = -(-votes // VOTES_A_VOTER) if voters is None else voters
    require_number("voters", voters, 1, votes, whole=True)
    voters = int(voters)
    activity = rng.lognormal(0, ACTIVITY, voters)
    casts = 1 + multinomial(rng, votes - voters, activity / activity.sum())
    return rng.permutation(np.repeat(np.arange(voters), casts)), voters


def _named(voter: Ints) -> dict[str, Any]:
    return {"voter": voter, "voters": [f"voter {number}" for number in range(1, voter.max() + 2)]}
