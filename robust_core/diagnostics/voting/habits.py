"""Does a voter always pick one side, or vote against the crowd? Partisans of an item are `weigh_voters`'s to find.

Ties are left out, since how readily people call a tie differs and says nothing about whom they favour.
"""

import numpy as np
from scipy.special import expit, ndtr

from robust_core.comparisons import Floats, Rows
from robust_core.diagnostics.patterns.records import Record
from robust_core.estimators.voters.say import TASTE


def habits(rows: Rows, gap: Floats, items_met: Floats) -> dict[str, Floats]:
    """For each voter: agreement and first_side, and the chance that an honest voter strays as far in each.

    Args:
        gap: The log-odds of each row, in the eyes of the other voters.
    """
    voter, size = rows.require("voter"), len(rows.voters)
    for_a, for_b, _ = rows.outcomes

    def record(sign: Floats, chance: Floats) -> Record:
        """Of the votes for item a where `sign` is positive, and for item b where it is negative."""
        count = (for_a + for_b) * (sign != 0)
        return Record((count + np.sign(sign) * (for_a - for_b)) / 2, count, count * chance).by(voter, size)

    # Being less discerning than the others is no sign of bad faith, so a voter must agree less than a coin would,
    # and less than tastes can bring someone who sees half of every gap.
    agreeing = record(gap.round(9), expit(np.abs(gap) / 2))
    coin = agreeing._replace(expected=agreeing.votes / 2).departure(0, 0)
    p_contrary = ndtr(np.maximum(coin, agreeing.departure(0, 2 * TASTE**2 / (items_met - 1).clip(1))))

    side = np.zeros(len(rows)) if rows.side is None else rows.side.astype(float)
    first = record(side, expit(side * gap))
    # A lean must pass both none and the usual one, in which every voter has about an equal say.
    weight = 1 / (first.noise + TASTE**2)
    usual = (weight @ first.excess - weight * first.excess) / (weight.sum() - weight + 1e-9)
    z = np.array([first.departure(lean, TASTE**2) for lean in (0.0, usual)])
    p_side = 2 * ndtr(-np.abs(z).min(axis=0) * (z[0] * z[1] > 0))
    return {"agreement": _share(agreeing), "p_contrary": p_contrary, "first_side": _share(first), "p_side": p_side}


def _share(record: Record) -> Floats:
    return record.wins / np.where(record.votes > 0, record.votes, np.nan)
