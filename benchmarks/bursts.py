"""How often a one-day burst of single-vote accounts is found, and how often honest change raises the alarm."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

import robust_core as rc
from benchmarks.measure import FIRST_SEED, table

DRAWS = 100
ARENAS = {
    "20 items, 4,000 votes": {"n": 20, "votes": 4_000},
    "50 items, 10,000 votes": {"n": 50, "votes": 10_000},
    "30 items, 100,000 votes": {"n": 30, "votes": 100_000},
}
DAYS = 60


def changing(seed: int, n: int, votes: int, change: str) -> rc.Comparisons:
    """Honest votes on items whose form wanders or jumps, or that join late and are then shown five times as often."""
    rng = np.random.default_rng(seed)
    days, moment = np.arange(DAYS)[:, None], rng.integers(DAYS, size=n)
    form = rng.normal(0, 0.5, n) + (days >= moment) * rng.normal(0, 0.5, n) * (change == "jumps")
    form += rng.normal(0, 0.5 / np.sqrt(DAYS), (DAYS, n)).cumsum(axis=0) * (change != "jumps")
    late = (np.arange(n) % 3 == 0) & (change == "launches")
    shown = np.where(late, (days >= moment) * np.where(days < moment + 3, 5, 1), 1)
    day = np.sort(rng.integers(DAYS, size=votes))
    first, second = np.argsort(rng.exponential(size=(votes, n)) / (shown[day] + 1e-9), axis=1)[:, :2].T
    won = 1.0 * (rng.random(votes) < expit(form[day, first] - form[day, second]))
    time = np.datetime64("2025-01-01") + day.astype("timedelta64[D]")
    return rc.Comparisons.from_rows([f"item {item}" for item in range(n)], first, second, won, 1 - won, time=time)


def share(happens: Callable[[int], object]) -> str:
    return f"{np.mean([bool(happens(FIRST_SEED + draw)) for draw in range(DRAWS)]):.0%}"


def row(n: int, votes: int) -> list[str]:
    log = {"n": n, "votes": votes, "graph": "complete", "attack": "burst"}

    def found(size: float) -> str:
        def finds(seed: int) -> bool:
            scenario = rc.simulate(**log, false_votes=round(size * 2 * votes / n), drift=0.5, seed=seed)
            return scenario.data.items[scenario.target] in [burst.item for burst in rc.audit(scenario.data).bursts]

        return share(finds)

    def drifting(drift: float) -> str:
        return share(lambda seed: rc.audit(rc.simulate(**log, gamma=0, drift=drift, seed=seed).data).bursts)

    def changed(change: str) -> str:
        return share(lambda seed: rc.audit(changing(seed, n, votes, change)).bursts)

    return [*map(found, (0.4, 0.1, 0.05)), *map(drifting, (0, 0.5, 1)), *map(changed, ("wanders", "jumps", "launches"))]


def main() -> None:
    found = [f"Found: {size} of the item's votes" for size in ("40%", "10%", "5%")]
    alarms = [f"Alarm: {kind}" for kind in ("steady", "drift 0.5", "drift 1", "random walk", "jumps", "launches")]
    table(["Arena", *found, *alarms], ([name, *row(**size)] for name, size in ARENAS.items()))
