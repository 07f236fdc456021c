"""Each account's record on an item, beside the crowd's view of the same votes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from robust_core.comparisons import Comparisons, Floats, Ints, Mask, number_distinct, sum_by
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import maximum_likelihood
from robust_core.estimators.voters.say import Repeats

KINDS = "for", "against", "ties"  # the order of a record's counts


class Records(NamedTuple):
    """Accounts' votes on one side, which is an item or a set of them, against the other items."""

    voter: Ints
    counts: Floats  # (3, records), in the order of KINDS
    gap: Floats  # the log-odds that the crowd gives the side against these opponents
    sharpness: Floats  # (2, records): the slope and the information that these votes give on the account's skill

    @property
    def size(self) -> Floats:
        return self.counts.sum(axis=0)

    def take(self, which: Mask | Ints) -> Records:
        return Records(self.voter[which], self.counts[:, which], self.gap[which], self.sharpness[:, which])


@dataclass(frozen=True, eq=False)
class Log:
    """The votes, and the crowd's view of them when each row has this much say."""

    data: Comparisons
    repeats: Repeats
    say: Floats

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.data.n_items, self.data.a, self.data.b)

    @cached_property
    def voter(self) -> Ints:
        return self.data.rows.require("voter")

    @cached_property
    def outright(self) -> tuple[Floats, Floats]:
        rows = self.data.rows
        half = rows.ties / 2
        return rows.wins_a - half, rows.wins_b - half

    @cached_property
    def scores(self) -> Floats:
        """From the votes that are not ties, and about one even game an item so that they exist."""
        graph, share = self.graph, 0.25 / self.graph.degree.clip(1)
        even = share[graph.a] + share[graph.b]
        wins, losses = (self.data.rows.total(self.say * won, len(even)) + even for won in self.outright)
        return maximum_likelihood(graph, wins, losses, tolerance=1e-4).scores

    @cached_property
    def chance(self) -> Floats:
        """For each pair, that item a wins if it is not a tie."""
        return expit(self.graph.gaps(self.scores).clip(-20, 20))

    @cached_property
    def surprise(self) -> Floats:
        """For each row, item a's wins beyond those expected."""
        won, lost = self.outright
        return won - (won + lost) * self.chance[self.data.rows.pair]

    @cached_property
    def _sharpness(self) -> tuple[Floats, Floats]:
        gap, pair = logit(self.chance), self.data.rows.pair
        information = gap**2 * self.chance * (1 - self.chance)
        return gap[pair] * self.surprise, information[pair] * np.add(*self.outright)

    @cached_property
    def votes(self) -> Floats:
        return self.by_account(self.data.rows.count)

    @cached_property
    def habits(self) -> Floats:
        """(3, accounts): its ties, and the slope and information on its skill."""
        return np.array([self.by_account(values) for values in (self.data.rows.ties, *self._sharpness)])

    @cached_property
    def tie_rate(self) -> float:
        return float((self.say @ self.data.rows.ties + 0.5) / (self.say @ self.data.rows.count + 1))

    @cached_property
    def share(self) -> Floats:
        """For each item, the share of the votes that are on it."""
        met = self.graph.total(self.data.rows.total(self.say * self.data.rows.count, self.data.n_pairs))
        return 2 * met / met.sum()

    @cached_property
    def repeated(self) -> Records:
        return self.records(self.repeats.row, self.repeats.second, self.repeats.record, self.repeats.voter)

    def by_account(self, values: Floats) -> Floats:
        return sum_by(self.voter, values, len(self.data.rows.voters))

    def records(self, row: Ints, second: Mask, record: Ints, voter: Ints) -> Records:
        """Total these rows by `record`, as seen from item a, or from item b where `second`."""
        rows, (for_a, for_b) = self.data.rows, (won[row] for won in self.outright)
        ties, change = rows.ties[row], (for_b - for_a) * second
        counts = np.array([sum_by(record, values) for values in (for_a + change, for_b - change, ties)])
        expected = sum_by(record, (for_a + for_b + ties) * np.abs(second - self.chance[rows.pair[row]]))
        sharpness = np.array([sum_by(record, values[row]) for values in self._sharpness])
        return Records(voter, counts, logit(expected / counts.sum(axis=0)), sharpness)

    def records_on(self, side: Mask) -> Records:
        data = self.data
        row = np.flatnonzero((side[data.a] != side[data.b])[data.rows.pair])
        voter, record = number_distinct(self.voter[row], len(data.rows.voters))
        return self.records(row, side[data.b[data.rows.pair[row]]], record, voter)
