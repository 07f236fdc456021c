"""Corrupted comparisons, with the truth beside them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from robust_core._common.display import notebook_html
from robust_core._common.wording import counted
from robust_core.comparisons import Comparisons, Floats, Ints, Mask, win_chances
from robust_core.simulation.nature import Fitted


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """Corrupted comparisons, and everything about them that an estimator must not see."""

    data: Comparisons
    honest: Comparisons  # before the attack
    weights: Floats
    is_corrupted: Mask  # for each pair of `data`
    side: Mask | None  # for each item: is it in the attacked set S?
    half: Mask  # the set that a cut attack would take as S
    settings: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    target: int | None = None  # the item that the attack means to move
    is_false: Mask | None = None  # after an attack on votes, for each of `data.rows`; cover is not false
    false_accounts: tuple[str, ...] = ()

    @cached_property
    def truth(self) -> pd.Series:
        return pd.Series(self.weights, self.data.names, name="weight")

    @cached_property
    def true_p(self) -> Floats:
        """For each pair of `data`, the true chance that item a wins."""
        return win_chances(self.weights, self.data.a, self.data.b)

    @cached_property
    def _touched(self) -> dict[str, Ints]:
        before, after = self.honest.keys, self.data.keys
        lies = after[self.is_corrupted]
        existed = np.isin(lies, before)
        return {"changed": lies[existed], "inserted": lies[~existed], "deleted": before[~np.isin(before, after)]}

    @cached_property
    def corrupted(self) -> pd.DataFrame:
        """The pairs that the adversary touched: item_a, item_b and change (changed, inserted or deleted)."""
        a, b = np.divmod(np.concatenate(list(self._touched.values())), self.data.n_items)
        change = np.repeat(list(self._touched), [len(keys) for keys in self._touched.values()])
        return pd.DataFrame({"item_a": self.data.names[a], "item_b": self.data.names[b], "change": change})

    @cached_property
    def item_rates(self) -> Floats:
        """Equation 1's realised rate for each item: pairs touched, over the pairs that it had."""
        n = self.data.n_items
        ends = np.concatenate(np.divmod(np.concatenate(list(self._touched.values())), n))
        return np.bincount(ends, minlength=n) / np.bincount(np.append(self.honest.a, self.honest.b))

    @property
    def rate(self) -> float:
        """The realised corruption rate over all pairs."""
        return sum(map(len, self._touched.values())) / self.honest.n_pairs

    def error(self, scores: Floats | pd.Series | Fitted) -> float:
        """The L1 distance from the true weights to those of these scores, both summing to 1.

        Give a ranking, an array in the order of the items, or a Series by name. One named `weight` holds weights.
        """
        if isinstance(scores, Fitted):
            scores = pd.Series(scores.scores, scores.data.names)
        if isinstance(scores, pd.Series) and scores.name == "weight":
            return float(np.abs(self.data.per_item(scores / scores.sum(), "The weights") - self.weights).sum())
        return float(np.abs(softmax(self.data.per_item(scores, "The scores")) - self.weights).sum())

    def __repr__(self) -> str:
        if self.is_false is None:
            did = f"touched {self.rate:.1%} of all pairs, and {self.item_rates.max():.0%} of one item's pairs"
        else:
            votes = self.data.rows.count[self.is_false].sum()
            did = f"cast {counted(votes, 'false vote')} from {counted(len(self.false_accounts), 'account')}"
        size = f"{self.data.n_items:,} items, {self.data.n_pairs:,} pairs"
        return f"<Scenario: {size}; attack {self.settings['attack']!r} {did}>"

    def _repr_html_(self) -> str:
        settings = (f"{name} = {f'{v:.4g}' if isinstance(v, float) else v}" for name, v in self.settings.items())
        best = self.truth.nlargest(5).to_frame("true weight")
        return notebook_html(best, [repr(self)[1:-1], ", ".join(settings), *self.notes])
