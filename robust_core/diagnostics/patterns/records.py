"""Items' results against what the ranking expects, and the one test of whether two such records differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri, rel_entr

from robust_core.comparisons import Floats, Ints, number_distinct, sum_by
from robust_core.estimators.voters.say import TASTE
from robust_core.ranking import Ranking

FALSE_ALARM_RATE = 0.01  # of honest data sets, for each kind of test
LEAST_SPREAD = 0.1  # in log-odds: a smaller difference is no finding, however many votes prove it


class Record(NamedTuple):
    """Sets of results. A tie is half a win."""

    wins: Floats
    votes: Floats
    expected: Floats  # wins

    def by(self, index: Ints, size: int = 0) -> Record:
        return Record(*(sum_by(index, values, size) for values in self))

    def at(self, index: np.ndarray) -> Record:
        return Record(*(values[index] for values in self))

    def plus(self, other: Record, times: float = 1) -> Record:
        return Record(*((mine + times * theirs).clip(0) for mine, theirs in zip(self, other, strict=True)))

    @property
    def share(self) -> Floats:
        return (self.wins + 0.5) / (self.votes + 1)

    @property
    def due(self) -> Floats:
        return (self.expected + 0.5) / (self.votes + 1)

    @property
    def excess(self) -> Floats:
        """How much better than expected the results are, in log-odds."""
        return logit(self.share) - logit(self.due)

    @property
    def noise(self) -> Floats:
        """The sampling variance of `excess`."""
        return 1 / ((self.votes + 1) * self.share * (1 - self.share))

    def departure(self, excess: Floats | float, variance: Floats | float) -> Floats:
        """A z-score for the results, if `excess` was to be expected of them, give or take `variance`.

        It rests on the deviance, which holds for few results and for lopsided ones.
        """
        due = self.votes * expit(logit(self.due) + excess)
        deviance = 2 * (rel_entr(self.wins, due) + rel_entr((self.votes - self.wins).clip(0), self.votes - due))
        beyond = self.excess - excess
        return np.sign(self.wins - due) / np.sqrt(1 / deviance.clip(1e-12) + variance / (beyond**2 + 1e-12))


def alarm(tests: int | np.intp, rate: float = FALSE_ALARM_RATE) -> float:
    """The z-score, either way, that this many honest tests exceed at this rate."""
    return float(-ndtri(rate / 2 / max(int(tests), 1)))


@dataclass(frozen=True, eq=False)
class Ends:
    """Each row twice: as its item a saw it, and then as its item b did."""

    result: Ranking
    scores: Floats | None = None  # in place of the result's

    @cached_property
    def gaps(self) -> Floats:
        """The log-odds of each row."""
        result = self.result
        return result.row_gaps if self.scores is None else result.sample.graph.gaps(self.scores)[result.data.rows.pair]

    @cached_property
    def item(self) -> Ints:
        data = self.result.data
        return np.append(data.a[data.rows.pair], data.b[data.rows.pair])

    @cached_property
    def record(self) -> Record:
        rows = self.result.data.rows
        count, p = rows.count, expit(self.gaps)
        return Record(np.append(rows.wins_a, rows.wins_b), np.tile(count, 2), np.append(count * p, count * (1 - p)))

    def cells(self, label: Ints, labels: int) -> tuple[Ints, Ints, Ints]:
        """Group by item and then by the rows' label: each cell's item and label, and each end's cell."""
        keys, cell = number_distinct(self.item * labels + np.tile(label, 2), self.result.data.n_items * labels)
        return keys // labels, keys % labels, cell

    @cached_property
    def by_voter(self) -> tuple[Ints, Ints, Ints]:
        rows = self.result.data.rows
        return self.cells(rows.require("voter"), len(rows.voters))

    @cached_property
    def independent(self) -> Record:
        """The record as so many independent results: one person's votes on an item are worth fewer."""
        rows, count = self.result.data.rows, self.record.votes
        if rows.ballot is not None and rows.copies is not None:
            cell, correlation = self.cells(rows.ballot, len(rows.copies))[2], 1.0
            count = count / np.tile(rows.copies[rows.ballot], 2)
        elif rows.voter is not None:
            cell, correlation = self.by_voter[2], TASTE**2 / 4
            count = count * ~np.tile(rows.anonymous, 2)
        else:
            return self.record
        worth = (1 / (1 + correlation * (sum_by(cell, count) - 1).clip(0)))[cell]
        return Record(*(worth * values for values in self.record))


def place_at(result: Ranking, item: int, scores: Floats | float) -> Ints:
    """The place that an item would take with each of these scores, the others staying where they are."""
    others = np.sort(np.delete(result.scores, item)[np.delete(result.groups, item) == result.groups[item]])
    return 1 + len(others) - np.searchsorted(others, scores, side="right")
