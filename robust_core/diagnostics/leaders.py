"""What several diagnostics read off a ranking."""

import numpy as np

from robust_core.comparisons import Mask
from robust_core.ranking import Ranking


def first_place(result: Ranking, among: Mask | None = None) -> Mask:
    """The items that head the largest group, or the group that holds most of `among`."""
    return main_group(result, among) & (result.ranks == 1)


def main_group(result: Ranking, among: Mask | None = None) -> Mask:
    return result.groups == np.bincount(result.groups if among is None else result.groups[among]).argmax()
