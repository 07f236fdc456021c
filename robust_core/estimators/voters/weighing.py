"""From a log of votes to a weight for each, and the reasons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaln

from robust_core._common.wording import Note, counted, listed
from robust_core.comparisons import Comparisons, Floats, Ints, Mask, sum_by
from robust_core.estimators.voters.partisans import Trial
from robust_core.estimators.voters.records import KINDS, Log, Records, Repeats, find_repeats
from robust_core.estimators.voters.suspects import TASTE, Screen, agendas

FALSE_ALARMS = 0.03  # the share of honest logs in which anyone may be condemned
CROWD = 5  # accounts
MOST_SAY = 4 / TASTE**2  # endless votes by one account tell as much of an item as this many accounts' single votes
WORTH_A_TRIAL = 4
NO_SAY = 1e-9  # above 0, so that no pair vanishes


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


@dataclass(frozen=True, eq=False)
class Weighing:
    weights: Floats  # for each of the data's rows, in (0, 1]
    blocs: tuple[Bloc, ...]
    discounted: pd.DataFrame  # a condemned account a row: voter, item, kind, chance, votes, and its place in `blocs`
    limited: pd.DataFrame  # an account whose say on an item is limited: voter, item, votes, counted_as
    notes: tuple[Note, ...]


class _Found(NamedTuple):
    side: Mask
    kind: int
    evidence: float
    records: Records
    chance: Floats


def weigh_voters(data: Comparisons, trust: Sequence[str] = ()) -> Weighing | None:
    """Limit each account's say on an item, and discount those that the evidence condemns.

    There is nothing to weigh without voters, in exact probabilities, or in an election's ballots.

    Args:
        trust: Accounts whose votes count in full, whatever the evidence.
    """
    rows, trust = data.rows, [trust] if isinstance(trust, str) else [*map(str, trust)]
    trusted = rows.cast_by(trust) if trust else None
    if rows.voter is None or rows.ballot is not None or data.exact:
        return None
    free = np.zeros(len(rows.voters), bool)
    if trusted is not None:
        free[rows.voter[trusted]] = True

    repeats, believed = find_repeats(data), np.ones(len(free))
    log = Log(data, _say(data, repeats, _allowed(data, repeats, believed)))
    blocs, condemned = [], []
    for found in _search(log, repeats, believed):
        kept = np.flatnonzero(~free[found.records.voter])
        if len(kept := kept[np.argsort(-found.chance[kept].round(6), kind="stable")]):
            voter, chance = found.records.voter[kept], found.chance[kept]
            blocs.append(bloc := _bloc(log, found._replace(records=found.records.take(kept))))
            each = zip(bloc.voters, chance, log.votes[voter], strict=True)
            condemned += [(name, bloc.item, bloc.kind, sure, votes, len(blocs) - 1) for name, sure, votes in each]

    allowed = np.where(free[repeats.voter], np.inf, _allowed(data, repeats, believed))
    believed[free] = 1
    weights = np.maximum(_say(data, repeats, allowed) * believed[rows.voter], NO_SAY)
    over = np.flatnonzero((repeats.size > allowed) & (believed[repeats.voter] == 1))
    over = over[np.argsort((allowed - repeats.size)[over], kind="stable")]
    limited = {
        "voter": [rows.voters[voter] for voter in repeats.voter[over]],
        "item": [data.items[item] for item in repeats.item[over]],
        "votes": repeats.size[over],
        "counted_as": allowed[over],
    }
    discounted = pd.DataFrame(condemned, columns=["voter", "item", "kind", "chance", "votes", "bloc"])
    return Weighing(weights, tuple(blocs), discounted, pd.DataFrame(limited), tuple(_notes(blocs, limited, trust)))


def _allowed(data: Comparisons, repeats: Repeats, believed: Floats) -> Floats:
    """For each record, the most votes that it may count as: MOST_SAY more than the item's fifth busiest account.

    New accounts cannot lower that, so they cannot gain on the honest ones by it.
    """
    place = min(CROWD, np.count_nonzero(np.bincount(data.rows.require("voter"))) // 2 + 1)
    busy = np.flatnonzero(np.isin(repeats.item, repeats.item[repeats.size > MOST_SAY]) & (believed[repeats.voter] == 1))
    busy = busy[np.lexsort((-repeats.size[busy], repeats.item[busy]))]
    item = repeats.item[busy]
    at_place = busy[np.arange(len(busy)) - np.searchsorted(item, item) == place - 1]
    return MOST_SAY + sum_by(repeats.item[at_place], repeats.size[at_place], data.n_items)[repeats.item]


def _say(data: Comparisons, repeats: Repeats, allowed: Floats) -> Floats:
    say, share = np.ones(len(data.rows)), allowed / repeats.size
    over = np.flatnonzero((share < 1)[repeats.record])
    np.minimum.at(say, repeats.row[over], share[repeats.record[over]])
    return say


def _search(log: Log, repeats: Repeats, believed: Floats) -> Iterator[_Found]:
    """Each bloc in turn. Its accounts are then less believed, so that they hide nobody and frame nobody."""
    n = log.data.n_items
    if not len(repeats.size) or np.count_nonzero(log.votes) < CROWD:
        return
    screen = Screen(log, repeats)

    def condemned(side: Mask, kind: int) -> Iterator[_Found]:
        if found := _try(log, side, kind, believed, screen.taste):
            believed[found.records.voter] *= 1 - found.chance
            yield found

    for side in agendas(log, _needed(n, 1)):
        yield from condemned(side, KINDS.index("against"))
    tried = np.zeros((n, len(KINDS)), bool)
    while (gains := np.where(tried, 0, screen.gains(believed))).max() > WORTH_A_TRIAL:
        item, kind = divmod(int(gains.argmax()), len(KINDS))
        tried[item, kind] = True
        yield from condemned(np.arange(n) == item, kind)


def _needed(n: int, size: int) -> float:
    """The evidence that condemns: FALSE_ALARMS is shared among the kinds, and the sides of this size."""
    sides = -np.log1p(n) - betaln(size + 1, n - size + 1)
    return float(np.log(len(KINDS) / FALSE_ALARMS) + sides + (size > 1) * np.log(n))


def _try(log: Log, side: Mask, kind: int, believed: Floats, taste: float) -> _Found | None:
    records = log.records_on(side)
    trial, needed = Trial(log, records, believed, taste), _needed(len(side), side.sum())
    evidence, chance = trial.verdict(kind)
    if evidence < needed or (evidence := evidence - trial.divisiveness()) < needed:
        return None
    still = believed[records.voter]
    members = (chance > 0.5) & (records.size > 1) & (still == 1)
    # One vote is no pattern: a wave of single votes is for the audit to report.
    if (still * chance) @ np.where(records.size > 1, records.size, -records.size) <= 0 or not members.any():
        return None
    # The crowd is whoever has voted most elsewhere, and it cannot be the bloc.
    standing = believed * (log.votes > 0) + believed * log.votes
    standing[records.voter] -= still * records.size
    if standing[records.voter[members]].sum() >= standing.sum() / 2 or still @ ~members < 3:
        return None
    return _Found(side, kind, evidence, records.take(members), chance[members])


def _bloc(log: Log, found: _Found) -> Bloc:
    data, records = log.data, found.records
    voters, votes = tuple(data.rows.voters[voter] for voter in records.voter), float(records.size.sum())
    if found.side.sum() == 1:
        return Bloc(data.items[found.side.argmax()], KINDS[found.kind], voters, votes, found.evidence)
    favourite = _favourite(log, records.voter, found.side)
    return Bloc(favourite, "rivals", voters, votes, found.evidence, tuple(data.names[found.side]))


def _favourite(log: Log, voters: Ints, rivals: Mask) -> str | None:
    """The item that wins most beyond expectation, by three standard errors, in these accounts' other votes."""
    data, graph = log.data, log.graph
    theirs, elsewhere = np.isin(log.voter, voters), ~rivals[graph.a] & ~rivals[graph.b]
    surplus, count = (
        data.rows.total(v * theirs, data.n_pairs) * elsewhere for v in (log.surprise, np.add(*log.outright))
    )
    z = graph.net(surplus) / np.sqrt(graph.total(count * log.chance * (1 - log.chance)) + 1e-9)
    return data.items[z.argmax()] if z.max() > 3 else None


def _notes(blocs: list[Bloc], limited: dict[str, Any], trust: list[str]) -> Iterator[Note]:
    for place, bloc in enumerate(blocs):
        yield Note(
            f"Discounted {counted(len(bloc.voters), 'account')} ({listed(bloc.voters)}), whose "
            f"{counted(bloc.votes, 'vote')} went {bloc.conduct} more steadily than tastes explain.",
            "discounted",
            bloc=place,
            item=bloc.item,
            voters=bloc.voters,
        )
    if voters := [*dict.fromkeys(limited["voter"])]:
        voter, item, votes, allowed = (column[0] for column in limited.values())
        yield Note(
            f"So that no one account's taste decides an item, the busiest have less say: {listed(voters)}. "
            f"At most, the {votes:,.0f} votes of {voter} on {item} count as {allowed:,.0f}.",
            "limited",
            voters=voters,
        )
    if trust:
        yield Note(f"Trusted in full, as you asked: {listed(trust, 10)}.", "trusted", voters=trust)
