"""Fitting, and the result."""

from robust_core.ranking.fitting import DEFAULT_METHOD, rank
from robust_core.ranking.result import Ranking

__all__ = ["DEFAULT_METHOD", "Ranking", "rank"]
