"""Least absolute deviation ranking: minimise Σ weight · |log-odds − gap|."""

import numpy as np

from robust_core._common import progress
from robust_core.comparisons import Floats
from robust_core.estimators.sample import Sample

MAX_STEPS = 60
FULL_SAY = 0.25  # of the usual count. Above it pairs weigh the same, or a liar would win every tied cut by its count
SIDES = np.array([[1.0], [-1.0]])


def least_deviation(sample: Sample, weight: Floats | float = 1.0) -> Floats:
    """Solve it by a primal-dual interior-point method, one Laplacian solve a step.

    The dual is a circulation with |flow| ≤ weight. Where several scores are optimal this lands between
    them, so that a tied cut shows up as split evidence. No pair weighs more for claiming a large count.
    """
    graph, y = sample.graph, sample.log_odds
    weight = weight * np.sqrt(np.minimum(sample.count / (FULL_SAY * sample.usual_count), 1))
    goal = 1e-9 if sample.exact else 0.03 * np.sqrt(sample.noise.mean())  # well inside the noise

    scores = graph.solve(weight, graph.net(weight * y))
    residual = y - graph.gaps(scores)
    if np.abs(residual).max() < goal:
        return scores
    parts = np.maximum(SIDES * residual, 0) + np.abs(residual).mean() / 2  # residual = parts[0] − parts[1]
    flow, total = np.zeros(len(y)), 2 * np.sum(weight)
    for _ in range(MAX_STEPS):
        progress.report("Finding the majority")
        slack = weight - SIDES * flow
        duality_gap = np.sum(parts * slack) / total
        if duality_gap < goal:
            break
        pull, stiffness = 0.1 * duality_gap * weight / slack - parts, parts / slack
        conductance, drift = 1 / (stiffness[0] + stiffness[1]), pull[0] - pull[1]
        step = graph.solve(conductance, graph.net(flow - conductance * drift), 1e-4)
        flow_step = -conductance * (graph.gaps(step) + drift)
        slack_loss = SIDES * flow_step
        parts_step = pull + stiffness * slack_loss
        primal = 0.98 / max(0.98, (-parts_step / parts).max())
        scores, parts = scores + primal * step, parts + primal * parts_step
        flow = flow + 0.98 / max(0.98, (slack_loss / slack).max()) * flow_step
    return scores
