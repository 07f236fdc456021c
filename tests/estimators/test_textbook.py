import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import kendalltau

import robust_core as rc
from robust_core.estimators import asr
from robust_core.estimators.algebra import graph, likelihood
from robust_core.experiments.evaluation import evaluate
from robust_core.ranking import intervals
from tests.helpers import METHODS, counts, win_matrix


def uneven(seed, n=12):
    rng = np.random.default_rng(seed)
    data = rc.simulate(n=n, p=0.5, seed=seed).data
    return counts(n, data.a, data.b, *rng.integers(1, 60, size=(2, data.n_pairs)))


@pytest.mark.parametrize("seed", range(8))
def test_hmm_reaches_the_limit_of_hunters_iteration(seed):
    wins, weights = win_matrix(data := uneven(seed)), np.ones(12)
    for _ in range(3000):
        weights = wins.sum(axis=1) / ((wins + wins.T) / np.add.outer(weights, weights)).sum(axis=1)
    assert rc.rank(data, "hmm").weights == pytest.approx(weights / weights.sum(), rel=1e-8)


@pytest.mark.parametrize("seed", range(8))
def test_asr_is_the_stationary_distribution_of_the_papers_walk(seed):
    wins = win_matrix(data := uneven(seed))
    degree = (wins + wins.T).sum(axis=1)
    walk = (wins.T + np.diag(wins.sum(axis=1))) / degree[:, None]
    weights = np.linalg.matrix_power(walk, 5000)[0] / degree
    result = rc.rank(data, "asr")
    assert result.weights == pytest.approx(weights / weights.sum(), rel=1e-8)
    assert asr.random_walk(result.sample.graph, data.wins_a, data.wins_b, 500) == pytest.approx(result.weights)


@pytest.mark.parametrize(
    ("file", "published"),
    [
        ("journal_citations.csv", {"Biometrika": 0, "Comm Statist": -2.9491, "JASA": -0.4796, "JRSS-B": 0.2690}),
        (
            "baseball_1987.csv",
            {"Baltimore": 0, "Boston": 1.1077, "Cleveland": 0.6839, "Detroit": 1.4364, "Milwaukee": 1.5814}
            | {"New York": 1.2476, "Toronto": 1.2945},
        ),
    ],
)
def test_hmm_gives_the_strengths_published_with_bradleyterry2(public_data, file, published):
    scores = rc.rank(public_data / file, "hmm").table.score
    assert (scores - scores[next(iter(published))]).to_dict() == pytest.approx(published, abs=5e-5)


def test_hmm_gives_evalicas_llmfao_scores(public_data):
    reference = pd.read_csv(public_data / "llmfao_reference_scores.csv").query("algorithm == 'bradley_terry'")
    weights = rc.rank(public_data / "llmfao_crowd.csv", "hmm").table.weight
    assert len(reference) == 59
    assert weights[reference["item"]].to_numpy() == pytest.approx(reference.score / reference.score.sum(), rel=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_a_chain_whose_weights_overflow_is_exact(method):
    links = np.arange(2999)
    result = rc.rank(counts(3000, links, links + 1, np.full(2999, 30), np.full(2999, 10)), method)
    assert -np.diff(result.scores) == pytest.approx(np.log(3), abs=0.005 if method == "consensus" else 1e-6)
    assert np.isfinite(result.bounds).all()


def shaped(shape):
    rng = np.random.default_rng(1)
    core = rc.simulate(n=300, gamma=0).data
    steps = np.arange(598)
    a, b = {
        "random": (core.a, core.b),
        "ladder": (np.tile(steps, 2), np.append(steps + 1, steps + 2)),
        "tailed": (np.append(core.a, steps[299:]), np.append(core.b, steps[299:] + 1)),
    }[shape]
    return counts(b.max() + 1, a, b, *rng.integers(20, 30, size=(2, len(a))))


@pytest.mark.parametrize("shape", ["random", "ladder", "tailed"])
@pytest.mark.parametrize("method", ["asr", "hmm"])
def test_the_sparse_solvers_agree_with_dense_algebra(monkeypatch, method, shape):
    monkeypatch.setattr(graph, "DENSE_LIMIT", 0)
    sparse = rc.rank(shaped(shape), method)
    monkeypatch.setattr(graph, "DENSE_LIMIT", 10_000)
    assert sparse.scores == pytest.approx(rc.rank(shaped(shape), method).scores, abs=1e-5)
    assert not any("stopped short" in note for note in sparse.notes)


@pytest.mark.parametrize("shape", ["random", "ladder", "tailed"])
def test_probed_intervals_are_near_the_exact_ones(monkeypatch, shape):
    exact = np.diff(rc.rank(shaped(shape), "hmm").bounds, axis=0)
    monkeypatch.setattr(intervals, "EXACT_LIMIT", 0)
    assert np.diff(rc.rank(shaped(shape), "hmm").bounds, axis=0) == pytest.approx(exact, rel=0.25)


def test_intervals_invert_the_fisher_information():
    result = rc.rank(rc.simulate(n=15, L=40, gamma=0).data, "hmm")
    wins, p = win_matrix(result.data), result.weights[:, None] / np.add.outer(result.weights, result.weights)
    information = (wins + wins.T) * p * (1 - p)
    covariance = np.linalg.pinv(np.diag(information.sum(axis=1)) - information, rcond=1e-10)
    centring = np.eye(15) - information.sum(axis=1) / information.sum()
    variance = np.diag(centring @ covariance @ centring.T)
    gap, low, _, _ = result.compare("1", "2")
    assert gap - low == pytest.approx(1.959964 * np.sqrt(covariance[:2, :2] @ [1, -1] @ [1, -1]), rel=1e-5)
    assert result.bounds[1] - result.scores == pytest.approx(1.959964 * np.sqrt(variance), rel=1e-5)


def test_a_solver_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr(likelihood, "MAX_STEPS", 1)
    assert any("stopped short" in note for note in rc.rank(uneven(0), "hmm").notes)


@pytest.mark.parametrize("seed", range(20))
def test_tiny_graphs_have_the_components_that_networkx_finds(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, graph.TINY_LIMIT + 1))
    a, b = (np.arange(n - 1), np.arange(1, n)) if seed < 3 else rng.integers(n, size=(2, 2 * n))
    forward, backward = rng.random((2, len(a))) < (1 if seed < 3 else 0.5)
    links = nx.DiGraph([*zip(a[forward], b[forward], strict=True), *zip(b[backward], a[backward], strict=True)])
    links.add_nodes_from(range(n))
    labels = graph.Graph(n, a, b).components(forward, backward)
    found = {frozenset(np.flatnonzero(labels == label)) for label in range(labels.max() + 1)}
    assert found == {*map(frozenset, nx.strongly_connected_components(links))}


def test_rank_agreement_is_scipys_kendall_tau():
    scenario = rc.simulate(n=12, p=0.5, L=1)
    outcome = evaluate(scenario, lambda data: np.arange(data.n_items) // 2)
    assert outcome.metrics["rank_agreement"] == pytest.approx(kendalltau(outcome.scores, scenario.weights).statistic)
