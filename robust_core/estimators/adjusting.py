"""Effects beside the scores: a row's log-odds is its pair's gap plus Σ effect · value."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from robust_core._common import progress
from robust_core._common.errors import InputError, one_or_many
from robust_core._common.wording import listed
from robust_core.comparisons import Comparisons, Floats, Mask, Rows, sum_by
from robust_core.estimators.algebra.likelihood import MAX_STEPS, damping, softplus, surplus, win_variance
from robust_core.estimators.fit import Effects, Fit

SIDE = "side"
EFFECT_VARIANCE = 1e4  # a priori, for a value of typical size: it keeps the effect finite if one side always wins
MAX_ROUNDS = 4
SETTLED = 0.05  # standard errors

Term = str | Sequence[str]  # "side", a column, or the two columns of a row's first and second item
Adjust = Term | Iterable[Term]


def terms(adjust: Adjust) -> list[tuple[str, ...]]:
    found = [tuple(term) if isinstance(term, list | tuple) else (term,) for term in one_or_many(adjust)]
    if not all(len(term) in (1, 2) and all(isinstance(name, str) for name in term) for term in found):
        raise InputError('adjust takes "side", columns, and pairs of columns such as ("length_a", "length_b").')
    return list(dict.fromkeys(found))


def columns_for(adjust: Adjust) -> list[str]:
    """The columns of the file that these terms need."""
    return list(dict.fromkeys(name for term in terms(adjust) if term != (SIDE,) for name in term))


def adjusted(data: Comparisons, adjust: Adjust, fit_pairs: Callable[[Comparisons], Fit]) -> Fit:
    """Fit the effects beside any fit of the pairs' totals, which then sees the rows as if on level ground."""
    if not (wanted := terms(adjust)):
        return fit_pairs(data)
    if data.exact:
        raise InputError("Exact probabilities have no rows to adjust.", "parameter", name="adjust")
    names, values = tuple(" - ".join(term) for term in wanted), np.array([_values(data.rows, term) for term in wanted])
    return _alternate(data, names, values, fit_pairs)


def _values(rows: Rows, term: tuple[str, ...]) -> Floats:
    if term == (SIDE,):
        return rows.require("side").astype(float)
    for name in {*term} - rows.columns.keys():
        raise InputError(f"This data does not carry {name!r}. Load it with carry=[{name!r}].", "column", column=name)
    return rows.columns[term[0]] - (rows.columns[term[1]] if len(term) == 2 else 0)


def _alternate(
    data: Comparisons, names: tuple[str, ...], values: Floats, fit_pairs: Callable[[Comparisons], Fit]
) -> Fit:
    fit, estimates = fit_pairs(data), np.zeros(len(names))
    for _ in range(MAX_ROUNDS):
        before, (scores, effects, doubt) = estimates, _fit_jointly(data.rows, names, values, fit, estimates)
        level, estimates = _levelled(data, fit.sample.graph.gaps(scores), effects.offsets), effects.estimates
        last, fit = fit, fit_pairs(level)
        unchanged = fit.prior is None and np.array_equal(fit.say, last.say)  # type: ignore[arg-type]
        if unchanged or (np.abs(estimates - before) < SETTLED * effects.errors).all():
            break
    repruned = partial(_repruned, data, names, values, fit_pairs)
    doubt = doubt if fit.doubt is None else np.hstack([fit.doubt, doubt])
    return replace(fit, effects=effects, doubt=doubt, rows=level.rows, repruned=repruned)


def _repruned(
    data: Comparisons, names: tuple[str, ...], values: Floats, fit_pairs: Callable[[Comparisons], Fit], pruned: Mask
) -> Fit:
    return _alternate(data, names, values, lambda level: fit_pairs(level).repruned(pruned))


