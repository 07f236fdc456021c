"""Accounts that vote on little but one item, and together see it unlike everyone else. No one of them can be blamed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from robust_core._common.wording import counted
from robust_core.comparisons import sum_by
from robust_core.comparisons.rows import NO_NAME
from robust_core.diagnostics.patterns.records import LEAST_SPREAD, Ends, alarm
from robust_core.estimators.voters import Bloc

DEVOTED = 0.75  # of an account's votes
DISCERNMENT = 0.4  # the share by which passers-by may see gaps as wider or narrower than regulars do


@dataclass(frozen=True)
class Devotees:
    item: str
    voters: tuple[str, ...]
    votes: float  # that they cast on it
    wins: float
    others: float  # the share of its other votes that it won

    @property
    def summary(self) -> str:
        named = len({*self.voters} - {NO_NAME})
        who = [f"{counted(named, 'account')} that voted on little else"] * bool(named)
        who += ["voters with no name"] * (NO_NAME in self.voters)
        return (
            f"{self.item} won {self.wins:,.0f} of the {counted(self.votes, 'vote')} cast on it by {' and '.join(who)}, "
            f"against {self.others:.0%} of its other votes. That condemns none of them, so the votes count."
        )


def find_devotees(ends: Ends, blocs: Sequence[Bloc]) -> Devotees | None:
    """The clearest such item, apart from the blocs' votes. Its opponents are left out, as they only mirror it."""
    data, rows = ends.result.data, ends.result.data.rows
    if not data.has_accounts:
        return None
    _, voter, cell = ends.by_voter
    devoted = (sum_by(cell, ends.record.votes) >= DEVOTED * sum_by(rows.require("voter"), rows.count)[voter])[cell]
    devoted |= np.tile(rows.anonymous, 2)
    free = ~np.tile(rows.cast_by([name for bloc in blocs for name in bloc.voters]), 2)
    theirs, rest = (ends.independent.at(part).by(ends.item[part], data.n_items) for part in free & [devoted, ~devoted])
    z = theirs.departure(rest.excess, rest.noise + LEAST_SPREAD**2 + (DISCERNMENT * logit(rest.share)) ** 2)
    item = int(np.abs(z).argmax())
    if abs(z[item]) < alarm(data.n_items) or not rest.votes[item]:
        return None
    own = free & (ends.item == item)
    (other_wins, wins), (other_votes, votes), _ = ends.record.at(own).by(devoted[own].astype(np.intp))
    voters = tuple(rows.voters[each] for each in np.unique(voter[cell[own & devoted]]).tolist())
    return Devotees(data.items[item], voters, float(votes), float(wins), float(other_wins / other_votes))
