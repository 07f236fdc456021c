"""A user's method or attack goes wherever a name does. The method is the manual's own example."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dask.distributed import Client

import robust_core as rc
from examples.own_methods import fans, truncated, upsets
from robust_core import views
from robust_core.estimators import METHODS
from robust_core.experiments.sweeps import Plan
from robust_core.simulation.samples import tasting
from tests.helpers import votes

MANUAL = (Path(__file__).parents[1] / "docs" / "extending.md").read_text("utf-8")


@pytest.fixture(scope="module")
def huber():
    """Defined as in a notebook: in no module that a worker could import."""
    names = {"__name__": "__main__", "np": np}
    exec(re.search(r"^def huber.*?(?=^\S)", MANUAL, re.M | re.S)[0], names)
    return names["huber"]


@pytest.fixture(scope="module")
def scenario():
    return rc.simulate(n=20, p=0.6, gamma=0.1)


def win_rate(data):
    wins = np.bincount(data.a, data.wins_a, data.n_items) + np.bincount(data.b, data.wins_b, data.n_items)
    games = np.bincount(data.a, data.count, data.n_items) + np.bincount(data.b, data.count, data.n_items)
    return wins / games


def test_scores_are_used_as_they_are_centred():
    result = rc.rank(votes("A>B x3, B>A, B>C, C>B x3"), win_rate)
    assert result.scores == pytest.approx(np.array([0.75, 0.25, 0.75]) - 1.75 / 3)
    assert result.method.function is win_rate
    assert result.table[["low", "high"]].isna().all(axis=None)


def test_annotations_may_name_what_only_a_type_checker_imports(scenario):
    def tilted(data: Unimported, slope: float = 0):  # noqa: F821
        return slope * np.arange(data.n_items)

    def idle(honest: Unimported, truth, gamma, rng):  # noqa: F821
        return honest

    assert np.ptp(rc.rank(scenario.data, tilted, slope=1).scores) == 19
    assert not rc.simulate(n=8, gamma=0.2, attack=idle).is_corrupted.any()


def test_a_series_goes_by_its_labels(scenario):
    result = rc.rank(scenario.data, lambda data: np.log(scenario.truth)[::-1])
    assert scenario.error(result.scores) == pytest.approx(0, abs=1e-12)
    for labelled in result.table.score, result.table.weight, scenario.truth:
        assert scenario.error(labelled) == pytest.approx(0, abs=1e-12)


def test_a_mask_is_the_pruning_and_can_be_added_to(scenario):
    result = rc.rank(scenario.data, truncated)
    assert (result.pruned == scenario.is_corrupted).all()
    honest, false = (tuple(result.pairs[result.pruned == flag].iloc[0, :2]) for flag in (False, True))
    assert result.overrule(drop=[honest]).pruned.sum() == result.pruned.sum() + 1
    with pytest.raises(rc.InputError, match="truncated"):
        result.overrule(keep=[false])


def test_the_manuals_method_is_audited_and_drawn(huber, scenario):
    result = rc.rank(scenario.data, huber, corner=2)
    assert scenario.error(result.scores) < scenario.error(rc.rank(scenario.data, "hmm").scores) / 3
    audit = rc.audit(tasting(600), huber)
    assert audit.to_dict()["method"] == "huber" and "huber" in views.report(audit)
    assert "huber" in views.leaderboard(result, rc.rank(scenario.data, "hmm")).to_json()
    assert "huber" in views.comparison(scenario, methods=["hmm", huber], shown=huber).to_json()
    assert views.heat_map(result).data and views.graph(result, scenario).to_html()


def test_functions_and_options_are_swept_on_all_cores_and_on_dask(huber):
    plan = {"n": 12, "p": 0.7, "trials": 2, "attack": [upsets, "cut"], "methods": ["hmm", huber]}
    plan |= {"options": {huber: {"corner": [1, 1000]}}, "progress": False}
    table = rc.sweep(**plan)
    with Client(host="127.0.0.1", dashboard_address=None, n_workers=1, threads_per_worker=1) as client:
        clustered = rc.sweep(**plan, executor=client.get_executor())
    pd.testing.assert_frame_equal(table.drop(columns="seconds"), clustered.drop(columns="seconds"))
    assert (table.failure == "").all() and set(table.attack) == {"upsets", "cut"}
    mean = table.pivot_table("error", "corner", "method")
    assert mean.huber[1] < mean.huber[1000] and mean.hmm[1] == mean.hmm[1000]
    assert {trace.name for trace in views.curves(table, "corner", panel="attack").data} >= {"huber", "HMM"}
    assert views.phase_diagram(table, "corner", "attack", method=huber).data[0].z.shape == (2, 2)
    assert sum(len(trace.y) for trace in views.trial_dots(table, "corner", method=huber).data) == 8


def test_the_notebooks_sliders_take_functions(huber):
    widget = rc.explore(methods=["hmm", huber], attack=upsets)
    assert "huber" in str(widget.get_state()) and "upsets" in str(widget.get_state())


def test_functions_of_one_name_keep_their_own_rows():
    methods = [lambda data: win_rate(data), lambda data: -win_rate(data), partial(truncated, sigmas=3)]
    assert [each.name for each in Plan.of(methods=methods).methods] == ["lambda", "lambda 2", "truncated(sigmas=3)"]


def written_in_place(honest, truth, gamma, rng):
    honest.wins_a[0], honest.wins_b[0] = honest.wins_b[0], honest.wins_a[0]
    return honest


@pytest.mark.parametrize("attack", [written_in_place, upsets])
def test_the_corrupted_pairs_are_those_that_differ(attack):
    scenario = rc.simulate(n=20, gamma=0.3, attack=attack)
    differs = scenario.data.wins_a != rc.simulate(n=20, gamma=0).data.wins_a
    assert differs.any() and (scenario.is_corrupted == differs).all()
    assert (scenario.honest.wins_a == rc.simulate(n=20, gamma=0).data.wins_a).all()


def test_a_method_cannot_spoil_the_data(scenario):
    def spoiler(data):
        data.wins_a[:] = 0
        return np.zeros(data.n_items)

    before = scenario.data.wins_a.copy()
    rc.rank(scenario.data, spoiler)
    assert (scenario.data.wins_a == before).all()


@pytest.mark.parametrize(
    "returned",
    [None, "high", [1, 2], [1, 2, np.nan], pd.Series({"A": 1, "B": 2}), np.ones((3, 3)), ([1, 2, 3], [0.5, 1]), 1 / 3],
    ids=repr,
)
def test_nonsense_from_a_method_is_refused_by_its_name(returned):
    def mine(data):
        return returned

    with pytest.raises(rc.InputError, match="'mine'"):
        rc.rank(votes("A>B, B>C"), mine)


@pytest.mark.parametrize("returned", [None, 3, votes("A>Z"), pd.DataFrame({"x": [1]})], ids=type)
def test_nonsense_from_an_attack_is_refused_by_its_name(returned):
    def mine(honest, truth, gamma, rng):
        return returned

    with pytest.raises(rc.InputError, match="'mine'"):
        rc.simulate(attack=mine)


def test_a_function_that_raises_is_named_with_its_line_and_cause():
    def mine(*arguments):
        return {}["missing"]

    for work in lambda: rc.rank(votes("A>B"), mine), lambda: rc.simulate(attack=mine):
        with pytest.raises(
            rc.InputError, match=r"'mine' failed at line \d+ of test_own_functions.py. KeyError"
        ) as told:
            work()
        assert isinstance(told.value.__cause__, KeyError)


def test_a_crash_in_a_built_in_method_is_no_mere_refusal():
    """Tests turn this warning into an error, so no sweep can pass over a crash."""
    broken = replace(METHODS["hmm"], function=np.linalg.inv)
    with pytest.warns(UserWarning, match="rows failed"), pytest.warns(RuntimeWarning, match="hmm: Crashed"):
        rc.sweep(trials=1, methods=[broken], progress=False)


@pytest.mark.parametrize("attack", ["promote", "bury", "stuffing"])
def test_an_attack_on_one_item_takes_its_name(attack):
    lies = rc.simulate(attack=attack, gamma=0.3, target="7").corrupted
    assert len(lies) and ((lies.item_a == "7") | (lies.item_b == "7")).all()


@pytest.mark.parametrize("votes", [tasting(), tasting().assign(neutral=True)])
def test_an_attack_that_adds_accounts_to_a_log_is_measured_by_its_target(votes):
    setting = {"truth": rc.rank(votes), "attack": fans, "target": "Mint", "gamma": 0.05}
    scenario = rc.simulate(**setting)
    assert (scenario.is_false.sum(), len(scenario.false_accounts)) == (300, 10)
    places = rc.sweep(**setting, methods=["hmm", "consensus"], trials=2).groupby("method").places.mean()
    assert places["hmm"] >= 3 and places["consensus"] == 0


@pytest.mark.parametrize("sided", [False, True])
def test_a_log_is_read_back_as_it_was_cast(sided):
    carried = {"voter": [0, 1, 0], "voters": ["x", "y"], "category": [0, 0, 1], "categories": ["c", "d"]}
    carried |= {"time": np.array(["2020", "2021", "2022"], "datetime64[us]"), "columns": {"rest": [1, 2, 3]}}
    data = rc.Comparisons.from_rows("ABC", [0, 2, 1], [1, 0, 0], [1, 0.5, 2], [0, 0.5, 1], sided=sided, **carried)
    again = rc.load(data.to_log(), carry="rest").rows
    for field in "pair", "wins_a", "wins_b", "ties", "side", "voter", "category", "time":
        assert np.array_equal(getattr(again, field), getattr(data.rows, field))
    assert list(again.columns["rest"]) == [1, -2, -3]


def test_the_error_of_a_ranking_goes_by_its_names(scenario):
    shuffled = rc.rank(scenario.data.with_items(scenario.data.items[::-1]))
    assert scenario.error(shuffled) == pytest.approx(scenario.error(rc.rank(scenario.data).scores))


def test_a_misspelt_option_of_an_attack_is_named():
    with pytest.raises(rc.InputError, match="unexpected keyword argument 'loyalt'"):
        rc.simulate(votes=500, attack=partial(fans, loyalt=0.7))


def test_an_attacked_log_keeps_its_carried_columns():
    truth = rc.rank(tasting().assign(sugar=np.arange(6000) % 3), adjust=["sugar"])
    assert "sugar" in rc.simulate(truth=truth, attack=lambda honest, *_: honest.to_log()).data.rows.columns
