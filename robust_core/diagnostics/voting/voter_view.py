"""Who voted, how they differ from the rest, and what the ranking owes to each."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from robust_core._common.errors import InputError, require_number
from robust_core._common.progress import report
from robust_core._common.wording import counted, listed
from robust_core.comparisons import Floats, Ints, sum_by
from robust_core.diagnostics.leaders import first_place, main_group
from robust_core.diagnostics.moves import shifts
from robust_core.diagnostics.patterns.records import FALSE_ALARM_RATE, Ends
from robust_core.diagnostics.voting.habits import habits
from robust_core.estimators.voters import Bloc, weigh_voters
from robust_core.ranking import Ranking, rank

FLAG = 0.05  # the p-value up to which a voter is flagged
HABIT_SHARE = FALSE_ALARM_RATE / 2 / FLAG  # of that, for each test of a habit; most of the rest is for blocs
DOMINANT_SHARE = 0.1  # of an item's votes,
DOMINANT_TIMES = 3  # and this many times what its other voters cast on average
FEWEST_VOTES = 10
CLEARLY = 1.5  # times the reach of a 95% interval: three standard errors
PRIOR_INFORMATION = 0.1  # keeps a step finite on an item that has no other voter


class Decider(NamedTuple):
    """A voter who cast many of one item's votes, and without whom first place is another."""

    voter: str
    item: str
    votes: float
    of: float
    without: Ranking

    @property
    def summary(self) -> str:
        leaders = listed(list(self.without.data.names[first_place(self.without)]))
        return (
            f"Voter “{self.voter}” cast {self.votes:,.0f} of {counted(self.of, 'vote')} on {self.item} and decides "
            f"first place, which goes to {leaders} without them."
        )


@dataclass(frozen=True, eq=False)
class Voters:
    table: pd.DataFrame  # a row a voter: the flagged first, then by effect
    result: Ranking
    blocs: tuple[Bloc, ...]
    dominant: pd.DataFrame  # voter, item, votes, of: who cast a large part of an item's votes, the largest first
    deciders: tuple[Decider, ...]

    @property
    def flagged(self) -> tuple[str, ...]:
        return tuple(self.table.index[self.table.flagged])

    @property
    def summary(self) -> str:
        if len(self.table) == 1:
            return "One voter cast every vote, so there is nobody to compare them with."
        verdict = self.accusation(self.flagged) or (
            f"None of the {len(self.table):,} voters is flagged. Accounts of a vote or two each would not be."
        )
        return " ".join([verdict, *(decider.summary for decider in self.deciders)])

    def discounted(self, names: tuple[str, ...]) -> bool:
        return bool(self.table.say[[*names]].mean() < 0.5)

    def accusation(self, names: tuple[str, ...]) -> str:
        return " ".join(
            [f"{len(names):,} of {counted(len(self.table), 'voter')} voted in a way that tastes do not explain."]
            * bool(names)
            + [f"Voter “{name}” {self.table.evidence[name]}." for name in names[:2]]
        )

    def compare(self, *names: str) -> pd.DataFrame:
        """The ranking with and without these voters: rank, score, rank_without, score_without."""
        without = self.result.refit(self.result.data.without_voters(names))
        shown = ["rank", "score"]
        return self.result.table[shown].join(without.table[shown].add_suffix("_without"))


def voters(result: Ranking, *, max_refits: int = 2) -> Voters | None:
    """The view of each voter, or None for data that names none: counts, ballots, exact probabilities.

    Effects are one-step estimates. Only a voter who might decide first place is refitted, by the result's own method.
    """
    require_number("max_refits", max_refits, 0, 10**6, whole=True)
    return view_voters(Ends(result), int(max_refits))


