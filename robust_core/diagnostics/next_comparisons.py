"""The few comparisons that would do most to settle the doubtful places at the top."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from robust_core._common.errors import require_number
from robust_core.comparisons import Comparisons, Floats, Mask
from robust_core.diagnostics.leaders import main_group
from robust_core.diagnostics.patterns.exposure import times_met
from robust_core.estimators.algebra.likelihood import win_variance
from robust_core.ranking import Ranking

TOP = 10
SETTLED = 0.025  # an order that is less likely than this to be wrong
RECENT = 0.9  # an item that is met after this share of the log is still in play
RETIRED = 1e-3  # the chance below which an item's absence from the end of the log is no accident


def suggestions(result: Ranking, *, top: int = TOP, most: int = 5) -> pd.DataFrame:
    """Pairs to compare next, the most useful first: item_a, item_b, and `doubt`, the chance that b is the better.

    A vote is worth the variance that it takes from all the gaps at the top, each weighed by how open its sign is.
    Each pair is chosen as if the earlier ones had been compared until their gaps' variances halved.
    """
    require_number("top", top, 1, 100, whole=True)
    require_number("most", most, 1, 100, whole=True)
    fit, scores = result.fit, result.scores
    group = np.flatnonzero(main_group(result) & ~_retired(result.data))
    hope = np.where(
        result.ranks <= top, np.inf, scores + 2 * (result.status == "ok") / np.sqrt(fit.graph.total(fit.stiffness) + 1)
    )
    items = group[np.argsort(-hope[group], kind="stable")[: 2 * int(top) + 1]]  # the top, and who might belong there
    items = items[np.argsort(-scores[items], kind="stable")]
    contrasts = 1.0 * (np.arange(len(scores))[:, None] == items)
    contrasts[items[:1]] -= 1
    a, b = np.triu_indices(len(items), 1)
    gap, covariance = scores[items[a]] - scores[items[b]], contrasts.T @ fit.response(contrasts, 1e-3)

    def variance(of: Floats) -> Floats:
        return (of[a, a] + of[b, b] - 2 * of[a, b]).clip(1e-12)

    at_top = result.ranks[items[a]] <= top
    doubt, chosen = ndtr(-gap / np.sqrt(variance(covariance))), list[int]()
    for _ in range(min(int(most), len(gap)) if (doubt[at_top] > SETTLED).any() and not result.data.exact else 0):
        spread, links = variance(covariance), np.zeros_like(covariance)
        links[a, b] = links[b, a] = at_top * np.exp(-(gap**2) / spread / 2) / spread
        worth = win_variance(gap) * variance(covariance @ (np.diag(links.sum(axis=0)) - links) @ covariance)
        worth[chosen] = -1
        chosen.append(pair := int(worth.argmax()))
        moves = covariance[a[pair]] - covariance[b[pair]]
        covariance = covariance - np.outer(moves, moves) / (2 * spread[pair])
    names = result.data.names[items]
    return pd.DataFrame({"item_a": names[a[chosen]], "item_b": names[b[chosen]], "doubt": doubt[chosen]})


def _retired(data: Comparisons) -> Mask:
    """The items that can no longer be compared, to judge by when they last were."""
    if data.rows.time is None:
        return np.zeros(data.n_items, bool)
    time, last = data.rows.time.view(np.int64), np.full(data.n_pairs, np.iinfo(np.int64).min)
    np.maximum.at(last, data.rows.pair, time)
    latest = pd.Series(np.tile(last, 2)).groupby(np.append(data.a, data.b)).max()
    by_then = np.ones(data.n_items)
    by_then[latest.index] = np.searchsorted(np.sort(time), latest, side="right") / len(time)
    return (by_then < RECENT) & (by_then ** times_met(data) < RETIRED)
