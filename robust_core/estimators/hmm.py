"""Maximum likelihood, which trusts every pair."""

from robust_core.comparisons import Comparisons
from robust_core.estimators.adjusting import Adjust, adjusted
from robust_core.estimators.algebra.likelihood import maximum_likelihood
from robust_core.estimators.fit import Fit, Textbook
from robust_core.estimators.sample import Sample

LIKELIEST = Textbook(maximum_likelihood)


def hmm(data: Comparisons, *, adjust: Adjust = ()) -> Fit:
    return adjusted(data, adjust, _fit_pairs)


def _fit_pairs(data: Comparisons) -> Fit:
    return LIKELIEST.fit(Sample.of(data))
