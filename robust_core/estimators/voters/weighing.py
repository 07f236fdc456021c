"""From a log of votes to a weight for each, and the reasons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robust_core._common.errors import one_or_many
from robust_core._common.wording import Note, counted, listed
from robust_core.comparisons import Comparisons, Floats
from robust_core.estimators.voters.blocs import Bloc, find_blocs
from robust_core.estimators.voters.records import Log
from robust_core.estimators.voters.say import Repeats

NO_SAY = 1e-9  # above 0, so that no pair vanishes


@dataclass(frozen=True, eq=False)
class Weighing:
    weights: Floats  # for each of the data's rows, in (0, 1]
    blocs: tuple[Bloc, ...]
    discounted: pd.DataFrame  # a condemned account a row: voter, item, kind, chance, votes, and its bloc, from 1
    limited: pd.DataFrame  # an account whose say on an item is limited: voter, item, votes, counted_as
    notes: tuple[Note, ...]


def weigh_voters(data: Comparisons, trust: Sequence[str] = ()) -> Weighing | None:
    """Limit each account's say on an item, and discount those that the evidence condemns.

    There is nothing to weigh without voters, in exact probabilities, or in an election's ballots.

    Args:
        trust: Accounts whose votes count in full, whatever the evidence.
    """
    rows, trust = data.rows, [*map(str, one_or_many(trust))]
    trusted = np.zeros(len(rows.voters), bool)
    if trust:
        trusted[rows.require("voter")[rows.cast_by(trust)]] = True
    if not data.has_accounts:
        return None

    trusted[rows.require("voter")[rows.anonymous]] = True
    repeats, believed = Repeats.of(data), np.ones(len(trusted))
    log = Log(data, repeats, repeats.say(data, repeats.allowed(data, believed > 0)))
    blocs: list[Bloc] = []
    condemned = []
    for found in find_blocs(log):
        order = np.argsort(-found.chance.round(6), kind="stable")
        found = found.take(order[~trusted[found.records.voter[order]]])
        if len(voter := found.records.voter):
            believed[voter], bloc = 0, found.named(log)
            each = zip(bloc.voters, found.chance, log.votes[voter], strict=True)
            condemned += [(name, bloc.item, bloc.kind, chance, votes, len(blocs) + 1) for name, chance, votes in each]
            blocs.append(bloc)
    discounted = pd.DataFrame(condemned, columns=["voter", "item", "kind", "chance", "votes", "bloc"])

    allowed = np.where(trusted[repeats.voter], np.inf, repeats.allowed(data, believed > 0))
    over = np.flatnonzero((repeats.size > allowed) & (believed[repeats.voter] > 0))
    over = over[np.argsort(allowed[over] - repeats.size[over], kind="stable")]
    limited = pd.DataFrame(
        {
            "voter": [rows.voters[voter] for voter in repeats.voter[over]],
            "item": [data.items[item] for item in repeats.item[over]],
            "votes": repeats.size[over],
            "counted_as": allowed[over],
        }
    )
    weights = np.maximum(repeats.say(data, allowed) * believed[log.voter], NO_SAY)
    return Weighing(weights, tuple(blocs), discounted, limited, tuple(_notes(blocs, limited, trust)))


def _notes(blocs: list[Bloc], limited: pd.DataFrame, trust: list[str]) -> Iterator[Note]:
    for place, bloc in enumerate(blocs, 1):
        yield Note(
            f"Discounted {counted(len(bloc.voters), 'account')} ({listed(bloc.voters)}) that voted {bloc.conduct} "
            f"more steadily than tastes explain, in {counted(bloc.votes, 'vote')}.",
            "discounted",
            bloc=place,
            item=bloc.item,
            voters=bloc.voters,
        )
    if len(limited):
        (voter, item, votes, allowed), voters = limited.iloc[0], [*dict.fromkeys(limited.voter)]
        quoted = listed([f"“{each}”" for each in voters])
        yield Note(
            f"So that no one account's taste decides an item, the busiest have less say: {quoted}. "
            f"The largest cut is that {votes:,.0f} votes by “{voter}” on {item} count as {allowed:,.0f} at most.",
            "limited",
            voters=voters,
        )
    if trust:
        yield Note(f"Trusted in full, as you asked: {listed(trust, 10)}.", "trusted", voters=trust)
