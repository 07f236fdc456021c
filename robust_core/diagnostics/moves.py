"""Why a method places an item elsewhere than the plain fit does."""

import numpy as np
import pandas as pd

from robust_core._common.wording import counted, listed
from robust_core.comparisons import Floats
from robust_core.ranking import Ranking

UNMOVED = 0.01  # in log score


def shifts(robust: Ranking, plain: Ranking) -> Floats:
    """Each item's change in score, beyond the typical item's."""
    change = robust.scores - plain.scores
    return change - np.median(change)


def reasons(robust: Ranking, plain: Ranking) -> pd.Series:
    """A sentence for each item. Of several causes, the most particular is given."""
    data, weighing, shift = robust.data, robust.fit.weighing, shifts(robust, plain)
    general = "The two methods weigh the same results differently."
    if robust.pruned.any() or (weighing and weighing.blocs):
        general = "Other items' results were set aside or given less say."
    drawn = np.isin(robust.status, ["thin", "unbounded"]) & (robust.fit.prior is not None)
    causes = {
        "Its score barely changed; its neighbours' did.": np.abs(shift) < UNMOVED,
        "Its results are few or one-sided, so the prior has a large say in its place.": drawn,
    }
    found = dict(zip(data.items, np.select([*causes.values()], [*causes], general).tolist(), strict=True))

    pairs = robust.pairs[robust.pruned]
    excess = (pairs.observed - pairs.expected).fillna(0).to_numpy()
    ends = zip([*pairs.item_a, *pairs.item_b], [*pairs.item_b, *pairs.item_a], [*excess, *-excess], strict=True)
    pruned: dict[str, dict[str, float]] = {}
    for item, other, beyond in sorted(ends, key=lambda end: -abs(end[2])):
        pruned.setdefault(item, {})[other] = beyond
    for item, against in pruned.items():
        tone = "better" if sum(against.values()) > 0 else "worse"
        found[item] = (
            f"Its results against {listed([*against])} were pruned; on balance they were {tone} than its other "
            "results predict."
        )
    for bloc in weighing.blocs if weighing else ():
        if bloc.item is not None:
            found[bloc.item] = f"Discounted: {counted(len(bloc.voters), 'account')} that voted {bloc.conduct}."
    return pd.Series(found)


def favoured_first(pairs: pd.DataFrame) -> pd.DataFrame:
    """Rows of `Ranking.pairs`, each turned so that item a is the one that did better than expected."""
    shown = pairs[["item_a", "item_b", "observed", "expected"]]
    turned = shown.assign(
        item_a=pairs.item_b, item_b=pairs.item_a, observed=1 - pairs.observed, expected=1 - pairs.expected
    )
    return shown.mask(pairs.observed < pairs.expected, turned, axis=0)
