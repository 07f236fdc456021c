"""The votes that it takes to settle the top ten, by following the audit's suggestions and by comparing at random."""

import numpy as np
from scipy.special import expit

import robust_core as rc
from benchmarks.measure import FIRST_SEED, table
from robust_core.diagnostics import suggestions

DRAWS = 30
TOP = 10
START = 40  # random votes for each item
GROWTH = 0.15  # each round adds this share of the votes so far
MOST = 1000  # times the first votes


def misordered(scores: np.ndarray, truth: np.ndarray) -> int:
    """Pairs in the wrong order, of those that hold one of the true top ten."""
    best = np.argsort(-truth)[:TOP, None]
    return int(np.sum((truth[best] > truth) & (scores[best] <= scores)))


def votes_to_settle(seed: int, n: int, policy: str) -> int:
    """Votes added until at most two of those pairs are in the wrong order."""
    rng = np.random.default_rng(seed)
    truth, items = rng.normal(0, 1, n), [f"item {item}" for item in range(n)]
    a, b = np.triu_indices(n, 1)
    wins, count = np.zeros(len(a), int), np.zeros(len(a), int)
    chosen, votes = np.ones(len(a)), START * n // 2
    while count.sum() < MOST * START * n:
        more = rng.multinomial(votes, chosen / chosen.sum())
        wins, count = wins + rng.binomial(more, expit(truth[a] - truth[b])), count + more
        result = rc.rank(rc.Comparisons.from_rows(items, a, b, wins, count - wins), "hmm")
        if misordered(result.scores, truth) <= 2:
            break
        chosen, votes = np.ones(len(a)), round(GROWTH * count.sum())
        if policy == "leaders":
            chosen = 1.0 * (np.maximum(result.ranks[a], result.ranks[b]) <= 1.5 * TOP)
        elif policy == "suggested" and len(pairs := suggestions(result, top=TOP)):
            ends = np.sort([result.data.names.get_indexer(pairs[end]) for end in ("item_a", "item_b")], axis=0)
            chosen = 1.0 * np.isin(a * n + b, ends[0] * n + ends[1])
    return int(count.sum()) - START * n // 2


def row(n: int) -> list[object]:
    suggested, leaders, random = (
        np.median([votes_to_settle(FIRST_SEED + draw, n, policy) for draw in range(DRAWS)])
        for policy in ("suggested", "leaders", "random")
    )
    return [n, *(f"{votes:,.0f}" for votes in (suggested, leaders, random)), f"{suggested / random:.2f}"]


def main() -> None:
    header = ["Items", "Suggested", "At random among the best 15", "At random", "Suggested / at random"]
    table(header, map(row, (20, 50, 100)))
