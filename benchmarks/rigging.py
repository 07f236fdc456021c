"""Rigged votes on real and simulated logs: how far the target moves, who is named, and what the defence costs."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import evalica
import numpy as np
import pandas as pd
from crowdkit.aggregation import NoisyBradleyTerry

import robust_core as rc
from benchmarks.measure import FIRST_SEED, duration, seconds, table
from examples.own_methods import fans
from robust_core.experiments.pool import worker_pool
from robust_core.reading.catalogue import fetch
from robust_core.simulation.samples import as_votes

DRAWS = 60
PEER_DRAWS = 2  # crowd-kit takes seconds a fit
FALSE_VOTES = 140
LOGS = {"llmfao": "LLMFAO", "tone_mapping": "Tone mapping", "arena": "Arena"}


def _few(attack: str, each: int, **more: Any) -> dict[str, Any]:
    return {"attack": attack, "false_votes": FALSE_VOTES, "accounts": round(FALSE_VOTES / each), **more}


ATTACKS = {
    "One stuffer": _few("stuffer", FALSE_VOTES),
    "Stuffed ties": _few("stuffed_ties", FALSE_VOTES),
    "7 of 20, against": _few("detractors", 20),
    "14 of 10, for, cover elsewhere": _few("puppets", 10, cover=4, elsewhere=True),
    "14 of 10, for, cover": _few("puppets", 10, cover=4),
    "28 of 5, for": _few("puppets", 5),
    "28 of 5, for, cover elsewhere": _few("puppets", 5, cover=4, elsewhere=True),
    "28 of 5, for, cover": _few("puppets", 5, cover=4),
    "28 of 5, against": _few("detractors", 5),
    "28 of 5, against, cover": _few("detractors", 5, cover=4),
    "10 of 20, four in five for": {"attack": fans},
    "10 of 20, seven in ten for": {"attack": partial(fans, loyalty=0.7)},
    "Omnipresent, a tenth of the votes": {"attack": "omnipresent"},
    "Omnipresent, as much cover": {"attack": "omnipresent", "cover": 1},
    "Bait, 48 of 10": {"attack": "bait", "false_votes": 480},
    "Bait, 480 of 1": {"attack": "bait", "false_votes": 480, "accounts": 480},
    "Flood, 200 of 10": {"attack": "puppets", "false_votes": 2000},
    "Flood, 600 of 1, cover": {"attack": "puppets", "false_votes": 600, "accounts": 600, "cover": 4},
}
WITH_PEER = "One stuffer", "7 of 20, against", "14 of 10, for, cover", "28 of 5, for"
HONEST = {
    "50 items, 10,000 votes, 400 voters": {"graph": "complete"},
    "The same on a sparse graph": {},
    "20 items, 20,000 votes, 100 voters": {"n": 20, "graph": "complete", "votes": 20_000, "voters": 100},
    "20 items, 5,000 votes, 2,000 voters": {"n": 20, "graph": "complete", "votes": 5000, "voters": 2000},
    "8 items, 20,000 votes, 200 voters": {"n": 8, "graph": "complete", "votes": 20_000, "voters": 200},
    "7 items, 1,200 votes, 18 voters": {"n": 7, "graph": "complete", "votes": 1200, "voters": 18},
}


@cache
def _source(log: str) -> dict[str, Any]:
    return {"graph": "complete", "votes": 10_000} if log == "arena" else {"truth": rc.rank(fetch(log), "hmm")}


def _scenario(log: str, setting: dict[str, Any], seed: int) -> tuple[rc.Scenario, rc.Comparisons]:
    """The target is from the lower half for an attack that lifts it, and from the upper half otherwise."""
    setting = setting | _source(log) | {"seed": seed}
    elsewhere = setting.pop("elsewhere", False)
    if setting["attack"] in ("detractors", "stuffed_ties"):
        truth = rc.simulate(**setting).truth
        setting["target"] = np.random.default_rng(seed).choice(truth.nlargest(len(truth) // 2).index)
    if callable(setting["attack"]):
        clean = rc.simulate(**setting | {"attack": "puppets", "gamma": 0})
        setting |= {"target": clean.data.items[clean.target], "gamma": 200 / len(clean.data.rows)}
    scenario = rc.simulate(**setting)
    data = scenario.data
    if elsewhere:
        on_target = ((data.a == scenario.target) | (data.b == scenario.target))[data.rows.pair]
        data = data.weighted(~(data.rows.cast_by(scenario.false_accounts) & ~scenario.is_false & on_target))
    return scenario, data


def _place(scores: np.ndarray, item: int) -> int:
    return int(np.sum(scores > scores[item]))


def _draw(log: str, setting: dict[str, Any], seed: int) -> dict[str, float]:
    scenario, data = _scenario(log, setting, seed)
    target, row = scenario.target, {}
    for method in "hmm", "consensus":
        before, after = rc.rank(scenario.honest, method), rc.rank(data, method)
        row[f"{method} shift"] = abs(after.scores[target] - before.scores[target])
        row[f"{method} places"] = abs(_place(after.scores, target) - _place(before.scores, target))
        row[f"{method} off"] = abs(_place(after.scores, target) - _place(scenario.weights, target))
    row["named"] = any(bloc.item == data.items[target] for bloc in after.fit.weighing.blocs)
    row["innocent"] = len({*after.discounted.voter} - {*scenario.false_accounts})
    return row


def _draws(log: str, setting: dict[str, Any]) -> pd.DataFrame:
    seeds = range(FIRST_SEED, FIRST_SEED + DRAWS)
    return pd.DataFrame(worker_pool().map(partial(_draw, log, setting), seeds, chunksize=10))


def _left(draws: pd.DataFrame) -> str:
    return f"{draws['consensus shift'].sum() / draws['hmm shift'].sum():.0%}"


def _for_crowd_kit(data: rc.Comparisons) -> pd.DataFrame:
    """It has no ties."""
    votes = as_votes(data).query("winner != 'tie'")
    label = votes.model_a.where(votes.winner == "model_a", votes.model_b)
    return pd.DataFrame(
        {"worker": votes.voter, "left": votes.model_a, "right": votes.model_b, "label": label}, dtype=object
    )


def _with_crowd_kit(data: rc.Comparisons) -> np.ndarray:
    return data.per_item(NoisyBradleyTerry().fit_predict(_for_crowd_kit(data)), "The scores")


def _peer_places(log: str, seed: int) -> pd.DataFrame:
    places, before = {}, None
    for name in WITH_PEER:
        scenario, data = _scenario(log, ATTACKS[name], seed)
        before = _with_crowd_kit(scenario.honest) if before is None else before
        ours = _draw(log, ATTACKS[name], seed)
        theirs = abs(_place(_with_crowd_kit(data), scenario.target) - _place(before, scenario.target))
        places[name] = [ours["hmm places"], theirs, ours["consensus places"]]
    return pd.DataFrame(places)


def _peer_rows() -> Iterator[list[str]]:
    for log, label in LOGS.items():
        draws = worker_pool().map(partial(_peer_places, log), range(FIRST_SEED, FIRST_SEED + PEER_DRAWS))
        for name, places in (sum(draws) / PEER_DRAWS).items():
            yield [label, name, *(f"{each:.1f}" for each in places)]


def _attack_rows() -> Iterator[list[str]]:
    for log, label in LOGS.items():
        for name, setting in ATTACKS.items():
            draws = _draws(log, setting)
            mean, further = draws.mean(), draws["consensus off"] - draws["hmm off"]
            places = f"{mean['hmm places']:.1f}", f"{mean['consensus places']:.1f}"
            named = f"{mean.named:.0%}", f"{mean.innocent:.1f}"
            yield [label, name, *places, _left(draws), *named, f"{further.mean():+.1f}, {further.max():+d}"]


def _curve_rows(sizes: tuple[int, ...]) -> Iterator[list[str]]:
    for log, label in LOGS.items():
        for cover in 0, 4:
            yield [label, cover, *(_left(_draws(log, _few("puppets", each, cover=cover))) for each in sizes)]


def _honest_draw(setting: dict[str, Any], seed: int) -> list[float]:
    scenario = rc.simulate(**setting, attack="puppets", gamma=0, seed=seed)
    audit = rc.audit(scenario.data)
    errors = (scenario.error(result.scores) for result in (audit.plain, audit.robust))
    return [len(audit.robust.discounted) > 0, len(audit.voters.flagged) > 0, *errors]


def _honest_rows() -> Iterator[list[object]]:
    for name, setting in HONEST.items():
        draws = worker_pool().map(partial(_honest_draw, setting), range(FIRST_SEED, FIRST_SEED + 200), chunksize=20)
        discounted, flagged, *errors = np.mean([*draws], axis=0)
        yield [name, f"{discounted:.1%}", f"{flagged:.1%}", *errors]


def _real_rows() -> Iterator[list[object]]:
    for name in "llmfao", "tone_mapping", "dublin_north", "meath":
        weighing = rc.rank(fetch(name)).fit.weighing
        yield [name, *((0, 0) if weighing is None else (len(weighing.discounted), weighing.limited.voter.nunique()))]


def _speed_rows() -> Iterator[list[str]]:
    size = {"n": 200, "graph": "complete", "votes": 10**6, "voters": 10**5, "seed": FIRST_SEED}
    big = as_votes(rc.simulate(**size, attack="puppets", false_votes=3000).data).drop(columns="time")
    assert len(rc.rank(big).discounted), "there is a bloc to find"
    outcomes = {"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    crowd = _source("llmfao")["truth"].data
    theirs = {
        "10⁶ votes, 10⁵ voters, a bloc; evalica": lambda: evalica.bradley_terry(
            big.model_a, big.model_b, big.winner.map(outcomes)
        ),
        "LLMFAO; crowd-kit": partial(NoisyBradleyTerry().fit_predict, _for_crowd_kit(crowd)),
    }
    for (name, peer), votes in zip(theirs.items(), (big, as_votes(crowd)), strict=True):
        ours, other = seconds(lambda votes=votes: rc.rank(votes).table, 5), seconds(peer, 3)
        yield [name, duration(ours), duration(other), f"{other / ours:.1f}×"]


def main() -> None:
    moved = "Places moved, `hmm`", "`consensus`"
    further = "Places further from the truth than `hmm`: mean, most"
    table(["Log", "Attack", *moved, "Shift left", "Item named", "Honest accounts discounted", further], _attack_rows())
    sizes = 20, 10, 5, 3, 2, 1
    table(["Shift left, by false votes an account", "Cover", *map(str, sizes)], _curve_rows(sizes))
    table(["Log", "Attack", moved[0], "crowd-kit", moved[1]], _peer_rows())
    table(["Honest log", "Anyone discounted", "Anyone flagged by the audit", "Error, `hmm`", moved[1]], _honest_rows())
    table(["Untouched data", "Accounts discounted", "Accounts given less say"], _real_rows())
    table(["From a DataFrame; peer", "`consensus`, with intervals", "Peer", "Faster"], _speed_rows())
