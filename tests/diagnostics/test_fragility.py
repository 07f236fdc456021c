import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import robust_core as rc
from robust_core.diagnostics import fragility
from robust_core.estimators import METHODS


def leaders(table):
    return set(table.index[(table["rank"] == 1) & (table.group == 1)])


def round_robin(seed, n=4, games=3):
    rng = np.random.default_rng(seed)
    a, b = np.triu_indices(n, 1)
    wins = rng.binomial(games, 0.5 + 0.1 * (b - a))
    return rc.Comparisons.from_rows("ABCD"[:n], a, b, wins, games - wins)


def fewest_by_brute_force(data):
    """Try every set of votes, smallest first."""
    first, wins = leaders(rc.rank(data, "hmm").table), np.r_[data.wins_a, data.wins_b].astype(int)
    for size in range(1, wins.sum()):
        for chosen in set(combinations(np.repeat(np.arange(len(wins)), wins), size)):
            wins_a, wins_b = (wins - np.bincount(chosen, minlength=len(wins))).reshape(2, -1)
            kept = wins_a + wins_b > 0
            left = rc.Comparisons.from_rows(data.items, data.a[kept], data.b[kept], wins_a[kept], wins_b[kept])
            if set(data.names[rc.rank(left, "hmm").ranks == 1]) != first:
                return size
    return None


def test_small_cases_come_close_to_brute_force():
    found = [(fragility(rc.rank(data, "hmm")).size, data) for data in map(round_robin, range(14))]
    excess = [size - fewest_by_brute_force(data) for size, data in found if size]
    assert len(excess) >= 10
    assert set(excess) <= {0, 1}
    assert np.mean(excess) <= 0.2


@pytest.mark.parametrize("method", METHODS)
def test_removing_the_listed_votes_changes_first_place(method):
    data = rc.simulate(n=15, p=0.6, L=40, gamma=0.05, seed=3).data
    found = fragility(rc.rank(data, method))
    counts, removed = (frame.set_index(["item_a", "item_b"]) for frame in (data.to_frame(), found.removed))
    left = counts.sub(removed, fill_value=0)
    assert (left >= 0).all(axis=None)
    assert removed.sum(axis=None) == found.size
    assert leaders(rc.rank(left.reset_index(), method).table) == set(found.new_leaders) != set(found.leaders)


@pytest.mark.parametrize(
    ("text", "size", "new_leaders"),
    [
        ("A>B x3, B>A", 2, {"A", "B"}),
        ("A>B x700, B>A x300", 400, {"A", "B"}),
        ("A=B, B=C, A=C", 0, set()),
        ("A>B x3", None, set()),
        ("A>B x2, B>C x9, C>B x3", 2, {"B"}),
        ("A>B x2, B>A, B>C x5, C>B, X>Y x9, Y>X", 1, {"A", "B"}),
    ],
    ids=["two items", "many votes", "shared", "nothing left", "unbeaten", "groups"],
)
def test_known_answers(votes, text, size, new_leaders):
    found = fragility(rc.rank(votes(text), "hmm"))
    assert (found.size, set(found.new_leaders)) == (size, new_leaders)


def ballots(*orders):
    rows = [(ballot, place, item) for ballot, order in enumerate(orders) for place, item in enumerate(order, 1)]
    return pd.DataFrame(rows, columns=["ballot", "position", "item"])


@pytest.mark.parametrize(
    ("orders", "size"), [(["ABC"] * 7 + ["BAC"] * 4 + ["CAB", "CBA"], 3), (["BCD", "CBD", "DBC", "BDC", "ABCD"], 1)]
)
def test_ballots_are_removed_whole(orders, size):
    found = fragility(rc.rank(ballots(*orders), "hmm"))
    assert (found.unit, found.leaders, found.size) == ("ballot", ("A",), size)
    assert found.share == pytest.approx(size / len(orders))


def test_exact_probabilities_have_no_votes():
    assert fragility(rc.rank(rc.simulate(n=8, L=math.inf).data)).size is None


def test_thick_pairs_lose_votes_thinly_and_large_data_takes_few_refits(monkeypatch):
    result, refit, calls = rc.rank(rc.simulate(n=120, p=1, gamma=0).data), rc.Ranking.refit, []
    monkeypatch.setattr(rc.Ranking, "refit", lambda self, data: calls.append(data) or refit(self, data))
    found = fragility(result)
    assert len(calls) <= 3 and not found.refit.pruned.any()
    assert found.size <= 1.5 * fragility(rc.rank(result.data, "hmm")).size


def test_a_refit_that_is_refused_confirms_nothing(votes):
    def fussy(data):
        assert data.count.sum() == 4
        return [1, 0]

    assert fragility(rc.rank(votes("A>B x3, B>A"), fussy)).size is None


def test_refits_are_bounded(monkeypatch):
    result, refit, calls = rc.rank(rc.simulate(n=12, gamma=0).data), rc.Ranking.refit, []
    monkeypatch.setattr(rc.Ranking, "refit", lambda self, data: calls.append(data) or refit(self, data))
    assert fragility(result, max_refits=2).size > 0
    assert len(calls) <= 2
    with pytest.raises(rc.InputError):
        fragility(result, max_refits=0)
