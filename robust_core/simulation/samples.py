"""Made-up files of votes, for trying the audit without data of one's own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from robust_core.comparisons import Comparisons
from robust_core.simulation.simulator import simulate

TEAS = np.array(
    [
        *("Darjeeling", "Sencha", "Assam", "Oolong", "Earl Grey", "Jasmine", "Matcha", "Ceylon"),
        *("Chai", "Rooibos", "Pu-erh", "Mint", "Lapsang", "Chamomile"),
    ]
)
TASTERS = 40
BOTS = np.array(
    [
        *("Albatross", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar", "Gannet", "Heron", "Ibis", "Jackdaw"),
        *("Kestrel", "Lapwing", "Merlin", "Nightjar", "Osprey", "Petrel", "Quail", "Redshank", "Siskin", "Teal"),
    ]
)
TOPICS = np.array(["chat", "code", "maths", "writing"])


class SampleFile(NamedTuple):
    title: str
    description: str
    make: Callable[[], pd.DataFrame]
    rigged: bool = False


def tasting(votes: int = 6000) -> pd.DataFrame:
    rng = np.random.default_rng(2020)
    scores = np.linspace(1, -1, len(TEAS))
    left = rng.integers(len(TEAS), size=votes)
    right = (left + rng.integers(1, len(TEAS), size=votes)) % len(TEAS)
    winner = np.where(rng.random(votes) < expit(scores[left] - scores[right]), "left", "right")
    voter = [f"taster {number}" for number in rng.integers(1, TASTERS + 1, size=votes)]
    return pd.DataFrame({"voter": voter, "left": TEAS[left], "right": TEAS[right], "winner": winner})


def rigged_tasting() -> pd.DataFrame:
    votes = tasting()
    votes.loc[votes.voter == "taster 7", "winner"] = "left"
    stuffed = {
        "voter": f"taster {TASTERS + 1}",
        "left": "Rooibos",
        "right": TEAS[[0, 1, 3]].repeat(200),
        "winner": "left",
    }
    return pd.concat([votes, pd.DataFrame(stuffed)], ignore_index=True)


def rigged_arena() -> pd.DataFrame:
    """Two attacks on one honest log, and an item whose results in one topic are unlike its others."""
    log: dict[str, Any] = {"n": len(BOTS), "graph": "complete", "votes": 16_000, "voters": 900, "seed": 7}
    puppets = simulate(**log, attack="puppets", target=np.argsort(simulate(**log).weights)[9] + 1, false_votes=420)
    burst = simulate(**log, attack="burst", target=np.argsort(puppets.weights)[4] + 1, false_votes=160)
    names, rng = np.empty_like(BOTS), np.random.default_rng(2025)
    names[np.argsort(-puppets.weights)] = rng.permutation(BOTS)
    first, second = (as_votes(replace(each.data, items=tuple(names.tolist()))) for each in (puppets, burst))
    votes = pd.concat([first, second.assign(voter="late " + second.voter).iloc[log["votes"] :]], ignore_index=True)

    account, distinct = pd.factorize(votes.voter)
    votes["voter"] = [f"user {number}" for number in 1000 + rng.permutation(len(distinct))[account]]
    votes["category"] = rng.choice(TOPICS, len(votes))
    coder = names[np.argsort(puppets.weights)[6]]
    shines = (votes.category == "code") & (rng.random(len(votes)) < 0.35)
    for side in "model_a", "model_b":
        votes.loc[shines & (votes[side] == coder), "winner"] = side
    return votes.sort_values("time", kind="stable", ignore_index=True)


def as_votes(data: Comparisons) -> pd.DataFrame:
    """A log of single votes by named voters, in the columns that arenas publish."""
    rows = data.rows
    turn = np.zeros(len(rows), bool) if rows.side is None else rows.side < 0
    a, b = data.names[data.a[rows.pair]], data.names[data.b[rows.pair]]
    winner = np.array(["model_b", "tie", "model_a"])[(2 * np.where(turn, rows.wins_b, rows.wins_a)).astype(int)]
    columns = {"model_a": np.where(turn, b, a), "model_b": np.where(turn, a, b), "winner": winner}
    time = {} if rows.time is None else {"time": rows.time}
    return pd.DataFrame({**time, "voter": np.array(rows.voters)[rows.require("voter")], **columns})


SAMPLES = {
    "rigged": SampleFile(
        "A rigged tea tasting",
        "Made up. One taster stuffs 600 votes for Rooibos, and another always picks the left cup.",
        rigged_tasting,
        rigged=True,
    ),
    "arena": SampleFile(
        "A rigged chatbot arena",
        "Made up. Sixty days of votes in four topics. 42 puppet accounts push one model, and a one-day burst another.",
        rigged_arena,
        rigged=True,
    ),
    "honest": SampleFile("An honest tea tasting", "Made up. 6,000 honest votes by 40 tasters.", tasting),
    "thin": SampleFile("A small tea tasting", "Made up. 150 honest votes: too few to check.", lambda: tasting(150)),
}
