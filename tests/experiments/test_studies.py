import math

import numpy as np
import pandas as pd
import pytest

from robust_core import views
from robust_core.experiments.pool import worker_pool
from robust_core.experiments.studies import STUDIES
from robust_core.experiments.sweeps import tidy


@pytest.mark.parametrize("name", STUDIES)
def test_a_studys_code_runs_and_its_reading_is_filled_in(name):
    study, names = STUDIES[name].with_arguments(trials=1), {}
    exec(study.code("SAMPLES['honest'].make()" * study.needs_data, "consensus", "mean"), names)
    assert names["figure"].data
    assert "nan" not in study.reading(names["table"], "mean")


def test_the_code_of_a_stopped_study_draws_the_same_chart():
    study, names = STUDIES["figure4"].with_arguments(n=12, gamma=[0.1, 0.2], trials=4), {}
    shown = tidy(draw for draw in study.plan().run(worker_pool()) if draw[0] < 7)
    exec(code := study.code("", "lp", "median", draws=7), names)
    assert names["figure"] == views.curves(shown, "gamma", panel="L", average="median")
    assert "'seconds'" in code and names["table"].L.max() == math.inf


def results(**errors):
    """Twenty trials at each of two rates, from each method's two errors."""
    noise = np.random.default_rng(0)
    rows = [
        {"gamma": gamma, "trial": trial, "method": method, "error": error + noise.normal(0, 1e-4)}
        for method, both in ({"asr": (1, 1), "hmm": (0.1, 0.1539), "consensus": (0.01, 0.01)} | errors).items()
        for gamma, error in zip((0.1, 0.2), both, strict=True)
        for trial in range(20)
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize(
    ("last", "said"), [(0.06, "stays ahead"), (0.1535, "0.2 the LP is not clearly better"), (0.2, "clearly worse")]
)
def test_the_lp_is_called_ahead_only_when_it_clearly_is(last, said):
    assert said in STUDIES["figure5"].reading(results(lp=(0.05, last)), "mean")


@pytest.mark.parametrize(("average", "power"), [("median", "−0.50"), ("mean", "−0.01")])
def test_a_slope_is_of_the_average_that_it_names(average, power):
    rows = [
        {"L": L, "method": method, "error": error}
        for L in (100, 10_000)
        for method in ("hmm", "consensus")
        for error in (L**-0.5, L**-0.5, 5)
    ]
    reading = STUDIES["samples"].reading(pd.DataFrame(rows), average)
    assert f"the {average} error of Consensus falls as L to the power {power}" in reading
