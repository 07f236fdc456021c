"""`rank`: read the data, and run a method on it."""

from typing import Any

from robust_core.estimators import MethodLike, as_method
from robust_core.estimators.adjusting import columns_for
from robust_core.ranking.result import Pairs, Ranking
from robust_core.reading import Columns, Source, load

DEFAULT_METHOD = "consensus"


def rank(
    data: Source,
    method: MethodLike = DEFAULT_METHOD,
    *,
    columns: Columns | None = None,
    keep: Pairs = (),
    drop: Pairs = (),
    **options: Any,
) -> Ranking:
    """Rank the items of anything that `load` takes.

    Args:
        method: asr, hmm, lp, majority, consensus, or a function from `Comparisons` to log scores.
        columns: Passed to `load`.
        keep, drop: Pairs of item names to keep or to prune, whatever the method decides.
        options: The keywords of the method's function, such as `adjust` of hmm and consensus.
    """
    method = as_method(method)
    method.check(options)
    data = load(data, columns=columns, carry=columns_for(options.get("adjust", ())))
    return Ranking(data, method, options, method.fit(data, options)).overrule(keep, drop)
