"""Items that do far better in one category than in the others."""

import numpy as np
import pandas as pd

from robust_core.diagnostics.patterns.records import LEAST_SPREAD, Ends, alarm, place_at
from robust_core.ranking import Ranking

FEWEST_RESULTS = 10


def compare_categories(ends: Ends) -> pd.DataFrame | None:
    """A row for each item in each category, the most unlike the item's other categories first.

    `score` is the one at which its results there would be expected, the other items staying where they are.
    """
    result, rows = ends.result, ends.result.data.rows
    if rows.category is None or result.data.exact:
        return None
    item, category, cell = ends.cells(rows.category, len(rows.categories))
    own = ends.independent.by(cell)
    rest = own.by(item).at(item).plus(own, -1)
    tested = np.minimum(own.votes, rest.votes) >= FEWEST_RESULTS
    z = own.departure(rest.excess, rest.noise + LEAST_SPREAD**2 + result.misfit**2) * tested
    table = pd.DataFrame(
        {
            "item": result.data.names[item],
            "category": pd.Index(rows.categories)[category],
            "votes": ends.record.by(cell).votes,
            "score": result.scores[item] + own.excess,
            "error": np.sqrt(own.noise),
            "score_elsewhere": result.scores[item] + rest.excess,
            "z": z,
            "differs": np.abs(z) > alarm(np.count_nonzero(tested)),
        }
    )
    return table[tested].sort_values("z", key=abs, ascending=False, kind="stable", ignore_index=True)


def disagreement(result: Ranking, table: pd.DataFrame) -> str:
    """The sentence for a table in which something differs."""
    worst, items = table.iloc[0], table["item"][table.differs].nunique()
    index = result.data.find_item(worst["item"])
    there, elsewhere = place_at(result, index, np.array([worst.score, worst.score_elsewhere]))
    places = f": like place {there:,} there, and like place {elsewhere:,} elsewhere" * int(there != elsewhere)
    return (
        f"{worst['item']} does {'better' if worst.z > 0 else 'worse'} in “{worst.category}” than in the other "
        f"categories{places}. " + f"In all, {items:,} items depend on the category. " * (items > 1)
    ) + "One ranking averages over such differences."
