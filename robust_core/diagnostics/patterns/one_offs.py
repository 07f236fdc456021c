"""Accounts that voted once, and together see an item unlike everyone else. No one of them can be blamed."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from robust_core.comparisons import sum_by
from robust_core.diagnostics.patterns.records import LEAST_SPREAD, Ends, alarm

DISCERNMENT = 0.4  # the share by which passers-by may see gaps as wider or narrower than regulars do


@dataclass(frozen=True)
class OneOffs:
    item: str
    voters: tuple[str, ...]  # whose only vote was on it
    wins: float
    others: float  # the share of its other votes that it won

    @property
    def summary(self) -> str:
        return (
            f"{len(self.voters):,} accounts cast their only vote on {self.item}, and it won {self.wins:,.0f} of those, "
            f"against {self.others:.0%} of its other votes. One vote condemns no account, so they all count."
        )


def find_one_offs(ends: Ends) -> OneOffs | None:
    """The clearest such item. Its opponents are left out, as they only mirror it."""
    data, rows = ends.result.data, ends.result.data.rows
    if not data.has_accounts:
        return None
    voter = rows.require("voter")
    once = np.tile((sum_by(voter, rows.count) <= 1)[voter], 2)
    theirs = ends.record.at(once).by(ends.item[once], data.n_items)
    rest = ends.independent.at(~once).by(ends.item[~once], data.n_items)
    z = theirs.departure(rest.excess, rest.noise + LEAST_SPREAD**2 + (DISCERNMENT * logit(rest.share)) ** 2)
    item = int(np.abs(z).argmax())
    if abs(z[item]) < alarm(data.n_items) or not rest.votes[item]:
        return None
    voters = tuple(rows.voters[each] for each in np.tile(voter, 2)[once & (ends.item == item)])
    return OneOffs(data.items[item], voters, float(theirs.wins[item]), float(rest.wins[item] / rest.votes[item]))
