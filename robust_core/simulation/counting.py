"""Random counts that stay the same from one NumPy to the next, since a link names a seed.

NumPy 2.5 changed `Generator.binomial`, and with it about one draw in forty. `RandomState` keeps the earlier sampler for
good. On the generator's own bits it gives the same counts, except that it spends bits on a count that must be 0.
"""

import numpy as np
from numpy.typing import ArrayLike

from robust_core.comparisons import Floats, Ints

MAX_TRIALS = 2**31 - 1  # of `RandomState` on Windows. The change fades with the trials, and is long gone by then


def binomial(rng: np.random.Generator, trials: ArrayLike, chance: ArrayLike) -> Ints:
    trials, chance = np.broadcast_arrays(trials, chance)
    sampler = np.random.RandomState(rng.bit_generator) if trials.max(initial=0) <= MAX_TRIALS else rng
    counts, uncertain = np.zeros(trials.shape, np.intp), (trials != 0) & (chance != 0)
    counts[uncertain] = sampler.binomial(trials[uncertain], chance[uncertain])
    return counts


def multinomial(rng: np.random.Generator, trials: int, shares: Floats) -> Ints:
    if not trials:
        return np.zeros(len(shares), np.intp)
    return np.random.RandomState(rng.bit_generator).multinomial(trials, shares).astype(np.intp)
