"""Array types, and arithmetic on indices of items."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


def sum_by(index: Ints, values: Floats | Mask, size: int = 0) -> Floats:
    return np.bincount(index, values, size).astype(float, copy=False)


def number_distinct(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The sorted distinct keys, all below `bound`, and each key's place among them."""
    if bound > 8 * len(keys):
        return np.unique(keys, return_inverse=True)
    seen = np.zeros(bound, bool)  # no sort needed where a table of all keys is no larger than the input
    seen[keys] = True
    return np.flatnonzero(seen), (np.cumsum(seen) - 1)[keys]


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Ranges of indices laid end to end: for each index, which range it is in, and the index itself."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]


def pair_keys(n: int, first: Ints, second: Ints) -> Ints:
    """A number for each pair of `n` items, whichever way round. `divmod(key, n)` gives it back, the lower first."""
    return np.minimum(first, second) * n + np.maximum(first, second)


def win_chances(weights: Floats, first: Ints, second: Ints) -> Floats:
    return weights[first] / (weights[first] + weights[second])
