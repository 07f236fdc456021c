"""How far a ranking can be trusted: identifiability, detectability, fragility and voters."""

from robust_core.diagnostics.cut_majority import Identifiability, identifiability
from robust_core.diagnostics.minimum_cut import WeakestCut, weakest_cut
from robust_core.diagnostics.verification import Threshold, Verification, corruption_threshold, verify_weights

__all__ = [
    "Identifiability",
    "Threshold",
    "Verification",
    "WeakestCut",
    "corruption_threshold",
    "identifiability",
    "verify_weights",
    "weakest_cut",
]
