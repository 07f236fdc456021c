import math
from dataclasses import replace

import numpy as np
import pytest

import robust_core as rc
from robust_core.diagnostics import detectability


def honest(L, seed=0):
    return rc.simulate(n=15, p=0.8, L=L, gamma=0, seed=seed).data


def with_share(data, pair, share):
    wins_a, wins_b = data.wins_a.copy(), data.wins_b.copy()
    wins_a[pair], wins_b[pair] = share * data.count[pair], (1 - share) * data.count[pair]
    return replace(data, wins_a=wins_a, wins_b=wins_b)


@pytest.mark.parametrize("method", ["majority", "consensus"])
def test_planted_lies_are_caught_just_where_it_says(method):
    data = honest(400)
    result = rc.rank(data, method)
    limits, expected = detectability(result).pairs, result.pairs.expected
    for pair in np.flatnonzero(expected.between(0.3, 0.7))[:8]:
        for sign in 1, -1:
            loud = with_share(data, pair, expected[pair] + sign * 1.4 * limits.largest_hidden[pair])
            quiet = with_share(data, pair, expected[pair] + sign * 0.7 * limits.smallest_lie[pair])
            assert rc.rank(loud, method).pruned[pair]
            assert not rc.rank(quiet, method).pruned[pair]


@pytest.mark.parametrize(
    ("L", "method", "verdict"),
    [
        (1, "consensus", "too thin"),
        (7, "consensus", "too thin"),
        (1565, "consensus", "nothing found"),
        (math.inf, "consensus", "nothing found"),
        (1565, "hmm", "unchecked"),
    ],
)
def test_thin_or_unchecked_data_is_never_called_clean(L, method, verdict):
    assert detectability(rc.rank(honest(L), method)).verdict == verdict


def test_an_attack_is_suspect():
    assert detectability(rc.rank(rc.simulate().data)).verdict == "suspect"


def test_misfit_hides_more():
    data = honest(10_000)
    share = 1 / (1 + data.wins_b / data.wins_a * np.random.default_rng(0).lognormal(0, 0.2, data.n_pairs))
    rough = with_share(data, slice(None), share)
    assert detectability(rc.rank(rough)).typical_lie > 5 * detectability(rc.rank(data)).typical_lie


def test_no_count_can_check_a_pair_on_no_cycle():
    a, b = [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5]
    data = rc.Comparisons.from_rows("ABCDEF", a, b, [5000] * 7, [5000] * 7)
    found = detectability(rc.rank(data))
    assert np.flatnonzero(np.isinf(found.pairs.smallest_lie)).tolist() == [3]
    assert found.checkable == pytest.approx(6 / 7)


def test_among_four_items_a_promised_catch_is_made():
    rng, (a, b), promised = np.random.default_rng(0), np.triu_indices(4, 1), 0
    for L in [300, 30_000] * 15:
        weights = rng.uniform(1, 3, 4)
        wins = rng.binomial(L, weights[a] / (weights[a] + weights[b]))
        data = rc.Comparisons.from_rows("ABCD", a, b, wins, L - wins)
        if detectability(rc.rank(data)).coverage == 1:
            promised += 1
            assert rc.rank(with_share(data, 0, wins[0] / L + math.copysign(0.3, L / 2 - wins[0]))).pruned[0]
    assert promised >= 10


def test_few_pairs_of_many_votes_are_not_thin_and_a_lie_among_them_shows():
    # Stigler's (1994) citations among four statistics journals.
    wins = np.array([730, 498, 221, 68, 17, 142]), np.array([33, 320, 284, 813, 276, 325])
    data = rc.Comparisons.from_rows("ABCD", *np.triu_indices(4, 1), *wins)
    found = detectability(rc.rank(data))
    assert (found.verdict, found.thin) == ("nothing found", False)
    assert "so few pairs" in found.summary
    for pair, share in enumerate(data.observed):
        lied = detectability(rc.rank(with_share(data, pair, share + math.copysign(0.25, 0.5 - share))))
        assert lied.verdict == "suspect" or "contradict each other" in lied.summary


def test_pairs_overruled_by_hand_are_no_finding():
    data = honest(1565)
    pair = data.items[data.a[0]], data.items[data.b[0]]
    assert detectability(rc.rank(data, drop=[pair])).verdict == "nothing found"
    assert detectability(rc.rank(with_share(data, 0, 0), keep=[pair])).summary.startswith("1 pair of")


def test_a_lie_in_a_triangle_is_reported_as_a_contradiction():
    audit = rc.audit(rc.Comparisons.from_rows("ABC", [0, 1, 2], [1, 2, 0], [900] * 3, [100] * 3))
    assert "contradict each other" in audit.detectability.summary and audit.detectability.summary in audit.findings
    assert audit.detectability.checkable == 0
