"""Made-up files of votes, for trying the audit without data of one's own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

TEAS = np.array(
    [
        *("Darjeeling", "Sencha", "Assam", "Oolong", "Earl Grey", "Jasmine", "Matcha", "Ceylon"),
        *("Chai", "Rooibos", "Pu-erh", "Mint", "Lapsang", "Chamomile"),
    ]
)
TASTERS = 40


class SampleFile(NamedTuple):
    title: str
    description: str
    make: Callable[[], pd.DataFrame]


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


SAMPLES = {
    "rigged": SampleFile(
        "A rigged tea tasting",
        "Made up. One taster stuffs 600 votes for Rooibos, and another always picks the left cup.",
        rigged_tasting,
    ),
    "honest": SampleFile("An honest tea tasting", "Made up. 6,000 honest votes by 40 tasters.", tasting),
    "thin": SampleFile("A small tea tasting", "Made up. 150 honest votes: too few to check.", lambda: tasting(150)),
}
