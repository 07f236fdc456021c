"""How large a lie would have had to be before it stood out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, stdtrit

from robust_core._common.progress import report
from robust_core._common.wording import counted
from robust_core.comparisons import Floats, Mask
from robust_core.diagnostics.cuts.verification import alarm_level
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.consensus.explanations import misfit_freedom
from robust_core.estimators.sample import Sample
from robust_core.estimators.screening.misfit import forecast
from robust_core.estimators.screening.pruning import SEARCH_CAP
from robust_core.ranking import Ranking

LARGE_LIE = 0.25  # in a pair's share of wins
LARGE_MISFIT = 0.2  # in log-odds: five points on an even pair
ENOUGH_COVERAGE = 0.9
FEW_SPARE = 8  # up to here, one large lie alone makes a large misfit
AMPLE_SPARE = 1000
HALVINGS = 12
FEW_PAIRS = (
    f"The counts are enough for a lie of {100 * LARGE_LIE:.0f} points to show, but among so few pairs it might show "
    "only as a contradiction, with no one pair to blame."
)


@dataclass(frozen=True, eq=False)
class Detectability:
    verdict: Literal["suspect", "too thin", "unchecked", "nothing found"]
    summary: str
    pairs: pd.DataFrame  # item_a, item_b, count, smallest_lie, largest_hidden
    checkable: float  # the share of pairs on which some lie would stand out
    coverage: float  # the share of pairs on which every large lie would
    typical_lie: float  # the median of `smallest_lie`
    thin: bool  # whether a large lie could leave no trace, not even a contradiction, on many pairs


def detectability(result: Ranking) -> Detectability:
    """For each pair, how far its share of wins could move from what the other pairs predict.

    `smallest_lie` is the least move that would stand out, and is infinite where none would.
    `largest_hidden` is the greatest that would not.
    """
    sample, data = result.sample, result.data
    say = sample.say(sample.graph.gaps(result.scores), result.misfit, SEARCH_CAP * sample.usual_count)
    predicted = forecast(sample, result.scores, say, ~result.pruned)
    spread = np.where(_bridges(sample.graph), np.inf, predicted.variance + result.misfit**2)
    shows, possible, sure = _levels(result)
    moves = {
        level: np.array([_least_visible_rise(sample, side * predicted.gap, spread, level) for side in (1, -1)])
        for level in {shows, possible, sure}
    }
    smallest = moves[possible].min(axis=0)
    room = [expit(-predicted.gap), expit(predicted.gap)]
    traceless, hidden = (np.minimum(moves[level], room).max(axis=0) for level in (shows, sure))
    pairs = result.pairs[["item_a", "item_b", "count"]].assign(smallest_lie=smallest, largest_hidden=hidden)
    checkable, coverage = float(np.isfinite(smallest).mean()), float(np.mean(hidden <= LARGE_LIE))

    pruned = int(result.own_fit.pruned.sum())  # pairs overruled by hand are no finding
    contradictory = result.misfit >= LARGE_MISFIT
    thin = (coverage if contradictory else float(np.mean(traceless <= LARGE_LIE))) < ENOUGH_COVERAGE
    verdict: Literal["suspect", "too thin", "unchecked", "nothing found"]
    if pruned:
        verdict, summary = "suspect", f"{counted(pruned, 'pair')} of {data.n_pairs:,} stood out. "
    elif thin:
        verdict, summary = "too thin", ""
    elif not result.method.checks_pairs:
        verdict, summary = "unchecked", "This method is not known to check the pairs. "
    else:
        verdict, summary = "nothing found", "No pair stood out, though lies that agree across a cut never do. "
    summary += _contradiction(result) * contradictory
    if thin:
        strays = result.misfit**2 > np.median(sample.noise)
        cause = "The pairs stray too far from the model" if contradictory or strays else "The data is too thin"
        summary += f"{cause} to rule out {'more ' * bool(pruned)}tampering. "
    summary += _reach(checkable, coverage) if thin or coverage >= ENOUGH_COVERAGE else FEW_PAIRS
    return Detectability(verdict, summary, pairs, checkable, coverage, float(np.median(smallest)), thin)


def _levels(result: Ranking) -> tuple[float, float, float]:
    """The surprise at which a lie leaves a trace, may be pinned on its pair, and cannot be mistaken for misfit.

    Misfit is judged from the pairs that the scores do not use up, and a few of those say little. Its tails are heavy.
    """
    spare = int(np.count_nonzero(~result.pruned)) - result.sample.graph.free_scores - 1
    normal = alarm_level(result.data.n_pairs)
    if spare < 1:
        return normal, np.inf, np.inf

    def student(freedom: float) -> float:
        return normal if freedom > AMPLE_SPARE else float(stdtrit(freedom, ndtr(-np.sqrt(normal)))) ** 2

    sure = student(min(spare, misfit_freedom(result.sample, result.misfit)))
    return normal if spare <= FEW_SPARE else sure, student(spare) if result.misfit else normal, sure


def _contradiction(result: Ranking) -> str:
    """Among few pairs, a lie shows only as misfit."""
    return (
        f"The {'other ' * result.pruned.any().item()}results contradict each other beyond chance, by about "
        f"{100 * (expit(result.misfit) - 0.5):.0f} points in a pair's share of wins. "
    )


def _reach(checkable: float, coverage: float) -> str:
    if not checkable:
        return "No lone lie, however large, could be pinned on its pair."
    lie = f"A lie that moves a pair's share of wins by {100 * LARGE_LIE:.0f} points"
    reach = "could pass on almost any pair"
    if coverage >= 0.01:
        reach = f"or more would stand out on {np.floor(100 * coverage):.0f}% of the pairs"
    return f"{lie} {reach}" + (f"; on {1 - checkable:.0%} of them, any lie would pass." if checkable < 0.995 else ".")


def _least_visible_rise(sample: Sample, gap: Floats, spread: Floats, limit: float) -> Floats:
    """The least rise in each pair's share of wins that alone would raise the alarm, by bisection."""

    def stands_out(share: Floats, pairs: Mask) -> Mask:
        count = sample.count[pairs]
        lie = Sample(sample.graph, count * share, count * (1 - share), sample.exact)
        return lie.surprise(gap[pairs], spread[pairs]) > limit

    possible = stands_out(np.ones(len(gap)), np.ones(len(gap), bool))
    expected = expit(gap[possible])
    low, high = expected, np.ones(len(expected))
    for step in range(HALVINGS):
        report("Measuring what could be detected", step / HALVINGS)
        middle = (low + high) / 2
        seen = stands_out(middle, possible)
        low, high = np.where(seen, low, middle), np.where(seen, middle, high)
    rise = np.full(len(gap), np.inf)
    rise[possible] = high - expected
    return rise


def _bridges(graph: Graph) -> Mask:
    """The pairs on no cycle, which nothing can contradict: a random circulation leaves just those empty."""
    rng, unit = np.random.default_rng(0), np.ones(len(graph.a))
    flows = rng.standard_normal((4, len(unit)))
    heights = graph.solve(unit, np.column_stack([graph.net(flow) for flow in flows]), 1e-9)
    return np.abs(flows - graph.gaps(heights).T).max(axis=0) < 1e-3
