"""Theorem 1: the weights are identifiable if and only if honest pairs outnumber lies in every cut."""

from dataclasses import dataclass
from itertools import islice
from time import monotonic
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax

from robust_core._common.errors import require_number
from robust_core._common.wording import listed, number
from robust_core.comparisons import Comparisons, Floats, Mask
from robust_core.diagnostics.cuts.signed_cut import SignedGraph
from robust_core.diagnostics.cuts.verification import Weights, as_mask, explained, log_weights
from robust_core.estimators.sample import Sample

CUTS_TRIED_FOR_A_RIVAL = 10
SHIFTS_TRIED = 25
NOISE_SLACK = 0.01  # with finite counts, a few pairs fit either explanation by luck


@dataclass(frozen=True, eq=False)
class Identifiability:
    """The verdict. The fields after `how` describe the failing cut, where there is one."""

    verdict: Literal["holds", "fails", "undecided"]
    summary: str
    how: str  # what settled it
    cut: tuple[str, ...] = ()  # the items on the smaller side
    side: Mask | None = None  # the same, for each item
    crossing: Mask | None = None  # for each pair
    honest: int = 0
    corrupted: int = 0
    rival: pd.Series | None = None  # other weights that explain as many pairs as the truth does


def identifiability(
    data: Comparisons,
    corrupted_mask: ArrayLike,
    *,
    truth: Weights | None = None,
    hint: ArrayLike | None = None,
    seconds: float = 2.0,
) -> Identifiability:
    """Decide Theorem 1's condition for known corrupted pairs, or give up after `seconds`.

    `hint` is a cut worth trying, as a mask over the items. With `truth`, a failure comes with rival
    weights wherever the reported labels allow them.
    """
    require_number("seconds", seconds, 0, 86_400)
    deadline = monotonic() + seconds
    corrupted = as_mask("corrupted_mask", corrupted_mask, data.n_pairs, "pair")
    suggested = None if hint is None else as_mask("hint", hint, data.n_items, "item")
    scores = None if truth is None else log_weights(data, truth)

    graph = SignedGraph(data.n_items, data.a, data.b, corrupted)
    decisions = list(islice(graph.obvious_witnesses(suggested), CUTS_TRIED_FOR_A_RIVAL))
    decisions = decisions or [graph.decide(suggested, deadline)]
    failures = [_failure(data, corrupted, d.witness, d.how, scores) for d in decisions if d.witness is not None]
    if failures:
        return max(failures, key=lambda failure: failure.rival is not None)
    if decisions[0].proven:
        summary = "Identifiable: honest pairs outnumber corrupted ones across every split of the items."
        return Identifiability("holds", summary, decisions[0].how)
    summary = "Undecided: no split without an honest majority was found, and none could be ruled out in time."
    return Identifiability("undecided", summary, decisions[0].how)


def _failure(data: Comparisons, corrupted: Mask, side: Mask, how: str, truth: Floats | None) -> Identifiability:
    side = min(side, ~side, key=np.sum)
    cut = tuple(data.names[side])
    crossing = side[data.a] != side[data.b]
    lies, honest = int((crossing & corrupted).sum()), int((crossing & ~corrupted).sum())
    summary = (
        f"Not identifiable: the pairs that join {listed(cut)} to the rest have no honest majority, with "
        f"{honest:,} honest and {lies:,} corrupted."
        if crossing.any()
        else f"Not identifiable: no pair joins {listed(cut)} to the rest."
    )
    rival = None
    if truth is not None:
        shift = _rival_shift(data, corrupted, side, crossing, truth)
        if shift is None:
            summary += (
                " No other place for that side was found that explains as many pairs, so the truth may still "
                "be recovered; an adversary with the same pairs could have made that impossible."
            )
        else:
            rival = pd.Series(softmax(truth + shift * side), data.names, name="weight")
            change = f"{number(np.exp(min(abs(shift), 700)))} times {'stronger' if shift > 0 else 'weaker'}"
            summary += f" Making that side {change} explains the data as well as the truth does."
    return Identifiability("fails", summary, how, cut, side, crossing, honest, lies, rival)


def _rival_shift(data: Comparisons, corrupted: Mask, side: Mask, crossing: Mask, truth: Floats) -> float | None:
    """A move of one side that explains as many crossing pairs as the truth does, if one is found.

    Theorem 1 is about the worst labels. The reported ones give a rival only if enough of the lies point
    to the same move, so the candidates are the moves that single lies ask for.
    """
    if not crossing.any():
        return float(np.log(2))
    sample, pairs = Sample.of(data), np.flatnonzero(crossing)
    gaps, direction = truth[data.a[pairs]] - truth[data.b[pairs]], np.where(side[data.a[pairs]], 1, -1)
    by_truth = explained(sample, gaps, pairs)
    asked = np.sort((direction * (sample.log_odds[pairs] - gaps))[corrupted[pairs] & ~by_truth])
    if not len(asked):
        return None
    shifts = asked[np.unique(np.linspace(0, len(asked) - 1, SHIFTS_TRIED).round().astype(int))]
    support = explained(sample, gaps + direction * shifts[:, None], pairs).sum(axis=1)
    rivals = shifts[support >= by_truth.sum() * (1 if data.exact else 1 - NOISE_SLACK)]
    return float(rivals[len(rivals) // 2]) if len(rivals) else None
