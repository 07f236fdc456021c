"""How far each account's votes count, where the data names its voters."""

from robust_core.estimators.voters.blocs import Bloc
from robust_core.estimators.voters.weighing import Weighing, weigh_voters

__all__ = ["Bloc", "Weighing", "weigh_voters"]
