"""True BTL weights, up to scale."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from robust_core.comparisons import Floats


class WeightFamily(NamedTuple):
    label: str
    draw: Callable[[np.random.Generator, int, float], Floats]  # (rng, n, skew)


def _skewed(rng: np.random.Generator, n: int, skew: float) -> Floats:
    position = rng.random(n)
    return skew ** ((position - position.min()) / np.ptp(position))


WEIGHTS = {
    "uniform": WeightFamily("Uniform", lambda rng, n, skew: 1 - rng.random(n)),
    "lognormal": WeightFamily("Log-normal", lambda rng, n, skew: rng.lognormal(size=n)),
    "skewed": WeightFamily("Chosen skew", _skewed),
}
