"""Find the blocs of a log, one after another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import betaln

from robust_core._common import progress
from robust_core._common.wording import listed
from robust_core.comparisons import Floats, Ints, Mask, sum_by
from robust_core.estimators.voters.partisans import Trial
from robust_core.estimators.voters.records import KINDS, Log, Records
from robust_core.estimators.voters.say import CROWD, Repeats
from robust_core.estimators.voters.suspects import Screen, agendas

FALSE_ALARMS = 0.03  # the most of honest logs in which anyone may be condemned
SOUGHT = 0.1  # the share of honest logs in which one account seeks out one item, far beyond chance
SURE = 0.9  # the chance of being a partisan that condemns an account
WORTH_A_TRIAL = 4
LEAST_OTHERS = 3  # accounts on the side that a bloc must differ from


class Bloc(NamedTuple):
    """Accounts that the evidence condemns together."""

    item: str | None  # for "rivals", the item that they favour, if one stands out
    kind: str  # "for", "against" or "ties" on the item, or "rivals": against each of `rivals`
    voters: tuple[str, ...]  # the surest first
    votes: float  # that they cast on the item, or between the rivals and the rest
    evidence: float  # the log of the likelihood ratio
    rivals: tuple[str, ...] = ()

    @property
    def conduct(self) -> str:
        """What they did, to follow 'voted'."""
        if self.kind == "rivals":
            return f"against {listed(self.rivals)}" + (f", and for {self.item}" if self.item else "")
        return f"{'a tie on' if self.kind == 'ties' else self.kind} {self.item}"


class Found(NamedTuple):
    side: Mask
    kind: int
    evidence: float
    records: Records  # of the members
    chance: Floats

    def take(self, members: Mask | Ints) -> "Found":
        return self._replace(records=self.records.take(members), chance=self.chance[members])

    def named(self, log: Log) -> Bloc:
        data, voter = log.data, self.records.voter
        facts = tuple(data.rows.voters[each] for each in voter), float(self.records.size.sum()), float(self.evidence)
        if self.side.sum() == 1:
            return Bloc(data.items[self.side.argmax()], KINDS[self.kind], *facts)
        return Bloc(_favourite(log, voter, self.side), "rivals", *facts, tuple(data.names[self.side]))


def find_blocs(log: Log, repeats: Repeats) -> Iterator[Found]:
    """A bloc's accounts play no part in later trials, so that they hide nobody and frame nobody."""
    n, believed = log.data.n_items, (log.votes > 0).astype(float)
    if not len(repeats.size) or believed.sum() < CROWD:
        return
    screen = Screen(log, repeats)

    def condemned(side: Mask, kind: int, log_sides: float) -> Iterator[Found]:
        progress.report("Weighing the voters")
        needed = np.log(len(KINDS) / FALSE_ALARMS) + log_sides  # the alarms are shared among all that might be tried
        if found := _try(log, side, kind, believed, screen.taste, needed):
            believed[found.records.voter] = 0
            yield found

    for side in agendas(log, screen.taste):
        yield from condemned(side, KINDS.index("against"), -betaln(side.sum() + 1, n - side.sum() + 1))
    sides = np.where(screen.sought, min(n, SOUGHT * screen.sought.sum() ** 2), n)
    tried = np.zeros((n, len(KINDS)), bool)
    # Rounded, so that "for" one item comes before the same votes "against" another, whatever their order.
    while (gains := np.where(tried, 0, screen.gains(believed).round(6))).max() > WORTH_A_TRIAL:
        kind, item = divmod(int(gains.T.argmax()), n)
        tried[item, kind] = True
        yield from condemned(np.arange(n) == item, kind, np.log(sides[item]))


def _try(log: Log, side: Mask, kind: int, believed: Floats, taste: float, needed: float) -> Found | None:
    records = log.records_on(side)
    records = records.take(believed[records.voter] > 0)
    if len(records.voter) <= LEAST_OTHERS:
        return None
    trial = Trial(log, records, records.size.sum() / (believed @ log.votes), taste)
    evidence, chance = trial.verdict(kind)
    if evidence < needed or (evidence := evidence - trial.divisiveness()) < needed:
        return None

    # One vote is no pattern: a wave of single votes is for the audit to report.
    repeated = records.size > 1
    members = (chance > SURE) & repeated
    if chance @ np.where(repeated, records.size, -records.size) <= 0 or not members.any():
        return None
    # The crowd is whoever has voted most elsewhere, and it cannot be the bloc.
    standing = believed * (1 + log.by_account(log.say * log.data.rows.count))
    standing[records.voter] = (standing[records.voter] - records.size).clip(1)
    if standing[records.voter[members]].sum() >= standing.sum() / 2 or np.sum(~members) < LEAST_OTHERS:
        return None
    if side.sum() > 1 and _on_one_item(log, side, records.voter[members]):
        return None  # that item's own trial names it rightly
    return Found(side, kind, evidence, records, chance).take(members)


def _on_one_item(log: Log, side: Mask, voters: Ints) -> bool:
    rows, graph = log.data.rows, log.graph
    votes = rows.total(rows.count * np.isin(log.voter, voters), len(graph.a)) * (side[graph.a] != side[graph.b])
    return bool(graph.total(votes).max() > 0.6 * votes.sum())


def _favourite(log: Log, voters: Ints, rivals: Mask) -> str | None:
    """The item that these accounts always pick over those that are not rivals, if that is beyond chance."""
    data, graph, loyal = log.data, log.graph, 0.9
    theirs, elsewhere = np.isin(log.voter, voters), ~rivals[graph.a] & ~rivals[graph.b]
    count, *won = (data.rows.total(v * theirs, data.n_pairs) * elsewhere for v in (data.rows.count, *log.outright))
    evidence = np.zeros(graph.n)
    for item, wins, chance in zip((graph.a, graph.b), won, (log.chance, 1 - log.chance), strict=True):
        usual = chance * (1 - log.tie_rate)
        evidence += sum_by(item, wins * np.log1p(loyal * (1 / usual - 1)) + (count - wins) * np.log1p(-loyal), graph.n)
    return data.items[evidence.argmax()] if evidence.max() > np.log(graph.n) else None
