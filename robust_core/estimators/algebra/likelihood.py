"""The Bradley-Terry likelihood, and its maximum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from robust_core._common import progress
from robust_core.comparisons import Floats
from robust_core.estimators.algebra.graph import Graph
from robust_core.estimators.algebra.prior import Prior

MAX_STEPS = 200
MAX_GAP_STEP = 5
SAFE_STEP = 0.5  # a shorter Newton step always gains, as the curvature changes by less than e^size
LEARNING_STEPS = 8
SETTLED_STEP = 0.02


class Solution(NamedTuple):
    scores: Floats
    converged: bool


def softplus(x: Floats) -> Floats:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def win_variance(gap: Floats) -> Floats:
    """p(1 − p): the information in one comparison at this gap. Never quite 0, so that every pair stays a link."""
    odds = np.exp(-np.abs(gap))
    return np.maximum(odds / (1 + odds) ** 2, 1e-15)


def surplus(wins: Floats, losses: Floats, gap: Floats) -> Floats:
    """Wins beyond those expected, in a form that keeps its digits at any gap."""
    odds = np.exp(gap.clip(-300, 300))
    return (wins - losses * odds) / (1 + odds)


def rough_scores(graph: Graph, wins: Floats, losses: Floats) -> Floats:
    """Weighted least squares on the log-odds: exact on consistent data, and a good start otherwise."""
    log_odds = np.log(np.where(wins > 0, wins, losses / (2 * losses + 2)))
    log_odds -= np.log(np.where(losses > 0, losses, wins / (2 * wins + 2)))
    weight = (wins + losses) * np.maximum(win_variance(log_odds), 1e-4)
    return graph.solve(weight, graph.net(weight * log_odds), 1e-6)


def maximum_likelihood(
    graph: Graph,
    wins: Floats,
    losses: Floats,
    start: Floats | None = None,
    *,
    offset: Floats | float = 0,
    tolerance: float = 1e-10,
    prior: Prior | None = None,
) -> Solution:
    """The maximum that Hunter's MM iteration creeps up to, reached by damped Newton steps.

    Without a prior, each group must be strongly connected by wins. `offset` is a fixed addition to each gap.
    """
    scores = rough_scores(graph, wins, losses) if start is None else start
    for _ in range(MAX_STEPS):
        scores, size, _ = newton_step(graph, wins, losses, scores, offset, min(np.sqrt(tolerance) / 10, 0.01), prior)
        if size**2 <= tolerance:  # convergence is quadratic
            return Solution(scores, True)
    return Solution(scores, False)


def newton_step(
    graph: Graph,
    wins: Floats,
    losses: Floats,
    scores: Floats,
    offset: Floats | float,
    accuracy: float,
    prior: Prior | None,
) -> tuple[Floats, float, Floats]:
    """Better scores, the largest change that the full step makes in a gap, and each pair's information before it."""
    progress.report("Fitting the scores")
    gap, count = graph.gaps(scores) + offset, wins + losses
    information, pull = count * win_variance(gap), surplus(wins, losses, gap)
    if prior is None:
        step = graph.solve(information, graph.net(pull), accuracy)
    else:
        scores = prior.settle(scores)
        precision = prior.precision(scores)
        net = graph.net(pull - prior.ties * gap) - precision * scores
        step = graph.solve(information + prior.ties, net, accuracy, precision)
    change = graph.gaps(step)

    def loss(fraction: float) -> float:
        moved = gap + fraction * change
        return float(np.sum(count * softplus(moved) - wins * moved)) + (
            prior.penalty(scores + fraction * step) if prior else 0
        )

    size = float(np.abs(change).max(initial=0))
    return scores + damping(size, loss) * step, size, information


def damping(size: float, loss: Callable[[float], float]) -> float:
    """The fraction to take of a Newton step that changes some gap by `size`."""
    if size <= SAFE_STEP:
        return 1
    before, fraction = loss(0), min(1, MAX_GAP_STEP / size)
    while fraction * size > SAFE_STEP and loss(fraction) > before:
        fraction /= 2
    return fraction


def most_probable(graph: Graph, wins: Floats, losses: Floats, scores: Floats) -> tuple[Solution, Prior]:
    """Learn the prior and the scores together. It starts from no prior, so that it shrinks no more than it must."""
    gap = graph.gaps(scores)
    known = graph.total(np.minimum(wins + losses, 1))  # a sliver of a result says nothing of the spread of scores
    scores = graph.centre(scores, known + 1e-300) * np.minimum(known, 1)
    prior = Prior.learn(graph, scores, graph.total((wins + losses) * win_variance(gap)))
    for _ in range(LEARNING_STEPS):
        scores, size, information = newton_step(graph, wins, losses, scores, 0, 1e-3, prior)
        prior = Prior.learn(graph, scores, graph.total(information), prior)
        if size < SETTLED_STEP:
            break
    return maximum_likelihood(graph, wins, losses, scores, tolerance=1e-7, prior=prior), prior
