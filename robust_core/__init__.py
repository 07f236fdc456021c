"""Rank items from pairwise comparisons when an adversary has corrupted some of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from robust_core.comparisons import Comparisons as Comparisons
    from robust_core.diagnostics.audit import audit as audit
    from robust_core.errors import InputError as InputError
    from robust_core.experiments import sweep as sweep
    from robust_core.ranking import Ranking as Ranking
    from robust_core.ranking import rank as rank
    from robust_core.reading import load as load
    from robust_core.simulation import Scenario as Scenario
    from robust_core.simulation import simulate as simulate
    from robust_core.views.notebook import explore as explore

# Imported on first use, so that the command starts without pandas or SciPy.
_HOMES = {
    "Comparisons": "comparisons",
    "InputError": "errors",
    "Ranking": "ranking",
    "Scenario": "simulation",
    "audit": "diagnostics",
    "explore": "views.notebook",
    "load": "reading",
    "rank": "ranking",
    "simulate": "simulation",
    "sweep": "experiments",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'robust_core' has no attribute {name!r}")
    return getattr(import_module(f"robust_core.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
