"""The ranking methods. A method is a function of the data; a built-in one also has a line in METHODS."""

from collections.abc import Callable
from typing import Any

from robust_core._common.errors import choose
from robust_core._common.functions import describe
from robust_core.estimators import asr, hmm, majority
from robust_core.estimators.consensus import averaging
from robust_core.estimators.lp import cover
from robust_core.estimators.method import Method

METHODS = {
    method.name: method
    for method in (
        Method("asr", "ASR", "A random walk from losers to winners. Trusts every pair.", asr.asr, checks_pairs=False),
        Method("hmm", "HMM", "Maximum likelihood. Trusts every pair.", hmm.hmm, checks_pairs=False),
        Method("lp", "LP", "The paper's method: prune a smallest cover of the inconsistent cycles.", cover.lp),
        Method("majority", "Majority", "Follow most of the pairs across every cut.", majority.majority),
        Method(
            "consensus",
            "Consensus",
            "The scores and the lies together, averaged over the likely explanations.",
            averaging.consensus,
        ),
    )
}

MethodLike = str | Method | Callable[..., Any]


def as_method(given: MethodLike) -> Method:
    if isinstance(given, Method):
        return given
    if not callable(given):
        return choose("method", given, METHODS)
    name, summary = describe(given)
    return Method(name, name, summary, given, checks_pairs=False, built_in=False)


__all__ = ["METHODS", "Method", "MethodLike", "as_method"]
