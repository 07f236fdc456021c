"""Plain sentences on what a fit assumed, set aside or left undecided."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from robust_core._common.wording import Note, counted, listed
from robust_core.comparisons import Mask

if TYPE_CHECKING:
    from robust_core.ranking.result import Ranking

NOTABLE_MISFIT = 0.005
SMALL_BLOCK = 3  # items


def describe_prior(result: Ranking) -> Note:
    if prior := result.fit.prior:
        text = (
            f"Scores are drawn towards the middle by a prior learned from the data, {prior.below:.2f} wide below "
            f"it and {prior.above:.2f} above, in log-odds."
        )
        return Note(text, "prior", below=prior.below, above=prior.above, likeness=prior.likeness)
    if result.fit.say is None:
        return Note("The scores are the function's own, centred, and have no intervals.", "prior")
    return Note("No prior is used, but for half a loss across gaps that results link one way only.", "prior")


def remarks(result: Ranking) -> Iterator[Note]:
    fit, data = result.fit, result.data
    yield from fit.notes
    if result.method.checks_pairs or result.own_fit.pruned.any():
        found = int(result.own_fit.pruned.sum())
        yield Note(f"Pruned {found:,} of {counted(data.n_pairs, 'pair')}.", "pruned", pairs=found)
    if result.kept or result.dropped:
        text = f"Overruled by hand: {len(result.kept):,} kept and {len(result.dropped):,} pruned."
        yield Note(text, "overruled", kept=result.kept, dropped=result.dropped)
    for name, estimate, low, high in result.effects.itertuples() if fit.effects else ():
        yield Note(
            f"Adjusted for {name}: {estimate:.3g} in log-odds, from {low:.3g} to {high:.3g}.", "effect", name=name
        )
    if fit.prior or fit.say is None:
        yield result.prior
    if fit.groups.any():
        yield Note(
            f"The items fall into {fit.groups.max() + 1:,} groups with no comparison between them. Each is "
            "ranked alone, and scores from different groups cannot be compared.",
            "groups",
        )
    if fit.blocks.max() > fit.groups.max():
        yield _one_way(result)
    for status, meaning in (
        ("contested", "The data supports another place too."),
        ("thin", "There are so few results that the prior has a large say."),
    ):
        if (marked := result.status == status).any():
            yield Note(
                f"{status.title()}: {_name(result, marked, 5)}. {meaning}", status, items=list(data.names[marked])
            )
    if result.misfit >= NOTABLE_MISFIT and fit.say is not None:
        yield Note(
            f"Pairs stray from the model by about {result.misfit:.2f} in log-odds beyond sampling noise. "
            "The intervals allow for that.",
            "misfit",
            misfit=result.misfit,
        )
    if not fit.converged:
        yield Note("The solver stopped short of convergence, so the scores are approximate.", "unconverged")


def _name(result: Ranking, items: Mask, most: int = 3) -> str:
    """Best first."""
    chosen = np.flatnonzero(items)
    return listed(list(result.data.names[chosen[np.argsort(-result.scores[chosen].round(8), kind="stable")]]), most)


def _one_way(result: Ranking) -> Note:
    fit, data = result.fit, result.data
    across = fit.heard & (fit.blocks[data.a] != fit.blocks[data.b])
    winner, loser = np.where(data.wins_a > 0, [data.a, data.b], [data.b, data.a])[:, across]
    blocks, first = fit.blocks[[winner, loser]].T, np.lexsort((-fit.scores[loser], -fit.scores[winner]))[0]
    met = np.isin(np.arange(data.n_items), np.array([winner, loser])[:, (blocks == blocks[first]).all(axis=1)])
    # Of a large block, name only the items that played across the gap.
    above, below = (side & (met | (side.sum() <= SMALL_BLOCK)) for side in fit.blocks == blocks[first, :, None])
    more = len(np.unique(blocks, axis=0)) - 1
    return Note(
        f"{_name(result, above)} {'leads' if above.sum() == 1 else 'lead'} {_name(result, below)} by an amount that "
        "the data cannot fix, as results link them one way only. "
        + f"The data has {counted(more, 'more gap')} of that kind. " * bool(more)
        + "Such gaps come from the prior alone, and the items are marked unbounded.",
        "unbounded",
        items=list(data.names[result.status == "unbounded"]),
    )
