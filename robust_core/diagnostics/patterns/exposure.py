"""An item that is met far more often than the others: votes from many accounts leave no other trace."""

from dataclasses import dataclass

import numpy as np

from robust_core.comparisons import Comparisons, Floats, sum_by
from robust_core.diagnostics.patterns.records import FALSE_ALARM_RATE, alarm

SUSPECTS = 3  # the most met items, tested together so that they cannot hide one another
PEERS = 20
EVEN = 2  # a design is even if the counts' variance is within this many times that of chance


@dataclass(frozen=True)
class Exposure:
    item: str
    votes: float
    usual: float  # the median item's
    next_most: float  # among the items that do not stand out

    @property
    def summary(self) -> str:
        return (
            f"{self.item} was met {self.votes:,.0f} times, where the typical item was met {self.usual:,.0f} times "
            f"and the next most {self.next_most:,.0f}. Unless the design favours it, about "
            f"{self.votes - self.usual:,.0f} of those comparisons were added."
        )


def times_met(data: Comparisons) -> Floats:
    return data.by_item(data.wins_a + data.wins_b)


def find_exposure(data: Comparisons) -> list[Exposure]:
    if data.exact or data.rows.ballot is not None:
        return []
    met = times_met(data)
    order = np.argsort(-met, kind="stable")[: np.count_nonzero(met)]
    counts = met[order]
    found = standing_apart(counts)

    # Rigging adds one kind of result. An excess larger than any kind is the design's, as with a reference item.
    ties = data.by_item(data.rows.total(data.rows.ties, data.n_pairs))
    wins = sum_by(data.a, data.wins_a, data.n_items) + sum_by(data.b, data.wins_b, data.n_items) - ties / 2
    possible = np.max([wins, met - wins - ties, ties], axis=0) >= met - counts[found]
    return [
        Exposure(data.items[item], float(met[item]), float(np.median(counts)), float(counts[found]))
        for item in order[:found]
        if possible[item]
    ]


def standing_apart(counts: Floats) -> int:
    """How many of these falling counts are beyond what the rest make likely."""
    suspects = range(1, min(SUSPECTS, (len(counts) - 1) // 2) + 1)
    return max((top for top in suspects if counts[top - 1] > most_unseen(counts[top:])), default=0)


def most_unseen(rest: Floats) -> float:
    """The most often that an item can be met without standing apart from others with these falling counts."""
    if len(rest) < 2:
        return np.inf
    if rest.var() < EVEN * rest.mean():
        return float(rest.mean() + alarm(len(rest) + 1) * np.sqrt(max(rest.var(ddof=1), rest.mean())))
    # Under a power law, the heaviest tail that a design is likely to have, k times the k-th gap in logs is exponential.
    gaps = -np.diff(np.log(rest[: min(PEERS, len(rest) * 2 // 3) + 1]))
    spread = max(gaps @ np.arange(1, len(gaps) + 1), len(gaps) / np.sqrt(rest[0]))
    return float(rest[0] * np.exp(min(spread * ((FALSE_ALARM_RATE / SUSPECTS) ** (-1 / len(gaps)) - 1), 50)))
