"""Intervals on long chains, where the answers are known and rounding is at its worst."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import robust_core as rc

GAMES = 10


def hilly_chain(n, voters=0):
    """Each item meets the next. Scores rise and fall twice, over a range of 28."""
    rng, first = np.random.default_rng(1), np.repeat(np.arange(n - 1), GAMES)
    scores = 14 * np.sin(12 * np.arange(n) / n)
    wins = np.rint(GAMES * expit(-np.diff(scores)) + rng.uniform(-0.5, 0.5, n - 1))
    lost = np.tile(np.arange(GAMES), n - 1) >= wins[first]
    log = pd.DataFrame({"winner": first + lost, "loser": first + ~lost}).astype(str)
    return log.assign(voter=rng.integers(voters, size=len(log)).astype(str)) if voters else log, wins


@pytest.mark.parametrize("method", ["asr", "hmm"])
@pytest.mark.parametrize("n", [300, 700, 1200])
def test_the_variance_of_a_gap_along_a_chain_is_the_sum_of_its_links(method, n):
    log, wins = hilly_chain(n)
    ends = rc.rank(log, method).compare("0", str(n - 1))
    assert ends.high - ends.low == pytest.approx(2 * 1.96 * np.sqrt(np.sum(1 / wins + 1 / (GAMES - wins))), rel=0.03)


@pytest.mark.parametrize("voters", [0, 50])
def test_two_items_intervals_together_are_as_wide_as_that_of_their_gap(voters):
    result = rc.rank(hilly_chain(700, voters)[0], "asr")
    width = result.table.high - result.table.low
    for item in range(0, 650, 13):
        here, there = str(item), str(item + 50)
        gap = result.compare(here, there)
        assert abs(width[here] - width[there]) <= 1.03 * (gap.high - gap.low) <= 1.06 * (width[here] + width[there])
