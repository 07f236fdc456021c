"""Large and awkward shapes of data. Each run has a process of its own, so that its memory is its own."""

import multiprocessing
import resource
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import robust_core as rc
from benchmarks.measure import FIRST_SEED, duration, seconds, table
from robust_core.estimators import METHODS


def _simulated(**setting: Any) -> rc.Comparisons:
    return rc.simulate(seed=FIRST_SEED, **setting).data


def _sampled(a: np.ndarray, b: np.ndarray, spread: float) -> rc.Comparisons:
    """Counts that are log-normal around 50, with a twentieth of the pairs flipped."""
    rng = np.random.default_rng(FIRST_SEED)
    scores, count = rng.normal(size=b.max() + 1), np.ceil(50 * rng.lognormal(0, spread, len(a))).astype(int)
    gap = (scores[a] - scores[b]) * np.where(rng.random(len(a)) < 0.05, -1, 1)
    wins = rng.binomial(count, 1 / (1 + np.exp(-gap)))
    return rc.Comparisons.from_rows([*map(str, range(len(scores)))], a, b, wins, count - wins)


def _chain(n: int) -> rc.Comparisons:
    a = np.tile(np.arange(n - 3), 3)
    return _sampled(a, a + np.repeat([1, 2, 3], n - 3), 0)


def _lopsided() -> rc.Comparisons:
    graph = _simulated(n=2000, gamma=0)
    return _sampled(graph.a, graph.b, 3)


SHAPES: dict[str, Callable[[], rc.Comparisons]] = {
    "Complete, 100 items, γ = 0.2": partial(_simulated, n=100, p=1, gamma=0.2),
    "Complete, 500 items": partial(_simulated, n=500, p=1),
    "Sparse, 500 items, γ = 0.25": partial(_simulated, n=500, gamma=0.25),
    "Chain of 20,000 items, 3 links each": partial(_chain, 20_000),
    "2,000 items, counts from 1 to 10⁷": _lopsided,
    "2,000 items, 10⁵ pairs of 20 votes": partial(_simulated, n=2000, p=0.05, L=20),
    "20,000 items, 10⁶ pairs of 20 votes": partial(_simulated, n=20_000, p=0.005, L=20),
}


def _peak() -> str:
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB"


def _row(name: str) -> list[str]:
    data, cells = SHAPES[name](), []
    rc.rank(_simulated(), "lp")

    def fit(method: str) -> None:
        try:
            cells.append(duration(seconds(lambda: rc.rank(data, method).table)))
        except rc.InputError:
            cells.append("")

    for method in METHODS:
        took = seconds(partial(fit, method))
        cells[-1] = cells[-1] or f"declines in {duration(took)}"
    return [name, *cells, _peak()]


def _growth() -> list[str]:
    """`consensus` on ten times the items and pairs. Draws differ in how many rounds they take."""
    small, large = (
        statistics.mean(
            seconds(lambda data=data: rc.rank(data).table)
            for data in (rc.simulate(n=n, p=100 / n, L=20, seed=FIRST_SEED + draw).data for draw in range(5))
        )
        for n in (2000, 20_000)
    )
    return [duration(small), duration(large), f"{large / small:.1f}×"]


def _write_votes(path: Path, rows: int) -> None:
    rng = np.random.default_rng(FIRST_SEED)
    names = [f"model-{item}" for item in range(1000)]
    sides = {side: pd.Categorical.from_codes(rng.integers(1000, size=rows), names) for side in ("winner", "loser")}
    pd.DataFrame(sides).to_csv(path, index=False)


def _load(path: Path) -> list[str]:
    return [f"{path.stat().st_size / 1e6:.0f} MB", duration(seconds(partial(rc.load, path))), _peak()]


def main() -> None:
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("forkserver"), max_tasks_per_child=1) as alone,
        tempfile.TemporaryDirectory() as folder,
    ):
        table(["Data", *METHODS, "Peak memory"], alone.map(_row, SHAPES))
        table(["10⁵ pairs", "10⁶ pairs", "Growth"], [alone.submit(_growth).result()])
        files = {rows: Path(folder, f"{rows}.csv") for rows in (10**6, 10**7)}
        list(alone.map(_write_votes, files.values(), files))
        loads = zip(files, alone.map(_load, files.values()), strict=True)
        table(["Votes", "CSV", "`load`", "Peak memory"], ([f"{rows:,}", *row] for rows, row in loads))
