"""Weights, a graph and an attack make a Scenario."""

from robust_core.simulation.attacks import ATTACKS, as_attack
from robust_core.simulation.graphs import GRAPHS, connectivity_threshold, default_density
from robust_core.simulation.scenario import Scenario
from robust_core.simulation.simulator import five_items, simulate
from robust_core.simulation.weights import WEIGHTS

__all__ = [
    "ATTACKS",
    "GRAPHS",
    "WEIGHTS",
    "Scenario",
    "as_attack",
    "connectivity_threshold",
    "default_density",
    "five_items",
    "simulate",
]
