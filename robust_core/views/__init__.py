"""Figures, the graph view and exports. The app, the command and notebooks all draw with these."""

from robust_core.views.graph_view import GraphView, graph
from robust_core.views.ranking_figures import heat_map, leaderboard, voter_figure
from robust_core.views.report import report
from robust_core.views.scenario_figures import comparison, weight_bars
from robust_core.views.sweep_figures import curves, phase_diagram, trial_dots

__all__ = [
    "GraphView",
    "comparison",
    "curves",
    "graph",
    "heat_map",
    "leaderboard",
    "phase_diagram",
    "report",
    "trial_dots",
    "voter_figure",
    "weight_bars",
]
