import math
from time import monotonic

import numpy as np
import pytest

from robust_core import Comparisons, InputError, simulate
from robust_core.diagnostics import corruption_threshold, identifiability, verify_weights
from robust_core.diagnostics.cuts import signed_cut


def exact_data(n, a, b, p):
    p = np.broadcast_to(p, len(a))
    return Comparisons.from_rows([str(i + 1) for i in range(n)], a, b, p, 1 - p, exact=True)


def random_instance(seed):
    """A small graph. Every other one keeps an honest majority at each item, which makes it hard."""
    rng = np.random.default_rng(seed)
    n = rng.integers(4, 12)
    a, b = np.triu_indices(n, 1)
    kept = rng.random(len(a)) < rng.uniform(0.4, 1)
    kept[0] = True
    a, b = a[kept], b[kept]
    corrupted = rng.random(len(a)) < rng.uniform(0, 0.3)
    if seed % 2:
        corrupted[:] = False
        allowance = (np.bincount(np.r_[a, b], minlength=n) - 1) // 2
        for pair in rng.permutation(len(a))[: len(a) // 3]:
            if allowance[a[pair]] > 0 and allowance[b[pair]] > 0:
                corrupted[pair] = True
                allowance[[a[pair], b[pair]]] -= 1
    return exact_data(n, a, b, 0.5), corrupted


def holds_by_brute_force(data, corrupted):
    sides = np.arange(1, 2 ** (data.n_items - 1))[:, None] >> np.arange(data.n_items) & 1
    crossing = sides[:, data.a] != sides[:, data.b]
    return bool((crossing[:, ~corrupted].sum(axis=1) > crossing[:, corrupted].sum(axis=1)).all())


def pairs_explained(data, weights):
    weights = np.asarray(weights)
    return np.isclose(weights[data.a] / (weights[data.a] + weights[data.b]), data.observed, rtol=1e-6).sum()


@pytest.mark.parametrize(("spectral_limit", "instances"), [(800, 300), (0, 60)], ids=["all", "program only"])
def test_the_verdict_matches_brute_force(monkeypatch, spectral_limit, instances):
    monkeypatch.setattr(signed_cut, "MAX_SPECTRAL_ITEMS", spectral_limit)
    settled = set()
    for seed in range(instances):
        data, corrupted = random_instance(seed)
        result = identifiability(data, corrupted, seconds=60)
        assert result.verdict == ("holds" if holds_by_brute_force(data, corrupted) else "fails")
        settled.add((result.verdict, result.how))
        if result.verdict == "fails":
            inside = data.names.isin(result.cut)
            crossing = inside[data.a] != inside[data.b]
            assert 0 < len(result.cut) <= data.n_items / 2
            assert (crossing & ~corrupted).sum() == result.honest <= result.corrupted
            assert (crossing & corrupted).sum() == result.corrupted
    means = ("a spectral certificate", "local search") if spectral_limit else ("the integer program",) * 2
    assert {("holds", means[0]), ("fails", means[1])} <= settled


def test_running_out_of_time_is_undecided():
    a, b = np.triu_indices(8, 1)
    assert identifiability(exact_data(8, a, b, 0.5), a + b == 1, seconds=0).verdict == "undecided"


@pytest.mark.filterwarnings("error")
def test_a_solver_time_out_is_not_a_proof(monkeypatch):
    monkeypatch.setattr(signed_cut, "MAX_SPECTRAL_ITEMS", 0)
    monkeypatch.setattr(signed_cut, "PROGRAM_OVERHEAD_SECONDS", 0)
    monkeypatch.setattr(signed_cut, "CVXPY_IMPORT_SECONDS", 0)
    a, b = np.triu_indices(28, 1)
    graph = signed_cut.SignedGraph(28, a, b, np.isin(b - a, [1, 3, 7, 27, 25, 21]))
    decision = graph.decide(None, monotonic() + 0.01)
    assert not decision.proven
    assert decision.witness is None


def test_figure_1_has_its_published_rival():
    truth, rival = np.array([7, 14, 14, 14, 21]) / 70, np.array([14, 28, 8, 8, 12]) / 70
    a, b = np.triu_indices(5, 1)
    data = exact_data(5, a, b, rival[a] / (rival[a] + rival[b]))
    side = np.arange(5) < 2
    result = identifiability(data, side[a] != side[b], truth=truth, hint=side)
    assert (result.verdict, result.cut, result.honest, result.corrupted) == ("fails", ("1", "2"), 0, 6)
    assert result.rival.to_numpy() == pytest.approx(rival)


@pytest.mark.parametrize(("lies", "has_rival"), [((0.9, 0.9), True), ((0.9, 0.2), False)])
def test_a_rival_needs_lies_that_agree(lies, has_rival):
    a, b = np.triu_indices(5, 1)
    data = exact_data(5, a, b, np.r_[lies, [0.5] * 8])
    result = identifiability(data, np.arange(10) < 2, truth=np.ones(5))
    assert result.verdict == "fails"
    assert (result.rival is not None) == has_rival
    assert ("may still be recovered" in result.summary) != has_rival


def test_rivals_explain_as_many_pairs_as_the_truth():
    rivals = 0
    for seed in range(20):
        scenario = simulate(L=math.inf, gamma=0.25, seed=seed)
        result = identifiability(scenario.data, scenario.is_corrupted, truth=scenario.truth, hint=scenario.side)
        if result.rival is not None:
            rivals += 1
            assert not np.allclose(result.rival, scenario.truth)
            assert pairs_explained(scenario.data, result.rival) >= pairs_explained(scenario.data, scenario.truth)
    assert rivals >= 10


def test_separate_groups_fail_without_any_corruption():
    result = identifiability(exact_data(4, [0, 2], [1, 3], 0.5), [False, False], truth=np.ones(4))
    assert result.verdict == "fails"
    assert result.rival.nunique() == 2


@pytest.mark.parametrize("L", [math.inf, 1565])
def test_corollary_2_accepts_the_truth_and_no_other_weights(L):
    scenario = simulate(n=40, p=0.9, L=L, gamma=0.04)
    assert corruption_threshold(scenario.data, scenario.is_corrupted).below
    assert verify_weights(scenario.data, scenario.truth[::-1]).passed
    wrong = scenario.truth.copy()
    wrong[wrong.idxmax()] *= 3
    assert verify_weights(scenario.data, wrong).failing == (wrong.idxmax(),)


def test_a_quarter_is_not_below_the_threshold():
    a, b = np.triu_indices(9, 1)
    result = corruption_threshold(exact_data(9, a, b, 0.5), np.arange(36) < 2)
    assert (result.below, result.worst_item, result.worst_rate) == (False, "1", 0.25)


@pytest.mark.parametrize(
    "bad",
    [
        {"corrupted_mask": [True]},
        {"corrupted_mask": [0, 1]},
        {"hint": [True]},
        {"truth": [1, 1, 0]},
        {"truth": {"1": 1}},
        {"truth": "abc"},
        {"seconds": -1},
    ],
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(InputError):
        identifiability(exact_data(3, [0, 1], [1, 2], 0.5), **{"corrupted_mask": [False, False], **bad})


def test_sampling_noise_does_not_hide_the_rival_of_an_evenly_split_cut():
    scenario = simulate(n=200, p=1, gamma=0.25, seed=1)
    result = identifiability(scenario.data, scenario.is_corrupted, truth=scenario.truth, hint=scenario.side)
    assert result.honest == result.corrupted
    assert result.rival[list(result.cut)].sum() in (pytest.approx(0.02, rel=0.05), pytest.approx(0.98, rel=0.01))