def view_voters(ends: Ends, max_refits: int = 2) -> Voters | None:
    result, data, rows = ends.result, ends.result.data, ends.result.data.rows
    if rows.voter is None or data.exact:
        return None
    report("Comparing the voters")
    used = weighing = result.fit.weighing
    crowd = ends
    if (not used or result.options.get("trust")) and (weighing := weigh_voters(data)):
        crowd = Ends(result, rank(data.weighted(weighing.weights), "hmm").scores)  # a stuffer may have moved the result
    weights, blocs = (weighing.weights, weighing.blocs) if weighing else (np.ones(len(rows)), ())
    cells, cast = _Cells(ends), sum_by(rows.voter, rows.count, len(rows.voters))

    # A voter's effect is what their votes would do if believed, so that it shows even where they were set aside.
    effect = np.abs(cells.step(crowd, 1, weights))
    most = cells.top(effect)
    shift = cells.step(ends, result.row_weights, result.row_weights)
    columns = {
        "votes": cast,
        "share": cast / cast.sum(),
        "say": sum_by(rows.voter, rows.count * (used.weights if used else 1), len(cast)) / (cast + 1e-300),
        "effect": effect[most],
        "most_moved": data.names[cells.item[most]],
        "decides_first": cells.changes_first(shift),
        "refitted": False,
    }
    table = pd.DataFrame(columns | _conduct(cells, crowd, weights, blocs), pd.Index(rows.voters, name="voter"))
    table = table[cast > 0].assign(p_value=table[["p_favour", "p_side", "p_contrary"]].min(axis=1))
    table.insert(2, "flagged", table.p_value <= FLAG)
    table.insert(3, "evidence", "")
    table.loc[table.flagged, "evidence"] = [_evidence(row, blocs) for row in table[table.flagged].itertuples()]

    dominant, deciders = cells.dominant(), []
    # One step can fall short for so large a voter, so whoever could do it with two is tried.
    likely = dominant[cells.changes_first(2 * shift)[dominant.index] | first_place(result)[dominant.place]]
    for name, item, votes, of, _ in likely.drop_duplicates("voter").head(max_refits * (len(table) > 1)).to_numpy():
        report("Ranking without the weightiest voters")
        try:
            without = result.refit(data.without_voters([name]))
        except InputError:  # too little is left for this method and its options
            continue
        changed = not np.array_equal(first_place(without, main_group(result)), first_place(result))
        table.loc[name, ["decides_first", "refitted"]] = [changed, True]
        # In a close race anyone tips the balance, so a decider must also outweigh the others or clearly move the item.
        if changed and (2 * votes > of or _clearly_moved(without, result, data.find_item(item))):
            deciders.append(Decider(name, item, votes, of, without))
    table = table.sort_values(["flagged", "effect"], ascending=False, kind="stable")
    return Voters(table, result, blocs, dominant.drop(columns="place").reset_index(drop=True), tuple(deciders))


def _clearly_moved(before: Ranking, after: Ranking, item: int) -> bool:
    low, high = before.bounds
    return not abs(shifts(after, before)[item]) <= CLEARLY * (high - low)[item] / 2


