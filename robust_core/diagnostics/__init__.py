"""How far a ranking can be trusted: identifiability, detectability, fragility and voters."""

from robust_core.diagnostics.auditing import Audit, audit
from robust_core.diagnostics.cuts.cut_majority import Identifiability, identifiability
from robust_core.diagnostics.cuts.minimum_cut import WeakestCut, weakest_cut
from robust_core.diagnostics.cuts.verification import Threshold, Verification, corruption_threshold, verify_weights
from robust_core.diagnostics.detection_limits import Detectability, detectability
from robust_core.diagnostics.fragility_search import Fragility, fragility
from robust_core.diagnostics.next_comparisons import suggestions
from robust_core.diagnostics.prices import Price, price
from robust_core.diagnostics.voting.voter_view import Voters, voters

__all__ = [
    "Audit",
    "Detectability",
    "Fragility",
    "Identifiability",
    "Price",
    "Threshold",
    "Verification",
    "Voters",
    "WeakestCut",
    "audit",
    "corruption_threshold",
    "detectability",
    "fragility",
    "identifiability",
    "price",
    "suggestions",
    "verify_weights",
    "voters",
    "weakest_cut",
]
