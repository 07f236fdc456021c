"""Each account's record on an item, and what an honest account with its habits would be expected to do there."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln, logit

from robust_core.comparisons import Comparisons, Floats, Ints, Mask, number_distinct, sum_by
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import maximum_likelihood, softplus
from robust_core.estimators.voters.counts import Counts, log_sequence, shape
from robust_core.estimators.voters.say import Repeats

KINDS = "for", "against", "ties"  # the order of a record's counts
SKILL = 0.75  # spread of how sharply accounts see gaps, about 1: from guessing to twice the crowd's, and more
SKILL_VARIES = 0.4  # by this share, from one item to another
LAPSES = 0.025  # the share of their own votes that partisans do not cast their way
RARELY = 0.1  # the shape of its beta distribution: most never lapse, and a few often
TIE_HABIT = 4  # the log's rate of ties counts as this many of an account's own votes
TIE_TASTE = 0.5  # spread, in log-odds, of an account's rate of ties from one item to another
TIE_DOUBT = 1.5  # the most, in log-odds, that an account's own rate of ties is in doubt
LEAST_CLUMPING = 0.25  # spread, in log-odds, of how often honest accounts meet an item
MOST_COVER = 0.7  # the share of a partisan's votes on its item that may be honest ones


class Records(NamedTuple):
    """Accounts' votes on one side, which is an item or a set of them, against the other items."""

    voter: Ints
    counts: Floats  # (3, records), in the order of KINDS
    gap: Floats  # the log-odds that the crowd gives the side against these opponents
    sharpness: Floats  # (2, records): the slope and the information that these votes give on the account's skill

    @property
    def size(self) -> Floats:
        return self.counts.sum(axis=0)

    def take(self, which: Mask | Ints) -> "Records":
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
        graph, share = self.graph, 0.25 / self.graph.total(np.ones(self.data.n_pairs)).clip(1)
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
    def _habits(self) -> Floats:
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
    def _clumping(self) -> float:
        """The variance, for the median item, of the log-odds with which accounts meet it.

        It is wide where items come and go, or are handed out in batches.
        """
        repeats, share = self.repeats, self.share
        twice = sum_by(repeats.item, repeats.size * (repeats.size - 1) / self.votes[repeats.voter], len(share))
        excess = (twice / ((self.votes - 1).clip(0).sum() * share**2 + 1e-12) - 1) / (1.001 - share) ** 2
        return max(LEAST_CLUMPING**2, float(np.log1p(np.median(excess).clip(0))))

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

    def honest(self, records: Records, taste: float) -> tuple[Counts, Counts]:
        """Wins among the votes that are not ties, and ties among all. Habits come from an account's other votes."""
        (wins, losses, ties), habits = records.counts, self._habits[:, records.voter]
        slope, information = habits[1:] - records.sharpness
        doubt = 1 / (information + SKILL**-2)
        skill = np.maximum(1 + slope * doubt, 0)
        tied = (habits[0] - ties).clip(0) + TIE_HABIT * self.tie_rate
        untied = (self.votes[records.voter] - habits[0] - wins - losses).clip(0) + TIE_HABIT * (1 - self.tie_rate)
        return (
            Counts(
                wins, losses, skill * records.gap, taste**2 + (doubt + (SKILL_VARIES * skill) ** 2) * records.gap**2
            ),
            Counts(
                ties,
                wins + losses,
                np.log(tied / untied),
                TIE_TASTE**2 + np.minimum(1 / tied + 1 / untied, TIE_DOUBT**2),
            ),
        )

    def focus(self, records: Records, share: Floats | float) -> Floats:
        """The log of how much likelier a partisan is than an honest account to meet the side this often.

        Honest accounts meet it in about `share` of their votes. So do half of partisans; the rest, in any share.
        """
        size, votes = records.size, self.votes[records.voter]
        share, rest = np.clip(share, 1e-9, 1 - 1e-9), (votes - size).clip(0)
        orders = gammaln(votes + 1) - gammaln(size + 1) - gammaln(rest + 1)
        ever = -np.expm1(votes * np.log1p(-share))
        honest = orders + log_sequence(*shape(share / (1 - share), self._clumping), size, rest) - np.log(ever)
        return softplus(-np.log(votes.clip(1)) - honest) - np.log(2)

    def ordinary(self, records: Records, share: Floats | float) -> Floats:
        """How many of each record's votes would come with the account's votes on other items."""
        return np.minimum((self.votes[records.voter] - records.size).clip(0) * share / (1.001 - share), records.size)

    def partisan(
        self, records: Records, kind: int | Ints, ordinary: Floats | float = 0, usual: Floats | float = 0
    ) -> Floats:
        """The log of the chance of each record, from a partisan.

        It may hide among about `ordinary` honest votes, which go its way with the `usual` chance.
        """
        rates, size = np.array([(1 - self.tie_rate) / 2, (1 - self.tie_rate) / 2, self.tie_rate]), records.size
        loyal = records.counts[kind, np.arange(len(size))]
        ordinary = np.minimum(ordinary, MOST_COVER * size)
        others, stray = size - loyal, ordinary * (1 - usual)
        odds = 1 / np.clip((LAPSES * (size - ordinary) + stray) / size, 1e-6, 1 - 1e-6) - 1
        counts = Counts(loyal, others, np.log(odds), (1 + 1 / odds) / (RARELY + 2 * stray))
        split = np.log(rates) @ records.counts - loyal * np.log(rates)[kind] - others * np.log1p(-rates)[kind]
        return counts.log_chance() + split


def usual_chances(wins: Floats, ties: Floats) -> Floats:
    """(3, records), in the order of KINDS, from the chances of a win if it is no tie, and of a tie."""
    return np.array([wins * (1 - ties), (1 - wins) * (1 - ties), ties])
