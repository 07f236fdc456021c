import math
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pandas as pd
import psutil
import pytest

import robust_core as rc
from robust_core.experiments.evaluation import evaluate
from robust_core.experiments.pool import worker_pool
from robust_core.experiments.sweeps import Plan
from robust_core.teaching.presets import PRESETS

GRID = {"n": 15, "gamma": [0.05, 0.2], "L": [100, math.inf], "trials": 3, "methods": ["asr", "lp", "oracle"]}


def serial(**arguments):
    with ThreadPoolExecutor(1) as executor:
        return rc.sweep(**arguments, executor=executor).drop(columns="seconds")


def test_each_row_is_the_draw_that_it_names():
    table = serial(**GRID, seed=7)
    assert len(table) == 2 * 2 * 3 * 3
    for row in table[table.method == "lp"].itertuples():
        scenario = rc.simulate(n=15, gamma=row.gamma, L=row.L, seed=row.seed)
        result = rc.rank(scenario.data, "lp")
        assert row.error == pytest.approx((result.table.weight - scenario.truth).abs().sum(), abs=1e-12)
        if len(scenario.corrupted):
            assert row.recall == result.pairs.merge(scenario.corrupted).pruned.mean()


def test_processes_give_the_same_table():
    pd.testing.assert_frame_equal(rc.sweep(**GRID).drop(columns="seconds"), serial(**GRID))


def test_a_dask_cluster_gives_the_same_table():
    from distributed import Client

    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
        table = rc.sweep(**GRID, executor=client.get_executor())
    pd.testing.assert_frame_equal(table.drop(columns="seconds"), serial(**GRID))


def test_failed_trials_stay_in_the_table():
    with pytest.warns(UserWarning, match="6 of 8 rows failed"):
        table = serial(p=[0.001, 0.3], trials=2, methods=["hmm", "lp"], options={"lp": {"budget": 0}})
    assert (table.error.isna() == (table.failure != "")).all()
    assert table.failure[table.p == 0.001].str.contains("too low").all()


def test_closing_a_run_cancels_the_rest():
    submitted = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            submitted.append(super().submit(*arguments))
            return submitted[-1]

    with Counting(1) as executor:
        run = Plan.of(trials=1000).run(executor, in_flight=20)
        next(run)
        run.close()
    assert len(submitted) == 20 and any(future.cancelled() for future in submitted)


@pytest.mark.parametrize("arguments", [{"gama": [0.1]}, {"methods": ["best"]}, {"gamma": []}, {"trials": 0}])
def test_a_bad_plan_is_refused(arguments):
    with pytest.raises(rc.InputError):
        rc.sweep(**arguments)


def test_exact_recovery_ends_near_one_quarter():
    table = serial(n=100, p=0.7, L=math.inf, attack="budget_cut", gamma=[0.23, 0.28], trials=4, methods=["majority"])
    assert table.groupby("gamma").exact.mean().to_dict() == {0.23: 1, 0.28: 0}


@pytest.mark.parametrize(
    ("name", "fooled", "right"),
    [
        ("paper", "hmm", "lp"),
        ("small", "hmm", "lp"),
        ("breaks", "lp", "consensus"),
        ("sparse_cut", "majority", "oracle"),
        ("threshold", "hmm", "majority"),
    ],
)
def test_a_preset_shows_what_it_promises(name, fooled, right):
    scenario = rc.simulate(**{key: value for key, value in PRESETS[name].settings.items() if key != "shown"})
    assert evaluate(scenario, fooled).metrics["error"] > 0.2
    assert evaluate(scenario, right).metrics["error"] < 0.05


def test_all_threads_share_one_pool_of_workers():
    with ThreadPoolExecutor(1) as other_thread:
        assert other_thread.submit(worker_pool).result() is worker_pool()


def test_a_dead_worker_fails_its_sweep_row_by_row_and_the_next_sweep_runs():
    pool = worker_pool()
    assert pool.submit(os._exit, 1).exception()
    with pytest.warns(UserWarning, match="3 of 3 rows failed"):
        rc.sweep(n=10, trials=3, methods=["asr"], executor=pool)
    assert rc.sweep(n=10, trials=3, methods=["asr"]).error.notna().all()


def test_workers_end_with_a_parent_that_is_killed():
    program = "import os, robust_core.experiments.pool as e; print(e.worker_pool().submit(os.getpid).result()); input()"
    with subprocess.Popen([sys.executable, "-uc", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(300):
            if worker.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.1)
        assert worker.status() == psutil.STATUS_ZOMBIE
