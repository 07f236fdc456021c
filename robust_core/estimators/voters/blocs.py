"""Find the blocs of a log, one after another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import betaln

from robust_core._common import progress
from robust_core._common.wording import listed
from robust_core.comparisons import Floats, Ints, Mask, sum_by
from robust_core.estimators.voters.model import Model
from robust_core.estimators.voters.partisans import Trial
from robust_core.estimators.voters.records import KINDS, Log, Records
from robust_core.estimators.voters.say import CROWD
from robust_core.estimators.voters.suspects import Screen, agendas

FALSE_ALARMS = 0.03  # the most of honest logs in which anyone may be condemned
SOUGHT = 0.1  # the share of honest logs in which one account seeks out one item, far beyond chance
MISFIT, SMALL_CROWD = 0.008, 500  # evidence an account: the most seen on an honest log's best and worst items
SURE = 0.9  # the chance of being a partisan that condemns an account
FEW_ITEMS = 4  # among so few, a camp of honest opinion looks like a bloc, so a bloc must be smaller
LEAST_LOYALTY = 0.4  # the share of a bloc's votes that go its way; fewer is a misfit of the model, and no campaign
LEAST_DISSENT = 0.1  # and its lead over the other accounts' share: to agree with the crowd is no offence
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

    def take(self, members: Mask | Ints) -> Found:
        return self._replace(records=self.records.take(members), chance=self.chance[members])

    def named(self, log: Log) -> Bloc:
        data, voter = log.data, self.records.voter
        facts = tuple(data.rows.voters[each] for each in voter), float(self.records.size.sum()), float(self.evidence)
        if self.side.sum() == 1:
            return Bloc(data.items[self.side.argmax()], KINDS[self.kind], *facts)
        rivals = self.side if KINDS[self.kind] == "against" else ~self.side
        return Bloc(_favourite(log, voter, rivals), "rivals", *facts, tuple(data.names[rivals]))


def find_blocs(log: Log) -> Iterator[Found]:
    """A bloc's accounts play no part in later trials, so that they hide nobody and frame nobody."""
    n, believed = log.data.n_items, (log.votes > 0).astype(float)
    if not len(log.repeats.size) or believed.sum() < CROWD:
        return
    model = Model(log)
    screen, kinds = Screen(model), 2 + log.data.rows.ties.any()

    def judge(side: Mask, kind: int, beyond: float) -> Found | None:
        progress.report("Weighing the voters")
        records, needed = log.records_on(side), np.log(kinds / FALSE_ALARMS) + beyond
        found = _try(model, side, records.take(believed[records.voter] > 0), kind, believed, needed)
        if found is None or _on_one_item(log, found):
            return None
        believed[found.records.voter] = 0
        return found

    # The false alarms are shared among all the sides that might have been tried.
    for side in agendas(model, misfit := float(_misfit(believed.sum()))):
        if found := judge(side, KINDS.index("against"), misfit - betaln(side.sum() + 1, n - side.sum() + 1)):
            yield found
    accounts = log.graph.total(log.data.count) - sum_by(log.repeats.item, log.repeats.size - 1, n)
    few = SOUGHT * screen.sought.sum() ** 2
    beyond = np.where(screen.sought & (few < n), np.log(max(few, SOUGHT)), np.log(n) + _misfit(accounts))
    least = np.maximum(beyond, np.log(n))
    gains, tried = screen.gains(believed, least), np.zeros((n, len(KINDS)), bool)
    # Rounded, so that "for" one item comes before the same votes "against" another, whatever their order.
    while (untried := gains.round(6) * ~tried).any():
        kind, item = divmod(int(untried.T.argmax()), n)
        if found := judge(np.arange(n) == item, kind, beyond[item]):
            gains = screen.gains(believed, least)
            yield found
        tried[item, kind] = True


def _misfit(accounts: Floats) -> Floats:
    """No crowd follows the model exactly, and in a large one the small errors add up to evidence."""
    return MISFIT * np.maximum(accounts - SMALL_CROWD, 0)


def _try(model: Model, side: Mask, records: Records, kind: int, believed: Floats, needed: float) -> Found | None:
    if len(records.voter) <= LEAST_OTHERS:
        return None
    log, trial = model.log, Trial(model, records, float(believed @ model.log.votes))
    verdict = trial.verdict(kind, needed)
    if verdict.evidence < needed:
        return None
    # The crowd is whoever has voted most on other things, and it cannot be the bloc.
    across = (side[log.data.a] != side[log.data.b])[log.data.rows.pair]
    standing = believed * (1 + log.by_account(log.say * log.data.rows.count * ~across))
    share, most = standing[records.voter] / standing.sum(), 1 / 2 if len(side) > FEW_ITEMS else 1 / 5
    if verdict.chance @ share >= most:
        return None
    if KINDS[kind] != "ties":  # enough false votes one way make honest accounts look like a bloc the other way
        other = trial.verdict(1 - kind, verdict.evidence)
        if other.evidence > verdict.evidence and other.chance @ share < most:
            return None
    repeated = records.size > 1
    if not repeated.all() and verdict.chance @ np.where(repeated, records.size, -records.size) <= 0:
        # One vote is no pattern. A wave of them is for the audit to report, and no measure for the other accounts.
        return _try(model, side, records.take(repeated), kind, believed, needed)
    members, evidence = (verdict.chance > SURE) & repeated, verdict.evidence - trial.divisiveness()
    if evidence < needed or not 0 < members.sum() <= len(members) - LEAST_OTHERS:
        return None
    theirs, rest = (records.counts[kind] @ whose / (records.size @ whose) for whose in (members, ~members))
    if theirs < max(LEAST_LOYALTY, rest + LEAST_DISSENT):
        return None
    return Found(side, kind, evidence, records, verdict.chance).take(members)


def _on_one_item(log: Log, found: Found) -> bool:
    """Whether a bloc against several items really has one in mind, whose own trial will name it rightly."""
    rows, graph, side = log.data.rows, log.graph, found.side
    if side.sum() == 1:
        return False
    votes = rows.total(rows.count * np.isin(log.voter, found.records.voter), len(graph.a))
    votes *= side[graph.a] != side[graph.b]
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
