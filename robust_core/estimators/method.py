"""A ranking method, and what to make of the plain scores that a user's function returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from robust_core._common.errors import InputError
from robust_core._common.functions import blaming, parameters_of
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons, Mask
from robust_core.estimators.fit import Fit
from robust_core.estimators.sample import Sample

LIKE_WEIGHTS = "The method's scores sum to 1, as weights do, but are taken as log scores. Return weights' logarithms."


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    summary: str
    function: Callable[..., Any]  # of the data and keyword options
    checks_pairs: bool = True  # whether pruning nothing says anything about the pairs
    built_in: bool = True  # a fault in one of these is ours, and is never passed off as a refusal

    def __str__(self) -> str:
        return self.name

    def takes(self, option: str) -> bool:
        return option in parameters_of(self.function)

    def check(self, options: Mapping[str, Any]) -> None:
        """Refuse options that the function does not have."""
        if not options:
            return
        parameters = list(parameters_of(self.function).values())[1:]
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            known = [parameter.name for parameter in parameters]
            for option in options.keys() - known:
                message = f"Method {self.name!r} has no option {option!r}. It has: {', '.join(known) or 'none'}."
                message += " To choose rows, rank load(...).select(...)." * (option in ("since", "until", "category"))
                raise InputError(message, "parameter", name=option)

    def fit(self, data: Comparisons, options: Mapping[str, Any]) -> Fit:
        if self.built_in:
            return self.function(data, **options)
        with blaming("method", self.name):
            returned = self.function(data.copy(), **options)
        with_mask = isinstance(returned, tuple) and len(returned) == 2 and np.ndim(returned[0]) > 0
        scores, pruned = returned if with_mask else (returned, np.zeros(data.n_pairs, bool))
        scores = data.per_item(scores, f"The scores that the method {self.name!r} returned")
        pruned = np.asarray(pruned)
        if pruned.dtype != bool or pruned.shape != (data.n_pairs,):
            need = f"True or False for each of the {data.n_pairs:,} pairs"
            raise InputError(f"The mask that the method {self.name!r} returned must hold {need}.", "function")
        if pruned.all():
            raise InputError(f"The method {self.name!r} pruned every pair. True marks a pruned pair.", "function")
        sample, again = Sample.of(data), partial(self._repruned, data, options, pruned)
        groups = sample.graph.groups
        fit = Fit(sample, sample.graph.centre(scores), pruned, groups, again, groups, np.zeros((2, data.n_items)))
        if scores.min() >= 0 and np.isclose(scores.sum(), 1):
            return replace(fit, notes=(Note(LIKE_WEIGHTS, "like_weights"),))
        return fit

    def _repruned(self, data: Comparisons, options: Mapping[str, Any], own: Mask, pruned: Mask) -> Fit:
        """The function never sees the pairs that are pruned by hand. It cannot be made to keep any."""
        if (own & ~pruned).any():
            raise InputError(f"The method {self.name!r} does its own pruning, so it cannot be made to keep a pair.")
        shown = own | ~pruned
        fit, pruned = self.fit(data.weighted(shown[data.rows.pair]), options), ~shown
        pruned[shown] = fit.pruned
        return replace(fit, sample=Sample.of(data), pruned=pruned, repruned=partial(self._repruned, data, options, own))
