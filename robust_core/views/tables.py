"""Results as tables and sentences, worded for a reader."""

import numpy as np
import pandas as pd

from robust_core._common.wording import number
from robust_core.diagnostics import Audit
from robust_core.estimators.lp.cycle_listing import Cycle
from robust_core.ranking import Ranking
from robust_core.ranking.scales import SCALES, on_scale


def cycle_sentence(cycle: Cycle, *, as_drawn: bool = False) -> str:
    """A graph is labelled with the odds of each pair's first item, so `as_drawn` divides where it goes against one."""
    steps = zip(cycle.pair_odds if as_drawn else cycle.odds, cycle.forward, strict=True)
    factors = " ".join(f"{'÷' if as_drawn and not ahead else '×'} {number(odds)}" for odds, ahead in steps)
    product = f"{factors[2:] if factors[0] == '×' else f'1 {factors}'} = {number(cycle.product)}"
    verdict = "inconsistent" if cycle.inconsistent else "consistent"
    return f"The odds multiply to {product}, and noise explains at most {number(cycle.tolerance)}: {verdict}."


def leaderboard_table(audit: Audit, scale: str = "score") -> pd.DataFrame:
    board = audit.leaderboard
    values = on_scale(board, scale).round(SCALES[scale].decimals)
    spans = board.rank_low.astype(str) + ("–" + board.rank_high.astype(str)).where(board.rank_low < board.rank_high, "")
    table = pd.DataFrame(
        {
            "Group": board.group,
            "Rank": board["rank"],
            "Item": board.index,
            SCALES[scale].label: values.score,
            "Low": values.low,
            "High": values.high,
            "Could rank": spans,
            "Plain rank": board.plain_rank,
            "Status": board.status,
            "Why it moved": board.why,
        }
    )
    unknown = ["Low", "High", "Could rank"] * bool(values.low.isna().all())
    return table.drop(columns=unknown + ["Group"] * (not audit.robust.groups.any()))


def scale_sentence(scale: str) -> str:
    return f"{SCALES[scale].label}: {SCALES[scale].meaning}."


def effect_table(result: Ranking) -> pd.DataFrame:
    return result.effects.reset_index().set_axis(["Effect", "Log-odds for each unit", "Low", "High"], axis=1)


def moves_table(before: Ranking, after: Ranking, labels: tuple[str, str]) -> pd.DataFrame:
    places = {f"Place {label.lower()}": result.ranks for label, result in zip(labels, (before, after), strict=True)}
    return pd.DataFrame({"Item": after.data.names, **places}).iloc[np.lexsort((after.ranks, after.groups))]


def category_table(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.loc[table.differs, ["item", "category", "votes", "score", "score_elsewhere"]].round(2)
    return shown.set_axis(["Item", "Category", "Comparisons", "Log score there", "Log score elsewhere"], axis=1)


def suggestion_table(pairs: pd.DataFrame) -> pd.DataFrame:
    shown = pairs.assign(doubt=(100 * pairs.doubt).round())
    return shown.set_axis(["Item", "Against", "Chance that the order is wrong, %"], axis=1)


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
            **({"Kept by hand": pairs.kept} if pairs.kept.any() else {}),
        }
    )


def removed_table(removed: pd.DataFrame) -> pd.DataFrame:
    return removed.set_axis(["Item", "Against", "Wins removed", "Losses removed"], axis=1)


def voter_table(table: pd.DataFrame, *, evidence: bool = False) -> pd.DataFrame:
    """Of some rows of `Voters.table`. The evidence is too long for a cell that cannot wrap."""
    stance = np.where(table.item_wins >= table.item_expected, "for ", "against ")
    shown = {
        "Voter": table.index,
        "Flagged": table.flagged,
        "Bloc": table.bloc,
        "Votes": table.votes,
        "Say %": (100 * table.say).round(),
        "Agreement %": (100 * table.agreement).round(),
        "Chose first %": (100 * table.first_side).round(),
        "Most unlike the others": stance + table["item"].astype(object),
        "Effect on a log score": table.effect.round(2),
        **({"Evidence": table.evidence} if evidence else {}),
    }
    return pd.DataFrame(shown).dropna(axis=1, how="all")
