"""The lazy LP beside listing every cycle with NetworkX and calling CVXPY."""

import statistics
import time

import robust_core as rc
from benchmarks.measure import FIRST_SEED, duration, seconds, table
from robust_core.estimators.lp.cover import cycle_search
from robust_core.estimators.lp.figure_3 import solve_by_listing
from robust_core.estimators.sample import Sample
from robust_core.experiments.studies import STUDIES


def _plain(data: rc.Comparisons) -> tuple[float, float]:
    """Seconds and optimum. Its cycle test is built beforehand, off the clock."""
    test = cycle_search(Sample.of(data)).test
    started = time.perf_counter()
    x = solve_by_listing(test)
    return time.perf_counter() - started, x.sum()


def _side_by_side(n: int, count: int) -> list[str]:
    plain, lazy = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        data = rc.simulate(n=n, seed=seed).data
        took, optimum = _plain(data)
        assert abs(rc.rank(data, "lp").x.sum() - optimum) < 1e-3
        plain.append(took)
        lazy.append(seconds(lambda data=data: rc.rank(data, "lp"), 3))
    slow, fast = statistics.median(plain), statistics.median(lazy)
    return [str(n), duration(slow), duration(fast), f"{slow / fast:,.0f}×"]


def main() -> None:
    _plain(rc.simulate().data)
    sizes = (50, 21), (100, 7), (200, 5)
    table(["n", "Listing and CVXPY", '`rank(…, "lp")`', "Faster by"], (_side_by_side(*size) for size in sizes))

    figure = STUDIES["figure4"].arguments
    ours = seconds(lambda: rc.sweep(**figure, seed=FIRST_SEED, progress=False))
    seeds = range(FIRST_SEED, FIRST_SEED + figure["trials"])
    draws = (
        rc.simulate(gamma=gamma, L=L, seed=seed) for gamma in figure["gamma"] for L in figure["L"] for seed in seeds
    )
    plain = sum(_plain(draw.data)[0] for draw in draws)
    header = ["Figure 4", "Listing and CVXPY, `lp` alone", "`sweep`, five methods", "Faster by"]
    table(header, [["900 draws", duration(plain), duration(ours), f"{plain / ours:.1f}×"]])
