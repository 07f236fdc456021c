"""The chance of a record from an honest account, and from a partisan. docs/rigging.md has the formulas."""

import numpy as np
from scipy.special import expit, gammaln

from robust_core.comparisons import Floats, Ints, sum_by
from robust_core.estimators.algebra.likelihood import softplus
from robust_core.estimators.voters.counts import Counts, log_sequence, shape
from robust_core.estimators.voters.records import Log, Records
from robust_core.estimators.voters.say import MOST_SAY, TASTE

SKILL = 0.75  # spread of how sharply accounts see gaps, about 1: from guessing to twice the crowd's, and more
SKILL_VARIES = 0.4  # by this share, from one item to another
TIE_HABIT = 4  # the log's rate of ties counts as this many of an account's own votes
TIE_DOUBT = 1.5  # in log-odds; with more, nothing would be odd about endless ties in a log that has none
LEAST_CLUMPING = 0.25  # spread, in log-odds, of how often honest accounts meet an item
LAPSES = 0.025  # the share of their own votes that partisans do not cast their way
RARELY = 0.1  # the shape of its beta distribution: most never lapse, and a few often
MOST_COVER = 0.7  # of a partisan's votes on its item, the most that are honest; with more it is just another voter
SEEKING = 10  # the focus of an account that chooses its item, and is not just shown it
HALF_HEARTED = 0.4  # the share of its votes on that item that such a partisan may cast honestly


class Model:
    """Two spreads are learned from the log's median item, which an attack on one item cannot move."""

    def __init__(self, log: Log) -> None:
        self.log, self.taste, self._clumping = log, _taste(log), _clumping(log)

    def honest(self, records: Records, wider: float = 0) -> tuple[Counts, Counts]:
        """Wins among the votes that are not ties, and ties among all. Habits come from an account's other votes."""
        log, (wins, losses, ties), habits = self.log, records.counts, self.log.habits[:, records.voter]
        slope, information = habits[1:] - records.sharpness
        doubt = 1 / (information + SKILL**-2)
        skill = np.maximum(1 + slope * doubt, 0)
        gap, unsure = skill * records.gap, (doubt + (SKILL_VARIES * skill) ** 2) * records.gap**2
        tied = (habits[0] - ties).clip(0) + TIE_HABIT * log.tie_rate
        untied = (log.votes[records.voter] - habits[0] - wins - losses).clip(0) + TIE_HABIT * (1 - log.tie_rate)
        lead = np.tanh(gap / 2)  # whoever sees a wide gap seldom calls a tie
        tying = np.log(tied / untied * (1.001 - lead**2))
        habit = TASTE**2 + np.minimum(1 / tied + 1 / untied, TIE_DOUBT**2) + unsure * lead**2
        return Counts(wins, losses, gap, (self.taste + wider) ** 2 + unsure), Counts(ties, wins + losses, tying, habit)

    def if_honest(self, records: Records) -> Floats:
        """The log of the chance of each record, at the crowd's scores."""
        wins, ties = self.honest(records)
        return wins.log_chance() + ties.log_chance()

    def if_partisan(
        self, records: Records, kind: int | Ints, ordinary: Floats | float = 0, usual: Floats | float = 0
    ) -> Floats:
        """The same for a partisan, hiding among `ordinary` honest votes that go its way with the `usual` chance."""
        rates, size = usual_chances(0.5, self.log.tie_rate), records.size
        kinds = (np.arange(3)[:, None] + np.broadcast_to(kind, size.shape)) % 3  # its own first
        loyal, *rest = np.take_along_axis(records.counts, kinds, axis=0)
        ordinary = np.minimum(ordinary, MOST_COVER * size)
        others, stray = size - loyal, ordinary * (1 - usual)
        odds = 1 / np.clip((LAPSES * (size - ordinary) + stray) / size, 1e-6, 1 - 1e-6) - 1
        counts = Counts(loyal, others, np.log(odds), (1 + 1 / odds) / (RARELY + 2 * stray))
        # Its other votes fall between the other two outcomes as the log's do, give or take a habit of its own.
        split = Counts(rest[0], rest[1], np.log(rates[kinds[1]] / rates[kinds[2]]), np.full(len(size), TIE_DOUBT**2))
        return counts.log_chance() + split.log_chance()

    def ordinary(self, records: Records, share: Floats | float) -> Floats:
        """How many of each record's votes would come with the account's others, if `share` of all are on the side."""
        elsewhere = (self.log.votes[records.voter] - records.size).clip(0)
        return np.minimum(elsewhere * share / np.maximum(1 - share, 1e-3), records.size)

    def focus(self, records: Records, share: Floats | float) -> Floats:
        """The log of how much likelier a partisan is than an honest account to meet the side this often.

        Honest accounts meet it in about `share` of their votes. So do half of partisans; the rest, in any share.
        """
        size, votes = records.size, self.log.votes[records.voter]
        share, rest = np.clip(share, 1e-9, 1 - 1e-9), (votes - size).clip(0)
        orders = gammaln(votes + 1) - gammaln(size + 1) - gammaln(rest + 1)
        ever = -np.expm1(votes * np.log1p(-share))
        honest = orders + log_sequence(*shape(share / (1 - share), self._clumping), size, rest) - np.log(ever)
        return softplus(-np.log(votes.clip(1)) - honest) - np.log(2)


def cover(records: Records, ordinary: Floats, focus: Floats) -> Floats:
    """The honest votes that each record may hide among. Whoever seeks an item out can add some at will."""
    return np.maximum(ordinary, HALF_HEARTED * records.size * (focus >= SEEKING))


def usual_chances(wins: Floats | float, ties: Floats | float) -> Floats:
    """In the order of KINDS, from the chances of a win if it is no tie, and of a tie."""
    return np.array(np.broadcast_arrays(wins * (1 - ties), (1 - wins) * (1 - ties), ties))


def _taste(log: Log) -> float:
    """The spread of tastes, from how far the votes within a record agree."""
    (wins, losses, _), item = log.repeated.counts, log.repeats.item
    size, p = wins + losses, expit(log.repeated.gap)
    q, weight = 1 - p, 1 / (1 + size / MOST_SAY) ** 2
    agreement = (wins * q - losses * p) ** 2 - wins * q**2 - losses * p**2
    seen, unit = (sum_by(item, weight * values) for values in (agreement, size * (size - 1) * (p * q) ** 2))
    # An attack on one item shows on its opponents too, so it takes several items to raise the spread.
    variance = np.clip(np.median(np.append(seen[unit > 0] / unit[unit > 0], np.zeros(3))), 0, 3.5)
    return float(max(TASTE, np.sqrt(variance / (1 - variance / 4))))  # as seen in chances, it cannot pass 4


def _clumping(log: Log) -> float:
    """The variance of the log-odds with which accounts meet an item: wide where items come and go, or in batches."""
    repeats, share = log.repeats, log.share
    twice = sum_by(repeats.item, repeats.size * (repeats.size - 1) / log.votes[repeats.voter], len(share))
    excess = (twice / ((log.votes - 1).clip(0).sum() * share**2 + 1e-12) - 1) / np.maximum(1 - share, 1e-3) ** 2
    return max(LEAST_CLUMPING**2, float(np.log1p(np.median(excess).clip(0))))
