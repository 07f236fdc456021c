"""Who voted, how they differ from the rest, and what the ranking owes to each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from robust_core._common.errors import require_number
from robust_core._common.progress import report
from robust_core._common.wording import counted, listed
from robust_core.diagnostics.leaders import believed, first_place, main_group
from robust_core.diagnostics.voting.leave_out import Panel
from robust_core.diagnostics.voting.voter_tests import FALSE_FLAG_RATE, weigh_voters
from robust_core.ranking import Ranking

DOMINANT_SHARE = 0.25
REFIT_PAIRS = 500_000  # by default, no more refits than would add up to this many pairs


@dataclass(frozen=True, eq=False)
class Voters:
    table: pd.DataFrame  # a row a voter: the flagged first, then by effect
    result: Ranking

    @property
    def flagged(self) -> tuple[str, ...]:
        return tuple(self.table.index[self.table.flagged])

    @property
    def decisive(self) -> tuple[str, ...]:
        """Voters with a large share of the votes, without whom a refit has another first place."""
        table = self.table
        large = table.share >= max(DOMINANT_SHARE, 1.5 / len(table))
        return tuple(table.index[large & table.decides_first & table.refitted])

    @property
    def summary(self) -> str:
        table, sentences = self.table, []
        if self.flagged:
            sentences.append(
                f"{len(self.flagged):,} of {counted(len(table), 'voter')} voted unlike the others beyond "
                f"chance, which is evidence to look into and not proof of bad faith."
            )
        sentences += [f"Voter “{name}” {table.evidence[name]}." for name in self.flagged[:3]]
        for name in self.decisive:
            sentences.append(
                f"Voter “{name}” cast {table.votes[name]:,.0f} of {counted(table.votes.sum(), 'vote')} and "
                "decides first place."
            )
        if len(table) == 1:
            return "One voter cast every vote, so there is nobody to compare them with."
        return " ".join(sentences) or (
            f"None of the {len(table):,} voters differs from the others beyond chance. An attack spread "
            "over many small voters would not show here."
        )

    def compare(self, *names: str) -> pd.DataFrame:
        """The ranking with and without these voters: rank, score, rank_without, score_without."""
        without = self.result.refit(self.result.data.without_voters(names))
        shown = ["rank", "score"]
        return self.result.table[shown].join(without.table[shown].add_suffix("_without"))


def voters(result: Ranking, *, max_refits: int | None = None) -> Voters | None:
    """The view of each voter, or None for data that names none: counts, ballots, exact probabilities.

    Effects are one-step estimates, except for the few that matter most, which are refitted by the
    result's own method.
    """
    if max_refits is None:
        max_refits = int(np.clip(REFIT_PAIRS // result.data.n_pairs, 1, 5))
    require_number("max_refits", max_refits, 0, 10**6, whole=True)
    data, votes = result.data, result.data.rows
    if votes.voter is None or data.exact:
        return None
    report("Comparing the voters")
    panel = Panel.of(result.sample.graph, votes)
    cast = panel.per_voter(votes.wins_a + votes.wins_b)
    table = pd.concat([_estimated_effects(result, panel), weigh_voters(panel, result.misfit)], axis=1)
    table = table.assign(votes=cast, share=cast / cast.sum(), flagged=table.p_value <= FALSE_FLAG_RATE)
    table = table.assign(item=data.names[table["item"]], most_moved=data.names[table.most_moved])
    table = table.set_axis(pd.Index(votes.voters, name="voter"))[cast > 0]

    urgency = table.effect * (1 + table.flagged + table.decides_first + 4 * table.share)
    for name in urgency.nlargest(int(max_refits) if len(table) > 1 else 0).index:
        report("Ranking without the weightiest voters")
        table.loc[name, ["effect", "most_moved", "decides_first", "refitted"]] = _refitted_effect(result, name)
    table["evidence"] = ""
    table.loc[table.flagged, "evidence"] = [_evidence(row) for row in table[table.flagged].itertuples()]
    table = table.sort_values(["flagged", "effect"], ascending=False, kind="stable")
    leading = ["votes", "share", "flagged", "evidence"]
    return Voters(table[[*leading, *table.columns.drop(leading)]], result)


def _estimated_effects(result: Ranking, panel: Panel) -> pd.DataFrame:
    say = believed(result)[panel.votes.pair]
    shift = panel.one_step(result.scores, say * panel.votes.wins_a, say * panel.votes.wins_b).shift
    cell = panel.top_cell(np.abs(shift))

    leader = first_place(result).argmax()
    rivals = np.where(main_group(result), result.scores, -np.inf)
    rivals[leader] = -np.inf
    moved = rivals[panel.item] + shift
    best_rival = np.maximum(moved[panel.top_cell(moved)], rivals.max())
    leader_score = result.scores[leader] + np.bincount(panel.voter, shift * (panel.item == leader), panel.n_voters)
    return pd.DataFrame(
        {
            "effect": np.abs(shift[cell]),
            "most_moved": panel.item[cell],
            "decides_first": best_rival > leader_score,
            "refitted": False,
        }
    )


def _refitted_effect(result: Ranking, name: str) -> list[Any]:
    refit = result.refit(result.data.without_voters([name]))
    shift = refit.scores - result.scores
    shift = np.abs(shift - (np.bincount(refit.groups, shift) / np.bincount(refit.groups))[refit.groups])
    changed = not np.array_equal(first_place(refit, main_group(result)), first_place(result))
    return [shift.max(), result.data.items[shift.argmax()], changed, True]


def _evidence(row: Any) -> str:
    """What a flagged voter did, as the rest of a sentence about them."""
    findings = {
        f"chose {row.item} in {row.item_wins:,.0f} of {counted(row.item_votes, 'vote')} on it, where the "
        f"others' votes predict {row.item_expected:,.0f}": row.p_favour,
        f"chose the item shown first {row.first_side:.0%} of the time": row.p_side,
        f"sided with the others' ranking {row.agreement:.0%} of the time": row.p_contrary,
    }
    return listed([text for text in sorted(findings, key=findings.__getitem__) if findings[text] <= FALSE_FLAG_RATE])
