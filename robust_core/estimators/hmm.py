"""Maximum likelihood, which trusts every pair."""

from robust_core.comparisons import Comparisons
from robust_core.estimators.algebra.likelihood import maximum_likelihood
from robust_core.estimators.fit import Fit, Textbook
from robust_core.estimators.sample import Sample

LIKELIEST = Textbook(maximum_likelihood)


def hmm(data: Comparisons) -> Fit:
    return LIKELIEST.fit(Sample.of(data))
