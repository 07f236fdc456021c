"""The units in which scores are shown."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robust_core._common.errors import choose


class Scale(NamedTuple):
    label: str
    meaning: str
    # From scores, and the log of the factor that turns exp(score) into a weight.
    convert: Callable[[Any, Any], Any]
    decimals: int


SCALES = {
    "score": Scale("Log score", "natural-log strength, with a mean of 0", lambda score, to_weight: score, 2),
    "weight": Scale(
        "Weight", "strength, summing to 1", lambda score, to_weight: np.exp(np.minimum(score + to_weight, 0)), 4
    ),
    "elo": Scale(
        "Elo points",
        "400 points are odds of 10 to 1, and the mean is 1000",
        lambda score, to_weight: 1000 + 400 / math.log(10) * score,
        0,
    ),
}


def on_scale(table: pd.DataFrame, scale: str) -> pd.DataFrame:
    """A ranking's score, low and high in other units."""
    convert, groups = choose("scale", scale, SCALES).convert, table.groupby("group")
    to_weight = np.log(groups.weight.transform("max")) - groups.score.transform("max")
    return table[["score", "low", "high"]].apply(lambda scores: convert(scores, to_weight))