def _levelled(data: Comparisons, gap: Floats, offsets: Floats) -> Comparisons:
    """A win that the effects helped counts for less, so that each row pulls on the scores as it does beside them."""
    rows, gap = data.rows, gap[data.rows.pair]
    wins_a = rows.wins_a * np.exp(softplus(gap) - softplus(gap + offsets))
    wins_b = rows.wins_b * np.exp(softplus(-gap) - softplus(-gap - offsets))
    rows = replace(rows, wins_a=wins_a, wins_b=wins_b)
    return replace(data, rows=rows, wins_a=rows.total(wins_a, data.n_pairs), wins_b=rows.total(wins_b, data.n_pairs))


def _fit_jointly(
    rows: Rows, names: tuple[str, ...], values: Floats, fit: Fit, estimates: Floats
) -> tuple[Floats, Effects, Floats]:
    """Newton's method on the scores and the effects, with the fit's own weights and prior.

    Also returns how the effects' errors would move the scores, (items, k).
    """
    graph, prior, scores, everywhere = fit.graph, fit.prior, fit.scores, fit.sample.graph
    heard = fit.heard & (prior is not None or fit.blocks[everywhere.a] == fit.blocks[everywhere.b])
    if prior is None:  # a one-way pair's gap is infinite, whatever the effects are
        graph = everywhere.subset(heard)
    say = (heard * (1 if fit.say is None else fit.say))[rows.pair]
    count, wins = say * rows.count, say * rows.wins_a
    size = np.sqrt(values**2 @ count / (count.sum() + 1e-300))
    _refuse(size == 0, names, "is 0 on every row that counts")
    values, estimates = values / size[:, None], estimates * size
    ties, floor = fit.prior_ties, np.eye(len(names)) / EFFECT_VARIANCE

    def by_pair(row_values: Floats) -> Floats:
        return sum_by(rows.pair, row_values, len(heard))[heard]

    for _ in range(MAX_STEPS):
        progress.report("Fitting the effects")
        scores = prior.settle(scores) if prior else scores
        precision = prior.precision(scores) if prior else 0.0
        gap = everywhere.gaps(scores)[rows.pair] + estimates @ values
        information, residual = count * win_variance(gap), surplus(wins, count - wins, gap)
        weighed = information * values
        net = graph.net(by_pair(residual) - ties * graph.gaps(scores)) - precision * scores
        cross, own, pull = np.array([*map(by_pair, weighed)]), weighed @ values.T, values @ residual - floor @ estimates
        step, more, response, left = graph.solve_jointly(
            by_pair(information) + ties, net, cross, own + floor, pull, precision
        )
        change = everywhere.gaps(step)[rows.pair] + more @ values

        def loss(fraction: float, gap: Floats = gap, change: Floats = change) -> float:
            return float(count @ softplus(gap + fraction * change) - wins @ (gap + fraction * change))

        largest = float(np.abs(change[say > 0]).max())
        fraction = damping(largest, loss)
        scores, estimates = scores + fraction * step, estimates + fraction * more
        if largest < 1e-3:  # convergence is quadratic
            break

    strengths, directions = np.linalg.eigh(left - floor)
    tangled = np.abs(directions[:, strengths < 1e-7 * np.trace(own)]).sum(axis=1) > 0.01
    _refuse(tangled, names, "cannot be told from the items' scores or from another effect")
    covariance = np.linalg.inv(left)
    variances = np.diag(covariance)
    if rows.voter is not None:  # one person's votes are not independent
        influence = residual * (values - everywhere.gaps(response)[rows.pair].T)
        by_voter = influence @ csr_array((np.ones(len(rows)), rows.voter, np.arange(len(rows) + 1)))
        variances = np.maximum(variances, np.sum((covariance @ by_voter) ** 2, axis=1))
    doubt = response @ np.linalg.cholesky(covariance)
    return scores, Effects(names, estimates / size, np.sqrt(variances) / size, estimates @ values), doubt


def _refuse(which: Mask, names: Sequence[str], reason: str) -> None:
    if which.any():
        chosen = [name for name, bad in zip(names, which, strict=True) if bad]
        raise InputError(f"Cannot adjust for {listed([*map(repr, chosen)])}: it {reason}.", "effect", names=chosen)
