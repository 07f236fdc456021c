"""The fits in the vignette of R's BradleyTerry2, with no data file.

The likelihood depends only on the schedule, each item's wins and the home sides' wins. So any results that have those
totals give the same fit, and least squares makes some up.
"""

import itertools

import numpy as np
import pytest
from scipy.optimize import lsq_linear

import robust_core as rc

WINS_1987 = {"Mil": 50, "Det": 47, "Tor": 44, "NY": 43, "Bos": 40, "Cle": 31, "Bal": 18}
HOSTED_SEVEN = {  # of the 13 games with each of these
    "Mil": "Det NY Bos",
    "Det": "NY Cle Bal",
    "Tor": "Mil Det Bos",
    "NY": "Tor Bos Bal",
    "Bos": "Det Cle",
    "Cle": "Mil Tor NY",
    "Bal": "Mil Tor Bos Cle",
}


def with_totals(wins, games, home_wins=None):
    names, counts = [*wins], np.array([*games.values()])
    first, second = np.array([[names.index(name) for name in pair] for pair in games]).T
    as_first, as_second = np.eye(len(names))[:, first], np.eye(len(names))[:, second]
    sums, totals = as_first - as_second, [*wins.values()] - as_second @ counts
    if home_wins:
        sums, totals = np.vstack([sums, np.ones(len(counts))]), np.append(totals, home_wins)
    rows, wanted = np.vstack([1e5 * sums, np.eye(len(counts))]), np.append(1e5 * totals, counts / 2)
    won = lsq_linear(rows, wanted, (1, counts - 1), "bvls").x
    return rc.Comparisons.from_rows(names, first, second, won, counts - won, sided=True)


@pytest.fixture
def baseball():
    games = {(home, away): 6 + (away in HOSTED_SEVEN[home]) for home, away in itertools.permutations(WINS_1987, 2)}
    return with_totals(WINS_1987, games, home_wins=154)


def test_baseball_strengths_and_their_errors(baseball):
    result = rc.rank(baseball, "hmm")
    gaps, lows, _, _ = np.transpose([result.compare(team, "Bal") for team in baseball.items[:6]])
    assert gaps == pytest.approx([1.5814, 1.4364, 1.2945, 1.2476, 1.1077, 0.6839], abs=1e-4)
    assert (gaps - lows) / 1.959964 == pytest.approx([0.3433, 0.3396, 0.3367, 0.3359, 0.3339, 0.3319], abs=1e-4)


def test_baseball_with_home_advantage(baseball):
    result = rc.rank(baseball, "hmm", adjust="side")
    estimate, _, high = result.effects.loc["side"]
    assert (estimate, (high - estimate) / 1.959964) == pytest.approx((0.3023, 0.1309), abs=1e-4)
    gaps = [result.compare(team, "Bal").gap for team in baseball.items[:6]]
    assert gaps == pytest.approx([1.6196, 1.4754, 1.3271, 1.2813, 1.1438, 0.7047], abs=2e-4)


def test_citations_among_statistics_journals():
    cited = {"Biometrika": 1449, "Comm Statist": 118, "JASA": 1275, "JRSS-B": 885}
    between = dict(zip(itertools.combinations(cited, 2), [763, 818, 505, 881, 293, 467], strict=True))
    scores = rc.rank(with_totals(cited, between), "hmm").scores
    assert scores[1:] - scores[0] == pytest.approx([-2.9491, -0.4796, 0.2690], abs=5e-5)
