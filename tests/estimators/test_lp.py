import itertools
import math
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

import robust_core as rc
from robust_core._common import progress
from robust_core.estimators.lp import cycles
from robust_core.estimators.lp.cover import cycle_search, paper_constants
from robust_core.estimators.lp.figure_3 import list_inconsistent_cycles, solve_by_listing
from robust_core.estimators.sample import Sample
from tests.helpers import counts


def instance(seed):
    rng = np.random.default_rng(seed)
    data = rc.simulate(
        n=rng.integers(6, 13),
        p=rng.uniform(0.35, 0.7),
        L=[30, 1565, math.inf][seed % 3],
        gamma=rng.uniform(0.1, 0.45),
        attack=rng.choice(["cut", "random", "flip", "false_weights"]),
        seed=seed,
    ).data
    test = {"epsilon": 0.05} if seed % 7 == 0 else {"misfit": 0}
    return data, test | {"max_cycle_length": int(rng.integers(3, 7))}, float(rng.choice([1, 1, 0.35]))


@pytest.mark.parametrize("as_if_large", [False, True])
@pytest.mark.parametrize("block", range(6))
def test_the_lazy_optimum_is_that_of_the_plain_statement(monkeypatch, block, as_if_large):
    if as_if_large:  # the searches and the solver that only large graphs reach
        monkeypatch.setattr(cycles, "MAX_PATHS", 30)
        monkeypatch.setattr(sys.modules["robust_core.estimators.lp.cover"], "SIMPLEX_STEPS", 1)
        monkeypatch.setattr(sys.modules["robust_core.estimators.lp.cover"], "STEPS_A_CYCLE", 0)
    blamed = 0
    for seed in range(30 * (2 * block + as_if_large), 30 * (2 * block + as_if_large + 1)):
        data, options, budget = instance(seed)
        test = cycle_search(Sample.of(data), **options).test
        expected = solve_by_listing(test, budget)
        if expected is None:
            with pytest.raises(rc.InputError, match="smallest that works"):
                rc.rank(data, "lp", budget=budget, **options)
            continue
        x = rc.rank(data, "lp", budget=budget, **options).x
        assert x.sum() == pytest.approx(expected.sum(), abs=1e-5)
        assert all(x[cycle].sum() > 1 - 1e-5 for cycle in list_inconsistent_cycles(test))
        blamed += x.any()
    assert blamed >= 15


def test_the_printed_constants_in_the_papers_setting():
    assert paper_constants(50, 196) == pytest.approx((5, 0.105, 0.0042), rel=0.01)


def test_the_smallest_feasible_budget_is_reported():
    data = rc.simulate().data
    with pytest.raises(rc.InputError) as refusal:
        rc.rank(data, "lp", budget=0.004)
    smallest = refusal.value.facts["smallest"]
    assert rc.rank(data, "lp", budget=smallest).pruned.any()
    with pytest.raises(rc.InputError):
        rc.rank(data, "lp", budget=smallest - 0.001)


def test_the_printed_epsilon_tests_nothing_and_says_so():
    result = rc.rank(rc.simulate().data, "lp", epsilon=3.2)
    assert not result.pruned.any()
    assert any("turn negative" in note for note in result.notes)


def test_intervals_are_clopper_pearson_with_bonferronis_correction():
    sample = Sample.of(counts(3, [0, 0, 1], [1, 2, 2], [7, 0, 20], [3, 5, 0]))
    test = cycles.CycleTest.by_intervals(sample, 3, 0.94, misfit=0)
    expected = [binomtest(wins, count).proportion_ci(0.98) for wins, count in ((7, 10), (0, 5), (20, 20))]
    assert 1 / (1 + np.exp(-np.column_stack([test.low, test.high]))) == pytest.approx(np.array(expected))


def test_listed_cycles_are_real_and_worst_first():
    data = rc.simulate(n=12, p=0.6, L=math.inf, gamma=0.2).data
    result, p = rc.rank(data, "lp"), {}
    for a, b, chance in data.to_frame().to_numpy():
        p[a, b], p[b, a] = chance, 1 - chance
    listed = result.cycles()
    through = result.cycles(listed[0].items[:2])
    for cycle in listed + through:
        steps = list(zip(cycle.items, cycle.items[1:] + cycle.items[:1], strict=True))
        assert cycle.product == pytest.approx(math.prod(p[a, b] / p[b, a] for a, b in steps))
        assert cycle.inconsistent == (cycle.product > 1.001)
    products = [cycle.product for cycle in listed]
    assert products == sorted(products, reverse=True) and all(cycle.inconsistent for cycle in listed)
    assert all(listed[0].pairs[0] in cycle.pairs for cycle in through)


def test_it_gives_up_by_naming_the_method_to_use():
    with pytest.raises(rc.InputError, match="consensus"):
        rc.rank(rc.simulate().data, "lp", seconds=0)


def test_time_spent_waiting_for_the_processor_does_not_count(monkeypatch):
    clock = itertools.count(step=1000)
    monkeypatch.setattr(time, "monotonic", lambda: next(clock))
    assert rc.rank(rc.simulate().data, "lp").pruned.any()


def test_a_round_can_be_stopped_inside_the_solver():
    reports = []

    def stop_at_the_second(task, done):
        reports.append(task)
        if reports.count("Solving the LP") == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listen(stop_at_the_second):
        rc.rank(rc.simulate(n=100, p=1, gamma=0.25).data, "lp", seconds=math.inf)
    assert reports.count("Searching for inconsistent cycles") == 1


def test_falsified_irish_pairs_are_pruned_and_honest_ones_are_not(public_data):
    data = rc.load(public_data / "irish_dublin_north.soi")
    assert rc.rank(data, "lp").pruned.mean() <= 0.05
    false = np.isin(np.arange(66), np.flatnonzero(np.abs(data.observed - 0.5) > 0.2)[::4])
    wins = np.where(false, data.wins_b, data.wins_a)
    pruned = rc.rank(replace(data, wins_a=wins, wins_b=data.count - wins), "lp").pruned
    assert false.sum() >= 3 and pruned[false].all()
    assert pruned[~false].mean() <= 0.05
