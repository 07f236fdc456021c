"""The price of a place in false votes, and how far an item could have been moved unseen.

The votes are those that no test of pairs, accounts or times can see: one to an account that also votes honestly,
spread over the log and the item's usual opponents. Only the number of times that the item is met can give them away.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from robust_core._common.wording import counted
from robust_core.comparisons import Floats
from robust_core.diagnostics.leaders import first_place
from robust_core.diagnostics.patterns.exposure import most_unseen, standing_apart, times_met
from robust_core.diagnostics.patterns.records import place_at
from robust_core.ranking import Ranking

NEAREST = 8  # places each way that are priced
REACH = np.geomspace(1e-3, 20, 200)  # shifts in score that are tried


@dataclass(frozen=True, eq=False)
class Price:
    item: str
    place: int
    summary: str
    votes: float  # false wins that buy it one place or, if it leads, the fewest that buy a near rival the lead
    unseen: float  # false votes on it that would pass every test; infinite if any number would
    best: int  # its place, if that many of its losses are false
    worst: int  # the same for its wins
    places: pd.DataFrame  # place, holder, and votes: the false wins that lead from there to here, or from here to there


def price(result: Ranking, item: str | None = None) -> Price | None:
    """For an item, by default the leader. None where there are no votes to count."""
    data, scores, met = result.data, result.scores, times_met(result.data)
    own = int(first_place(result).argmax()) if item is None else data.find_item(item)
    name, place = data.items[own], int(result.ranks[own])
    others = np.flatnonzero((result.groups == result.groups[own]) & (np.arange(data.n_items) != own))
    if data.exact or not len(others) or not met[own]:
        return None
    others = others[np.argsort(-scores[others], kind="stable")]
    near = np.arange(max(place - 1 - NEAREST, 0), min(place - 1 + NEAREST, len(others)))
    cost = np.ceil(np.abs(_false_votes(result, own, scores[others[near]] - scores[own])[0])).clip(1)
    places = pd.DataFrame({"place": near + 1 + (near + 1 >= place), "holder": data.names[others[near]], "votes": cost})

    buyers, holder = ([own], int(others[place - 2])) if place > 1 else (others[:NEAREST].tolist(), own)
    bid, buyer = min((_false_votes(result, each, scores[[holder]] - scores[each])[0, 0], each) for each in buyers)
    votes = max(float(np.ceil(bid)), 1)
    summary = (
        f"About {counted(votes, 'false win')} for {data.items[buyer]}, spread over its usual opponents, would take "
        f"{'first place' if place <= 2 else f'place {result.ranks[holder]:,}'} from {data.items[holder]}. "
    )
    summary += f"Spread in that way, {cost[0]:,.0f} for {name} would explain its lead. " * (place == 1)

    rest = -np.sort(-met[(met > 0) & (np.arange(data.n_items) != own)])
    unseen = float(np.ceil(most_unseen(rest[standing_apart(rest) :]) - min(np.median(rest), met[own])))
    if data.rows.ballot is not None or unseen >= met[own]:
        summary += f"Here any number could pass unseen if well disguised, so only the source can vouch for {name}."
        return Price(name, place, summary, votes, np.inf, 1, len(others) + 1, places)
    rise = REACH[-_false_votes(result, own, REACH)[1] <= unseen].max(initial=0)
    fall = REACH[-_false_votes(result, own, -REACH)[0] <= unseen].max(initial=0)
    best, worst = map(int, place_at(result, own, scores[own] + np.array([rise, -fall])))
    summary += f"About {unseen:,.0f} on one item would pass unseen if well disguised" + (
        f", too few to have moved {name}."
        if best == worst
        else f"; by those alone, {name} could belong anywhere from place {best:,} to {worst:,}."
    )
    return Price(name, place, summary, votes, unseen, best, worst, places)


def _false_votes(result: Ranking, item: int, shifts: Floats) -> Floats:
    """(2, shifts): the wins, or else the losses, to add for each shift in the item's score. Negative ones are removed.

    At the new score, its expected wins must again equal its wins. The other items stay where they are.
    """
    data = result.data
    pairs = np.flatnonzero((data.a == item) | (data.b == item))
    pairs = pairs[heard] if (heard := result.fit.heard[pairs]).any() else pairs
    votes = result.sample.count[pairs]
    count = votes if result.fit.say is None else votes * result.fit.say[pairs]  # a false vote is believed as these are
    gap = result.scores[item] - result.scores[data.a[pairs] + data.b[pairs] - item]
    gap, moved = gap.clip(-30, 30), (gap + shifts[:, None]).clip(-30, 30)
    gained = (expit(moved) - expit(gap)) @ count + result.fit.prior_precision[item] * shifts
    return gained * votes.sum() / np.array([expit(-moved) @ count, -expit(moved) @ count])
