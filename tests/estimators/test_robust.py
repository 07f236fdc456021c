import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import robust_core as rc
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.least_deviation import least_deviation
from tests.helpers import ROBUST, counts, honest_majority_in_every_cut

NEW = ["majority", "consensus"]


def mean_error(method, draws, **setting):
    scenarios = (rc.simulate(seed=seed, **setting) for seed in range(500, 500 + draws))
    return np.mean([scenario.error(rc.rank(scenario.data, method).scores) for scenario in scenarios])


@pytest.mark.parametrize("seed", range(10))
def test_least_deviation_reaches_the_optimum_of_its_linear_program(seed):
    sample = Sample.of(rc.simulate(n=20, L=math.inf, gamma=0.4, attack="random", seed=seed).data)
    m, graph = len(sample.wins), sample.graph
    design = np.eye(20)[graph.a] - np.eye(20)[graph.b]
    best = linprog(
        [0] * 20 + [1] * 2 * m,
        A_eq=np.hstack([design, np.eye(m), -np.eye(m)]),
        b_eq=sample.log_odds,
        bounds=[(None, None)] * 20 + [(0, None)] * 2 * m,
    )
    assert np.abs(sample.log_odds - design @ least_deviation(sample)).sum() == pytest.approx(best.fun, abs=1e-5)


