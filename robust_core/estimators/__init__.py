"""The ranking methods. To add one, write its function and give it a line in METHODS."""

from collections.abc import Callable
from typing import NamedTuple

from robust_core.estimators.consensus import consensus
from robust_core.estimators.lp import lp
from robust_core.estimators.majority import majority
from robust_core.estimators.plain import Solver, maximum_likelihood, spectral
from robust_core.estimators.sample import Screening


class Method(NamedTuple):
    label: str
    summary: str
    solver: Solver  # fits the pairs that are kept
    screen: Callable[..., Screening] | None = None  # Sample and keyword options -> which pairs to prune
    caps_counts: bool = False  # whether the final fit limits one pair's say


METHODS = {
    "asr": Method("ASR", "A random walk from losers to winners. Trusts every pair.", spectral),
    "hmm": Method("HMM", "Maximum likelihood. Trusts every pair.", maximum_likelihood),
    "lp": Method("LP", "The paper's method: prune a smallest cover of the inconsistent cycles.", spectral, lp),
    "majority": Method("Majority", "Follow most of the pairs across every cut.", maximum_likelihood, majority, True),
    "consensus": Method(
        "Consensus",
        "The likeliest scores and the likeliest lies, together.",
        maximum_likelihood,
        consensus,
        True,
    ),
}
