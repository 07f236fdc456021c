"""Whether being at home, or shown first, helps, when the ranking was not told to allow for it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from robust_core._common.errors import InputError
from robust_core._common.wording import counted
from robust_core.comparisons import sum_by
from robust_core.diagnostics.leaders import first_place, main_group
from robust_core.estimators.adjusting import terms
from robust_core.ranking import Ranking, rank

WORTH_A_FIT = 1.5  # z-score of the first side's surplus, which understates the effect's


@dataclass(frozen=True, eq=False)
class SideEffect:
    summary: str
    estimate: float  # in log-odds, with its 95% interval
    low: float
    high: float
    before: Ranking  # the audited one, or the plain fit if that method cannot adjust
    adjusted: Ranking


def side_effect(result: Ranking) -> SideEffect | None:
    """None unless its 95% interval leaves out 0."""
    data, rows = result.data, result.data.rows
    if rows.side is None or data.exact or "side" in result.effects.index:
        return None
    p, signed = expit(result.row_gaps), rows.side * result.row_weights
    surplus = signed * (rows.wins_a - rows.count * p)
    variance = signed**2 @ (rows.count * p * (1 - p) - rows.ties / 4)
    if rows.voter is not None:
        variance = max(variance, np.sum(sum_by(rows.voter, surplus) ** 2))
    if surplus.sum() ** 2 <= WORTH_A_FIT**2 * variance:
        return None

    before = result if result.method.takes("adjust") else rank(data, "hmm")
    options = {**before.options, "adjust": ["side", *terms(before.options.get("adjust", ()))]}
    try:
        adjusted = rank(data, before.method, keep=before.kept, drop=before.dropped, **options)
    except InputError as refusal:
        if refusal.kind != "effect":
            raise
        return None  # the sides cannot be told from the items
    estimate, low, high = adjusted.effects.loc["side"].to_numpy().tolist()
    return None if low <= 0 <= high else SideEffect(_summary(before, adjusted), estimate, low, high, before, adjusted)


def _summary(before: Ranking, adjusted: Ranking) -> str:
    even, low, high = expit(adjusted.effects.loc["side"])
    text = f"The home side, or the item shown first, wins {even:.0%} of even contests ({low:.0%} to {high:.0%}). "
    old, new, names = before.ranks, adjusted.ranks, before.data.items
    if not (moved := np.flatnonzero((old != new) & main_group(before))).size:
        return text + "Allowing for that would change no place."
    leader = first_place(adjusted) & ~first_place(before)
    item = leader.argmax() if leader.any() else moved[np.abs(np.log(old / new))[moved].argmax()]
    return text + (
        f"Allowing for that would change {counted(len(moved), 'place')}; {names[item]} would go from "
        f"{old[item]:,} to {new[item]:,}."
    )
