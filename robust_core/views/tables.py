"""Results as tables and sentences, worded for a reader."""

import pandas as pd

from robust_core._common.wording import number
from robust_core.diagnostics import Audit, Voters
from robust_core.estimators.lp.cycle_listing import Cycle
from robust_core.views.ranking_figures import SCALES, on_scale


def cycle_sentence(cycle: Cycle) -> str:
    product = f"{' × '.join(map(number, cycle.odds))} = {number(cycle.product)}"
    verdict = "inconsistent" if cycle.inconsistent else "consistent"
    return f"The odds multiply to {product}, against a tolerance of {number(cycle.tolerance)}: {verdict}."


def leaderboard_table(audit: Audit, scale: str = "score") -> pd.DataFrame:
    board, (label, _, decimals) = audit.leaderboard, SCALES[scale]
    values = on_scale(board, scale).round(decimals)
    table = pd.DataFrame(
        {
            "Group": board.group,
            "Rank": board["rank"],
            "Item": board.index,
            label: values.score,
            "Low": values.low,
            "High": values.high,
            "Plain rank": board.plain_rank,
            "Status": board.status,
            "Why it moved": board.why,
        }
    )
    return table if audit.robust.groups.any() else table.drop(columns="Group")


def suspect_table(audit: Audit) -> pd.DataFrame:
    pairs = audit.suspect_pairs
    return pd.DataFrame(
        {
            "Item": pairs.item_a,
            "Against": pairs.item_b,
            "Wins": pairs.wins_a,
            "Losses": pairs.wins_b,
            "Observed %": (100 * pairs.observed).round(1),
            "Expected %": (100 * pairs.expected).round(1),
        }
    )


def removed_table(removed: pd.DataFrame) -> pd.DataFrame:
    return removed.set_axis(["Item", "Against", "Wins removed", "Losses removed"], axis=1)


def voter_table(voters: Voters) -> pd.DataFrame:
    table = voters.table
    return pd.DataFrame(
        {
            "Voter": table.index,
            "Flagged": table.flagged,
            "Votes": table.votes,
            "Share %": (100 * table.share).round(1),
            "Agreement %": (100 * table.agreement).round(1),
            "Chose first %": (100 * table.first_side).round(1),
            "Most favoured": table["item"],
            "Effect": table.effect.round(3),
            "Evidence": table.evidence,
        }
    )
