"""Rank items from pairwise comparisons when an adversary has corrupted some of them."""

from typing import TYPE_CHECKING

from robust_core._common.lazy import exporter

if TYPE_CHECKING:
    from robust_core._common.errors import InputError as InputError
    from robust_core.comparisons import Comparisons as Comparisons
    from robust_core.diagnostics.auditing import audit as audit
    from robust_core.experiments.sweeps import sweep as sweep
    from robust_core.ranking import Ranking as Ranking
    from robust_core.ranking import rank as rank
    from robust_core.reading import load as load
    from robust_core.simulation import Scenario as Scenario
    from robust_core.simulation import simulate as simulate
    from robust_core.views.notebook import explore as explore

_HOMES = {
    "Comparisons": "comparisons",
    "InputError": "_common.errors",
    "Ranking": "ranking",
    "Scenario": "simulation",
    "audit": "diagnostics",
    "explore": "views.notebook",
    "load": "reading",
    "rank": "ranking",
    "simulate": "simulation",
    "sweep": "experiments.sweeps",
}
__all__ = list(_HOMES)
__getattr__ = exporter(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
