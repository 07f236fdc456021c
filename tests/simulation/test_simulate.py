import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import robust_core as rc
from robust_core.simulation import ATTACKS, GRAPHS, five_items, graphs


def reports(data):
    return {(a, b): tuple(rest) for a, b, *rest in data.to_frame().to_numpy()}


def touched(scenario):
    return set(zip(scenario.corrupted.item_a, scenario.corrupted.item_b, strict=True))


def test_figure_1_comes_out_as_printed():
    assert rc.rank(five_items().data, "asr").weights * 70 == pytest.approx([14, 28, 8, 8, 12])


def test_the_slides_example_comes_out_as_printed():
    scenario = five_items((1, 1, 2, 2, 4))
    assert scenario.honest.observed == pytest.approx([1 / 2, 1 / 3, 1 / 2, 1 / 3, 1 / 3])
    assert scenario.data.observed == pytest.approx([1 / 2, 3 / 4, 1 / 2, 1 / 3, 1 / 3])
    result = rc.rank(scenario.data, "lp")
    assert result.weights * 10 == pytest.approx([3, 3, 1, 1, 2])
    assert not result.cycles()


@pytest.mark.parametrize("attack", [name for name, attack in ATTACKS.items() if not attack.on_votes])
def test_a_higher_gamma_only_adds_lies(attack):
    low, high = (rc.simulate(n=30, p=0.5, gamma=gamma, attack=attack, seed=3) for gamma in (0.15, 0.3))
    honest, before, after = reports(low.honest), reports(low.data), reports(high.data)
    assert honest == reports(high.honest)
    assert touched(low) and touched(low) <= touched(high)
    assert all(before.get(pair) == after.get(pair) for pair in touched(low))
    assert all(honest.get(pair) == after.get(pair) for pair in (honest.keys() | after.keys()) - touched(high))


def test_a_higher_density_only_adds_pairs():
    low, high = (rc.simulate(p=p, gamma=0) for p in (0.2, 0.4))
    assert reports(low.data).items() < reports(high.data).items()


def test_the_seed_settles_the_draw():
    assert reports(rc.simulate(seed=4).data) == reports(rc.simulate(seed=4).data) != reports(rc.simulate(seed=5).data)


@pytest.mark.parametrize("attack", [name for name, attack in ATTACKS.items() if attack.keeps_budget])
@pytest.mark.parametrize("gamma", [0.1, 0.25, 0.4])
def test_equation_1_holds_where_it_is_claimed(attack, gamma):
    scenario = rc.simulate(n=40, p=0.5, gamma=gamma, attack=attack)
    degree, hits = nx.Graph(list(reports(scenario.honest))).degree, nx.Graph(list(touched(scenario))).degree
    assert max(hit / degree[item] for item, hit in hits) == scenario.item_rates.max() <= gamma
    assert scenario.rate > gamma / 2


def test_rewiring_inserts_and_deletes():
    assert set(rc.simulate(attack="rewire", gamma=0.3).corrupted.change) == {"inserted", "deleted"}


def test_rounding_keeps_the_rate_unbiased():
    assert np.mean([rc.simulate(gamma=0.05, seed=seed).rate for seed in range(150)]) == pytest.approx(0.051, abs=0.004)


@pytest.mark.parametrize("alpha", [0.02, 0.9])
def test_a_whole_cut_gives_its_side_exactly_alpha(alpha):
    scenario = rc.simulate(L=math.inf, attack="whole_cut", alpha=alpha)
    assert rc.rank(scenario.data, "hmm").weights[scenario.side].sum() == pytest.approx(alpha)


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize(("n", "p"), [(2, 1), (3, 0.5), (5, 0.4), (5, 1), (31, 0.3), (30, 0.9)])
def test_graphs_are_simple_and_connected(graph, n, p):
    data = rc.simulate(n=n, p=p, graph=graph, gamma=0).data
    drawn = nx.Graph(list(reports(data)))
    assert len(drawn) == n and nx.is_connected(drawn) and (data.a < data.b).all()
    assert set(data.count) == {1565}
    assert graph != "regular" or nx.is_regular(drawn)


def test_large_graphs_have_the_right_density(monkeypatch):
    monkeypatch.setattr(graphs, "SHUFFLE_LIMIT", 0)
    assert rc.simulate(n=300, p=0.2).data.n_pairs == pytest.approx(0.2 * 300 * 299 / 2, rel=0.03)


def test_the_chosen_skew_is_met():
    truth = rc.simulate(weights="skewed", skew=7).truth
    assert truth.max() / truth.min() == pytest.approx(7)


def test_real_data_can_be_the_truth():
    fitted = rc.rank(rc.simulate(n=12, p=1, gamma=0).data, "asr")
    scenario = rc.simulate(truth=fitted, p=0.5, attack="insertion", gamma=0.3)
    assert reports(scenario.honest).items() < reports(fitted.data).items()
    pd.testing.assert_series_equal(scenario.truth.sort_index(), fitted.table.weight.sort_index())
    assert "inserted" in set(scenario.corrupted.change)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"p": 0.01}, "p = 0.156 nearly always"),
        ({"alpha": 1}, "alpha"),
        ({"gamma": 0.6}, "gamma"),
        ({"gamma": math.nan}, "gamma"),
        ({"L": 0}, "L"),
        ({"L": 2.5}, "whole"),
        ({"n": 1}, "n must"),
        ({"n": 50_000, "p": 1}, "limit"),
        ({"seed": -1}, "seed"),
        ({"attack": "nice"}, "Choose from"),
        ({"truth": "votes.csv"}, "ranking"),
    ],
)
def test_bad_settings_are_refused(setting, message):
    with pytest.raises(rc.InputError, match=message):
        rc.simulate(**setting)
