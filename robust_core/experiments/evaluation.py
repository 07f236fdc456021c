"""Judge estimates against a scenario's truth."""

import math
import time
from collections import ChainMap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import kendalltau

from robust_core._common.errors import choose
from robust_core.comparisons import Floats
from robust_core.estimators import METHODS, Method, MethodLike, as_method
from robust_core.estimators.consensus.averaging import trusting
from robust_core.estimators.lp.cover import LIVE_SECONDS
from robust_core.ranking import Ranking, rank
from robust_core.simulation import Scenario

ORACLE = "oracle"
_ORACLE = Method(ORACLE, "Oracle", "Told what is honest, and fits only that, with consensus's prior.", trusting)
CONTENDERS: Mapping[str, Method] = ChainMap({ORACLE: _ORACLE}, METHODS)  # a view, so that plug-ins show
LIVE_OPTIONS = {"lp": {"seconds": LIVE_SECONDS}}  # for work that someone is watching
FEW_ITEMS = 100
TOP_K = 5
EXACT_ERROR = 1e-6
METRICS = {
    "error": "L1 error",
    "exact": "Share recovered exactly",
    "rank_agreement": "Rank agreement (Kendall's τ)",
    "top_k": f"Share of the top {TOP_K} found",
    "precision": "Precision of the pruning",
    "recall": "Recall of the pruning",
    "places": "Places that the target gained",
    "shift": "Shift in the target's score",
    "seconds": "Seconds",
}


class Outcome(NamedTuple):
    ranking: Ranking | None  # the oracle has none
    scores: Floats
    metrics: dict[str, float]


def as_contender(given: MethodLike) -> Method:
    return choose("method", given, CONTENDERS) if isinstance(given, str) else as_method(given)


def name_of(method: MethodLike) -> str:
    """What a method is called in a sweep's rows."""
    return method if isinstance(method, str) else as_method(method).name


def label_of(name: str) -> str:
    """What to call a method in a figure. A user's function goes by its name."""
    return CONTENDERS[name].label if name in CONTENDERS else name


def evaluate(scenario: Scenario, method: MethodLike, options: Mapping[str, Any] | None = None) -> Outcome:
    """Run a method, or the oracle that knows the honest pairs, and measure it by METRICS."""
    started, method = time.perf_counter(), as_contender(method)
    if method == _ORACLE:
        ranking, scores, pruned = None, _oracle(scenario), scenario.is_corrupted
    else:
        ranking = rank(scenario.data, method, **options or {})
        scores, pruned = ranking.scores, ranking.pruned
    seconds = time.perf_counter() - started

    error, caught = scenario.error(scores), np.sum(pruned & scenario.is_corrupted)
    top, true_top = np.argsort(-scores)[:TOP_K], np.argsort(-scenario.weights)[:TOP_K]
    lies, true, target = scenario.is_corrupted.sum(), np.log(scenario.weights), scenario.target
    of_pairs = scenario.is_false is None  # false votes lie on nearly every pair
    metrics = {
        "error": error,
        "exact": float(error < EXACT_ERROR),
        "rank_agreement": _kendall_tau(scores, scenario.weights),
        "top_k": len(set(top) & set(true_top)) / len(top),
        "precision": float(caught / pruned.sum()) if of_pairs and pruned.any() else math.nan,
        "recall": float(caught / lies) if of_pairs and lies else math.nan,
        "places": math.nan if target is None else float(np.sum(true > true[target]) - np.sum(scores > scores[target])),
        "shift": math.nan if target is None else float((scores - true)[target] - np.mean(scores - true)),
        "seconds": seconds,
    }
    return Outcome(ranking, scores, metrics)


def _kendall_tau(first: Floats, second: Floats) -> float:
    """τ-b. On a few items, SciPy's checks take longer than the fit that is being measured."""
    if len(first) > FEW_ITEMS or not (np.ptp(first) and np.ptp(second)):
        return float(kendalltau(first, second).statistic)
    one, other = (np.sign(values[:, None] - values).ravel() for values in (first, second))
    return float(one @ other / np.sqrt((one @ one) * (other @ other)))


def _oracle(scenario: Scenario) -> Floats:
    """Whatever the honest pairs leave unlinked is taken to be average."""
    if scenario.is_false is not None:
        return rank(scenario.honest, _ORACLE).scores
    data, honest = scenario.data, ~scenario.is_corrupted
    if not honest.any():
        return np.zeros(data.n_items)
    return rank(data.weighted(honest[data.rows.pair]), _ORACLE).scores


def theorem_3_bound(scenario: Scenario) -> tuple[float, float, float]:
    """The skew b, Definition 2's ε_L, and Theorem 3's bound on the error with its constant c taken as 1."""
    skew = float(scenario.weights.max() / scenario.weights.min())
    rate = math.sqrt(math.log(scenario.data.n_items) / np.median(scenario.data.count))
    return skew, (1 + skew) * rate, skew**2 * math.log(skew) * rate
