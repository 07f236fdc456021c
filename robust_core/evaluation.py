"""Judge estimates against a scenario's truth."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import kendalltau

from robust_core.comparisons import Floats
from robust_core.estimators import METHODS
from robust_core.ranking import Ranking, rank
from robust_core.simulation import Scenario

ORACLE = "oracle"
CONTENDERS = {name: method.label for name, method in METHODS.items()} | {ORACLE: "Oracle"}
TOP_K = 5
EXACT_ERROR = 1e-6
METRICS = {
    "error": "L1 error",
    "exact": "Share recovered exactly",
    "rank_agreement": "Rank agreement (Kendall's τ)",
    "top_k": f"Share of the top {TOP_K} found",
    "precision": "Precision of the pruning",
    "recall": "Recall of the pruning",
    "seconds": "Seconds",
}


class Outcome(NamedTuple):
    ranking: Ranking | None  # the oracle has none
    scores: Floats
    metrics: dict[str, float]


def evaluate(scenario: Scenario, method: str, options: Mapping[str, Any] | None = None) -> Outcome:
    """Run a method, or the oracle that knows the honest pairs, and measure it by METRICS."""
    started = time.perf_counter()
    if method == ORACLE:
        ranking, scores, pruned = None, _oracle(scenario), scenario.is_corrupted
    else:
        ranking = rank(scenario.data, method, **options or {})
        scores, pruned = ranking.scores, ranking.pruned
    seconds = time.perf_counter() - started

    error, caught = scenario.error(scores), np.sum(pruned & scenario.is_corrupted)
    top, true_top = np.argsort(-scores)[:TOP_K], np.argsort(-scenario.weights)[:TOP_K]
    metrics = {
        "error": error,
        "exact": float(error < EXACT_ERROR),
        "rank_agreement": float(kendalltau(scores, scenario.weights).statistic),
        "top_k": len(set(top) & set(true_top)) / len(top),
        "precision": float(caught / pruned.sum()) if pruned.any() else math.nan,
        "recall": float(caught / scenario.is_corrupted.sum()) if scenario.is_corrupted.any() else math.nan,
        "seconds": seconds,
    }
    return Outcome(ranking, scores, metrics)


def _oracle(scenario: Scenario) -> Floats:
    """Maximum likelihood on the honest pairs. Whatever they leave unlinked is taken to be average."""
    data, honest = scenario.data, ~scenario.is_corrupted
    if not honest.any():
        return np.zeros(data.n_items)
    kept = {name: getattr(data, name)[honest] for name in ("a", "b", "wins_a", "wins_b")}
    return rank(replace(data, **kept), "hmm").scores


def theorem_3_bound(scenario: Scenario) -> tuple[float, float, float]:
    """The skew b, Definition 2's ε_L, and Theorem 3's bound on the error with its constant c taken as 1."""
    skew = float(scenario.weights.max() / scenario.weights.min())
    rate = math.sqrt(math.log(scenario.data.n_items) / np.median(scenario.data.count))
    return skew, (1 + skew) * rate, skew**2 * math.log(skew) * rate
