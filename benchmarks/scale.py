"""Large and awkward shapes of data. Each run has a process of its own, so that its memory is its own."""

import multiprocessing
import resource
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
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
    "Complete, 300 items, γ = 0.2": partial(_simulated, n=300, p=1, gamma=0.2),
    "Complete, 100 items, flipped pairs": partial(_simulated, n=100, p=1, attack="flip"),
    "Complete, 300 items, flipped pairs": partial(_simulated, n=300, p=1, attack="flip"),
    "Complete, 500 items": partial(_simulated, n=500, p=1),
    "Sparse, 500 items, γ = 0.25": partial(_simulated, n=500, gamma=0.25),
    "Chain of 20,000 items, 3 links each": partial(_chain, 20_000),
    "2,000 items, counts from 1 to 10⁷": _lopsided,
    "2,000 items, 10⁵ pairs of 20 votes": partial(_simulated, n=2000, p=0.05, L=20),
    "20,000 items, 10⁶ pairs of 20 votes": partial(_simulated, n=20_000, p=0.005, L=20),
}
AUDITED: dict[str, tuple[Callable[[int], rc.Comparisons], int, int]] = {  # the second size has ten times the data
    "Complete, {:,} items": (lambda n: _simulated(n=n, p=1), 316, 1000),
    "Chain of {:,} items": (_chain, 10_000, 100_000),
    "{:,} items, 20 pairs each": (lambda n: _simulated(n=n, p=20 / n, graph="regular", L=20), 2000, 20_000),
    "{:,} votes, with puppets": (
        lambda votes: _simulated(n=100, graph="complete", attack="puppets", votes=votes),
        100_000,
        1_000_000,
    ),
}
PARTS = "fragility", "detectability", "weakest_cut"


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


def _audits(name: str) -> list[list[str]]:
    """The whole audit includes its own ranking."""
    (make, *sizes), rows, wholes = AUDITED[name], [], []
    rc.audit(_simulated()).to_dict()
    for size in sizes:
        data, made = make(size), []
        ranking = seconds(lambda data=data, made=made: made.append(rc.audit(data)) or made[0].robust.table)
        parts = [seconds(partial(getattr, made[0], part)) for part in (*PARTS, "findings")]
        wholes.append(ranking + sum(parts))
        times = map(duration, [ranking, *parts, wholes[-1]])
        growth = f"{wholes[-1] / wholes[0]:.1f}×" if rows else ""
        rows.append([name.format(size), *times, f"{wholes[-1] / ranking:.1f}", growth])
    return rows


def _formats(folder: str) -> list[str]:
    """An arena's log of 10⁶ votes, as CSV and as JSON Lines."""
    rng, names = np.random.default_rng(FIRST_SEED), [f"model-{item}" for item in range(200)]
    choices = {"model_a": names, "model_b": names, "winner": ["model_a", "model_b", "tie"]}
    log = pd.DataFrame({column: rng.choice(values, 10**6) for column, values in choices.items()})
    paths = Path(folder, "log.csv"), Path(folder, "log.jsonl")
    log.to_csv(paths[0], index=False)
    log.to_json(paths[1], orient="records", lines=True)
    csv, lines = (seconds(partial(rc.load, path), 5) for path in paths)
    return [duration(csv), duration(lines), f"{lines / csv:.1f}×"]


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
        header = ["Audit", "Ranking", "Fragility", "Detectability", "Weakest cut", "The rest", "Whole", "In rankings"]
        table([*header, "Growth"], chain.from_iterable(alone.map(_audits, AUDITED)))
        table(["10⁶ votes as CSV", "As JSON Lines", "Ratio"], [alone.submit(_formats, folder).result()])
        files = {rows: Path(folder, f"{rows}.csv") for rows in (10**6, 10**7)}
        list(alone.map(_write_votes, files.values(), files))
        loads = zip(files, alone.map(_load, files.values()), strict=True)
        table(["Votes", "CSV", "`load`", "Peak memory"], ([f"{rows:,}", *row] for rows, row in loads))