class _Cells:
    """A cell is a voter and an item that they judged."""

    def __init__(self, ends: Ends) -> None:
        self.result, self.n_voters = ends.result, len(ends.result.data.rows.voters)
        self.item, self.voter, self.of_ends = ends.by_voter
        self.votes = sum_by(self.of_ends, ends.record.votes)

    def top(self, values: Floats) -> Ints:
        """For each voter, the cell with the largest value. Meaningless for a voter with no votes."""
        top = np.full(self.n_voters, -np.inf)
        np.maximum.at(top, self.voter, values)
        cells, chosen = np.flatnonzero(values == top[self.voter]), np.zeros(self.n_voters, np.intp)
        chosen[self.voter[cells]] = cells
        return chosen

    def step(self, ends: Ends, own: Floats | float, others: Floats) -> Floats:
        """How the item's score moves without the voter, by one Newton step, when the rows have these weights."""
        rows, p = self.result.data.rows, expit(ends.gaps)
        surplus, information = own * (rows.wins_a - rows.count * p), others * rows.count * p * (1 - p)
        held = sum_by(self.of_ends, np.tile(information, 2))
        rest = (sum_by(self.item, held, self.result.data.n_items) + self.result.fit.prior_precision)[self.item] - held
        centring = 1 - 1 / self.result.data.n_items  # makes the step exact where all pairs are compared alike
        return -centring * sum_by(self.of_ends, np.append(surplus, -surplus)) / (rest + PRIOR_INFORMATION)

    def changes_first(self, shift: Floats) -> np.ndarray:
        scores, leader = self.result.scores, first_place(self.result).argmax()
        rivals = np.where(main_group(self.result), scores, -np.inf)
        rivals[leader] = -np.inf
        best = np.full(self.n_voters, rivals.max())
        np.maximum.at(best, self.voter, rivals[self.item] + shift)
        return best > scores[leader] + sum_by(self.voter, shift * (self.item == leader), self.n_voters)

    def dominant(self) -> pd.DataFrame:
        """Indexed by the voter's number; `place` is the item's."""
        total, crowd = sum_by(self.item, self.votes), np.bincount(self.item)
        large = np.flatnonzero(self.votes >= np.maximum(DOMINANT_SHARE * total, FEWEST_VOTES)[self.item])
        item, votes = self.item[large], self.votes[large]
        data, voter = self.result.data, self.voter[large]
        columns = {"voter": [data.rows.voters[each] for each in voter], "item": data.names[item], "votes": votes}
        table = pd.DataFrame(columns | {"of": total[item], "place": item}, voter)
        table = table[votes * (crowd[item] - 1) >= DOMINANT_TIMES * (total[item] - votes)]
        return table.sort_values(["votes", "of"], ascending=[False, True], kind="stable")


def _conduct(cells: _Cells, crowd: Ends, weights: Floats, blocs: tuple[Bloc, ...]) -> dict[str, Any]:
    """Each voter's habits, their bloc, and the item that they treat most unlike the others, for or against."""
    data, rows = cells.result.data, cells.result.data.rows
    without = cells.step(crowd, weights, weights)
    gap = crowd.gaps + np.subtract(*without[cells.of_ends].reshape(2, -1))
    found = habits(rows, gap, np.bincount(cells.voter, minlength=cells.n_voters).astype(float))
    for test in "p_side", "p_contrary":  # on a ballot, to differ from the rest is the point
        found[test] = (found[test] * cells.n_voters / HABIT_SHARE + (rows.ballot is not None)).clip(max=1)

    bloc, p_favour, target = np.full(cells.n_voters, -1), np.ones(cells.n_voters), np.full(cells.n_voters, -1)
    for place, each in reversed([*enumerate(blocs)]):
        members = pd.Index(rows.voters).isin(each.voters)
        bloc[members], p_favour[members] = place, min(3 * data.n_items * np.exp(-each.evidence), FLAG)
        target[members] = -1 if each.item is None else data.find_item(each.item)
    record = crowd.record.by(cells.of_ends)
    oddness = (record.wins - record.expected) / np.sqrt(record.votes * record.due * (1 - record.due))
    # A voter's wins for one item are losses for another: of equal evidence, name the favoured one.
    odd = cells.top(np.where(cells.item == target[cells.voter], np.inf, np.abs(oddness + 1e-6)))
    on_item = dict(zip(("item_wins", "item_votes", "item_expected"), record.at(odd), strict=True))
    return {
        "bloc": pd.arrays.IntegerArray(bloc + 1, mask=bloc < 0),
        **found,
        "item": data.names[cells.item[odd]],
        **on_item,
        "p_favour": p_favour,
    }


def _evidence(row: Any, blocs: tuple[Bloc, ...]) -> str:
    """What a flagged voter did, as the rest of a sentence about them."""
    findings = {
        f"chose the item shown first {row.first_side:.0%} of the time": row.p_side,
        f"sided with the others' ranking {row.agreement:.0%} of the time": row.p_contrary,
    }
    if row.p_favour <= FLAG:
        bloc = blocs[row.bloc - 1]
        text = f"voted {bloc.conduct}"
        if bloc.kind in ("for", "against"):
            text += f", giving it {row.item_wins:,.0f} of {row.item_votes:,.0f} where {row.item_expected:,.0f} were due"
        findings[text] = 0
    return listed([text for text in sorted(findings, key=findings.__getitem__) if findings[text] <= FLAG])
