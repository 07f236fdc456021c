"""Figures, the graph view and exports. The app, the command and notebooks all draw with these."""

from typing import TYPE_CHECKING

from robust_core._common.lazy import exporter

if TYPE_CHECKING:
    from robust_core.views.graph_view import graph as graph
    from robust_core.views.html_report import report as report
    from robust_core.views.ranking_figures import heat_map as heat_map
    from robust_core.views.ranking_figures import leaderboard as leaderboard
    from robust_core.views.ranking_figures import voter_figure as voter_figure
    from robust_core.views.scenario_figures import comparison as comparison
    from robust_core.views.stage.saving import saved_page as saved_page
    from robust_core.views.sweep_figures import curves as curves
    from robust_core.views.sweep_figures import phase_diagram as phase_diagram
    from robust_core.views.sweep_figures import trial_dots as trial_dots

_HOMES = {
    "comparison": "scenario_figures",
    "curves": "sweep_figures",
    "graph": "graph_view",
    "heat_map": "ranking_figures",
    "leaderboard": "ranking_figures",
    "phase_diagram": "sweep_figures",
    "report": "html_report",
    "saved_page": "stage.saving",
    "trial_dots": "sweep_figures",
    "voter_figure": "ranking_figures",
}
__all__ = list(_HOMES)
__getattr__ = exporter(__name__, _HOMES)