def test_majority_is_exact_wherever_brute_force_finds_a_majority_in_every_cut():
    verified = consensus_exact = 0
    for seed in range(700):
        attack = ["cut", "random", "flip", "flatten", "false_weights", "insertion", "stuffing"][seed % 7]
        graph = ["erdos_renyi", "regular", "hubs", "communities"][seed % 4]
        scenario = rc.simulate(6 + seed % 5, 0.75, math.inf, gamma=0.15, attack=attack, graph=graph, seed=seed)
        if scenario.is_corrupted.any() and honest_majority_in_every_cut(scenario.data, scenario.is_corrupted):
            verified += 1
            assert scenario.error(rc.rank(scenario.data, "majority").scores) < 1e-8
            consensus = rc.rank(scenario.data, "consensus")
            off = consensus.scores - np.log(scenario.weights)
            misplaced = np.abs(off - np.sort(off)[(len(off) - 1) // 2]) > 1e-3
            assert (consensus.status[misplaced] == "contested").all()
            consensus_exact += not misplaced.any()
    assert verified > 200
    assert consensus_exact >= 0.95 * verified


@pytest.mark.parametrize(("gamma", "target"), [(0.05, 0.025), (0.15, 0.07), (0.25, 0.30)])
def test_consensus_in_the_papers_setting(gamma, target):
    assert mean_error("consensus", 60, gamma=gamma) <= target


@pytest.mark.parametrize("attack", ["random", "flip", "flatten", "false_weights", "stuffing", "stealth"])
def test_consensus_keeps_up_with_majority(attack):
    setting = {"gamma": 0.15, "attack": attack, "weights": "lognormal"}
    assert mean_error("consensus", 20, **setting) <= 1.25 * mean_error("majority", 20, **setting)


@pytest.mark.parametrize("L", [3, 1565])
@pytest.mark.parametrize("method", NEW)
def test_clean_data_is_left_alone_and_its_intervals_cover(method, L):
    pruned, covered = [], []
    for seed in range(100):
        scenario = rc.simulate(p=0.3, L=L, gamma=0, seed=seed)
        result, truth = rc.rank(scenario.data, method), np.log(scenario.weights) - np.log(scenario.weights).mean()
        pruned.append(result.pruned.any())
        covered.append((result.bounds[0] <= truth) & (truth <= result.bounds[1]))
    assert np.mean(pruned) <= 0.05
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize("method", ROBUST)
def test_misfit_is_measured_and_not_taken_for_lies(method):
    rng, pruned, covered, misfits = np.random.default_rng(0), [], [], []
    a, b = np.triu_indices(20, 1)
    for _ in range(30):
        truth, count = rng.normal(size=20), rng.integers(200, 5000, len(a))
        wins = rng.binomial(count, 1 / (1 + np.exp(truth[b] - truth[a] + rng.normal(0, 0.3, len(a)))))
        result = rc.rank(counts(20, a, b, wins, count - wins), method)
        pruned.append(result.pruned.mean())
        misfits.append(result.misfit)
        covered.append((result.bounds[0] <= truth - truth.mean()) & (truth - truth.mean() <= result.bounds[1]))
    assert np.mean(pruned) < 0.01
    assert np.mean(misfits) == pytest.approx(0.3, rel=0.1)
    assert np.mean(covered) > 0.91


@pytest.mark.parametrize("method", ROBUST)
@pytest.mark.parametrize("decimals", [2, 3, 4])
def test_rounded_probabilities_are_not_lies(method, decimals):
    frame = rc.simulate(L=math.inf, gamma=0).data.to_frame().round(decimals)
    assert not rc.rank(frame, method).pruned.any()


@pytest.mark.parametrize("method", NEW)
def test_one_pair_cannot_buy_a_place_with_an_enormous_count(method):
    scenario = rc.simulate(n=20, p=0.6, L=20, gamma=0)
    data, huge = scenario.data, np.arange(scenario.data.n_pairs) == 0
    lied = replace(data, wins_a=np.where(huge, 1e9, data.wins_a), wins_b=np.where(huge, 1e6, data.wins_b))
    assert np.abs(rc.rank(lied, method).scores - rc.rank(data, method).scores).max() < 0.2
    assert np.abs(rc.rank(lied, "hmm").scores - rc.rank(data, "hmm").scores).max() > 1


@pytest.mark.parametrize("method", ROBUST)
def test_split_evidence_is_contested(method):
    a, b = np.triu_indices(7, 1)
    keep = (b < 6) | (a < 2)  # the last item meets only two others, which disagree about it
    wins = np.where((a == 0) & (b == 6), 880, np.where((a == 1) & (b == 6), 120, 497 + a + b))[keep]
    result = rc.rank(counts(7, a[keep], b[keep], wins, 1000 - wins), method)
    assert list(result.status) == ["ok"] * 6 + ["contested"]
    assert result.bounds[0][6] < -1.5 and result.bounds[1][6] > 1.5


@pytest.mark.parametrize("method", NEW)
@pytest.mark.parametrize(
    "file",
    [
        "irish_dublin_north.soi",
        "irish_dublin_west.soi",
        "irish_meath.soi",
        "llmfao_crowd.csv",
        "international_football.csv.gz",
    ],
)
def test_honest_real_data_is_barely_pruned(public_data, method, file):
    assert rc.rank(public_data / file, method).pruned.mean() <= 0.03


def test_the_football_leaders_are_established_teams(public_data):
    table = rc.rank(public_data / "international_football.csv.gz").table
    assert table.index[0] == "Brazil"
    assert set(table.status[:10]) == {"ok"}


@pytest.mark.parametrize("method", NEW)
def test_stuffing_llmfao_barely_moves_the_model(public_data, method):
    data = rc.load(public_data / "llmfao_crowd.csv")
    order = rc.rank(data, method).table.index
    for rivals in order[:3], order[20:23], order[-3:]:
        stuffed = pd.DataFrame({"item_a": order[40], "item_b": rivals, "wins_a": 300, "wins_b": 0})
        assert abs(rc.rank(pd.concat([data.to_frame(), stuffed]), method).table["rank"][order[40]] - 41) <= 3


@pytest.mark.parametrize("method", ["lp", "majority", "consensus"])
def test_a_lie_does_not_win_a_tied_cut_by_a_larger_count(method):
    rows = [[a, b, 500, 500] for a, b in itertools.combinations("ABCDE", 2)]
    rows += [["X", "A", 400, 400], ["X", "B", 980, 20]]
    result = rc.rank(pd.DataFrame(rows, columns=["item_a", "item_b", "wins_a", "wins_b"]), method)
    assert result.pairs[result.pairs.pruned][["item_a", "item_b"]].to_numpy().tolist() == [["B", "X"]]
    assert result.table.status["X"] == "contested"


@pytest.mark.parametrize("seed", [14, 17])
def test_an_item_that_shifted_pairs_would_lift_far_above_the_rest_is_not_trusted(seed):
    """Its one honest pair is too noisy to place it, so only the lies' shared shift shows where else it could be."""
    scenario = rc.simulate(gamma=0.15, seed=seed)
    result = rc.rank(scenario.data)
    off = result.scores - np.log(scenario.weights)
    assert scenario.error(result.scores) < 0.25
    assert (result.status[np.abs(off - np.median(off)) > 1] == "contested").all()
