"""Each account's record on an item, and what an honest account with its habits would be expected to do there."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import betaln, digamma, expit, logit

from robust_core.comparisons import Comparisons, Floats, Ints, Mask, number_distinct, sum_by
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.likelihood import maximum_likelihood

KINDS = "for", "against", "ties"  # the order of a record's counts
SKILL = 0.75  # spread of how sharply accounts see gaps, about 1: from guessing to twice the crowd's, and more
TIE_HABIT = 4  # the log's rate of ties counts as this many of an account's own votes
TIE_TASTE = 0.5  # spread, in log-odds, of an account's rate of ties from one item to another
FOCUS = 1.0  # spread, in log-odds, of how often honest accounts meet an item; wide, since items come and go


class Counts(NamedTuple):
    """Beta-binomial counts: each has its own chance, whose log-odds vary about `centre` with this variance."""

    hits: Floats
    misses: Floats
    centre: Floats
    variance: Floats | float

    def _shape(self, shift: float) -> tuple[Floats, Floats]:
        odds = np.exp((self.centre + shift).clip(-20, 20))
        return (1 + odds) / self.variance, (1 + 1 / odds) / self.variance

    def log_chance(self, shift: float = 0) -> Floats:
        """Of each sequence of hits and misses."""
        a, b = self._shape(shift)
        return betaln(a + self.hits, b + self.misses) - betaln(a, b)

    def improve(self, shift: float, weights: Floats) -> float:
        """A scoring step towards the likeliest common shift."""
        (a, b), size = self._shape(shift), self.hits + self.misses
        both = digamma(a + b) - digamma(a + b + size)
        slope = a * a * (digamma(a + self.hits) - digamma(a) + both) - b * b * (
            digamma(b + self.misses) - digamma(b) + both
        )
        noise = size * a * b / (a + b) ** 2
        information = weights @ (noise / (1 + noise * self.variance))
        return shift + float(np.clip(weights @ (slope / (a + b)) / (information + 0.1), -1, 1))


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
        return Records(*(values[..., which] for values in self))


class Repeats(NamedTuple):
    """The records of more than one vote. An end is one of a row's two items."""

    row: Ints  # this and the next two are for each end
    second: Mask
    record: Ints
    voter: Ints  # this and the next two are for each record
    item: Ints
    size: Floats


def find_repeats(data: Comparisons) -> Repeats:
    rows, n = data.rows, data.n_items
    voter, count = rows.require("voter"), rows.count
    # Sorting keys that carry their own place is several times faster than argsort.
    bits = (2 * len(rows)).bit_length()
    packed = np.stack([data.a << bits, (data.b << bits) + 1], axis=1).take(rows.pair, axis=0)
    packed += (voter * (n << bits) + np.arange(0, 2 * len(rows), 2))[:, None]
    packed = packed.ravel()
    packed.sort()
    key = packed >> bits
    same = np.concatenate([[False], key[1:] == key[:-1], [False]])
    repeated = same[1:] | same[:-1]
    if count.max() > 1:
        repeated |= count[(packed & ((1 << bits) - 1)) >> 1] > 1
    kept = np.flatnonzero(repeated)
    end, opens = packed[kept] & ((1 << bits) - 1), ~same[kept]
    row, record = end >> 1, np.cumsum(opens) - 1
    return Repeats(row, (end & 1).astype(bool), record, *np.divmod(key[kept[opens]], n), sum_by(record, count[row]))


@dataclass(frozen=True, eq=False)
class Log:
    """The votes, and the crowd's view of them when each row has this much say."""

    data: Comparisons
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
        tied = habits[0] - ties + TIE_HABIT * self.tie_rate
        untied = self.votes[records.voter] - records.size + TIE_HABIT - tied
        return (
            Counts(wins, losses, skill * records.gap, taste**2 + doubt * records.gap**2),
            Counts(ties, wins + losses, np.log(tied / untied), TIE_TASTE**2 + 1 / tied + 1 / untied),
        )

    def focus(self, records: Records, share: Floats | float) -> Floats:
        """The log of how much likelier a partisan is than an honest account to meet the side this often.

        Honest accounts meet it in about `share` of their votes. So do half of partisans; the rest, in any share.
        """
        size, votes = records.size, self.votes[records.voter]
        centre, rest = np.broadcast_to(logit(np.clip(share, 1e-9, 1 - 1e-9)), size.shape), (votes - size).clip(0)
        orders = -np.log1p(votes) - betaln(size + 1, rest + 1)
        ever = -np.expm1(Counts(0 * size, votes, centre, FOCUS**2).log_chance())
        honest = orders + Counts(size, rest, centre, FOCUS**2).log_chance() - np.log(ever.clip(1e-12))
        return np.logaddexp(0, -np.log(votes.clip(1)) - honest) - np.log(2)
