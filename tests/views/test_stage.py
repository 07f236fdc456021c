import gc
import json
import math
import re

import networkx as nx
import numpy as np
import pytest

import robust_core as rc
from robust_core import views
from robust_core.estimators.lp.cover import cycle_search
from robust_core.estimators.sample import Sample
from robust_core.simulation import ATTACKS, five_items
from robust_core.teaching.presets import PRESETS
from robust_core.views.stage import bench
from robust_core.views.stage.evidence import examine, inconsistent_shares
from robust_core.views.stage.playground import SOURCES, Playground, Source
from tests.helpers import awkward_votes


def walk(part):
    yield part
    for inner in part.get("parts", ()):
        yield from walk(inner)


def find(picture, kind, name=None):
    return next(part for part in walk(picture) if part["kind"] == kind and name in (None, part.get("name")))


def words(picture):
    return " ".join(part["text"] for part in walk(picture) if part["kind"] == "text")


def errors(picture):
    return {row["label"]: row["bars"][0][0] for row in find(picture, "bars", "errors")["rows"]}


def finished(playground=None, **values):
    playground = playground or Playground()
    while (frame := playground.frame(playground.defaults | values, True)).unfinished:
        pass
    json.dumps(frame.picture, allow_nan=False)
    return frame.picture


def error_of(method, **settings):
    scenario = rc.simulate(**settings)
    return scenario.error(rc.rank(scenario.data, method).scores)


def win_rate(data):
    wins = np.bincount(data.a, data.wins_a, data.n_items) + np.bincount(data.b, data.wins_b, data.n_items)
    return np.log(
        wins / (np.bincount(data.a, data.count, data.n_items) + np.bincount(data.b, data.count, data.n_items))
    )


def reverse_all(honest, truth, gamma, rng):
    return rc.Comparisons.from_rows(honest.items, honest.a, honest.b, honest.wins_b, honest.wins_a)


def test_shading_is_the_share_of_short_cycles_whose_odds_do_not_multiply_to_one():
    data = rc.simulate(n=14, p=0.4, L=math.inf, gamma=0.1, attack="random").data
    graph = nx.DiGraph()
    for pair, (a, b, odds) in enumerate(zip(data.a, data.b, data.wins_a / data.wins_b, strict=True)):
        graph.add_edges_from([(a, b, {"pair": pair, "odds": odds}), (b, a, {"pair": pair, "odds": 1 / odds})])
    through, failing = np.zeros((2, data.n_pairs))
    for cycle in nx.simple_cycles(graph.to_undirected(), length_bound=4):
        steps = [graph.edges[step] for step in nx.utils.pairwise(cycle, cyclic=True)]
        through[[step["pair"] for step in steps]] += 1
        failing[[step["pair"] for step in steps]] += abs(math.prod(step["odds"] for step in steps) - 1) > 1e-4
    shares = inconsistent_shares(cycle_search(Sample.of(data), misfit=0), np.arange(data.n_pairs))
    assert failing.any() and shares == pytest.approx(failing / np.maximum(through, 1))


def test_a_pair_and_its_cycles_show_the_odds_that_the_counts_give():
    said = words(finished(focus="1-34"))
    assert "1,556 to 9, odds 173" in said and re.search(r"multiply to.*\b(173|0\.00578)\b", said)
    assert "1,565 to 0" in words(finished(focus="38-42")).replace("0 to 1,565", "1,565 to 0")


def test_cycles_are_listed_by_falling_product_and_the_choice_is_a_value():
    options = find(finished(), "select", "cycle")["options"][:-1]
    products = [float(re.search(r"product (.*)\)", text)[1].replace(",", "")) for _, text in options]
    assert products == sorted(products, reverse=True)
    assert f"= {options[3][1].split('product ')[1][:-1]}," in words(finished(cycle=options[3][0]))


def test_places_stand_in_the_true_and_the_estimated_order():
    scenario = rc.simulate(n=12, gamma=0.3)
    plain, true, _ = find(finished(n=12, gamma=0.3), "places")["columns"]
    assert [place + 1 for place in plain["at"]] == rc.rank(scenario.data, "hmm").ranks.tolist()
    assert true["at"] == [np.sum(scenario.weights > weight) for weight in scenario.weights]


def test_the_curve_runs_up_to_gamma_and_no_further():
    line = find(finished(n=12, gamma=0.05, curve=True), "curve")["lines"][1]
    wanted = [[gamma, error_of("hmm", n=12, gamma=gamma)] for gamma in (0, 0.02, 0.04, 0.05)]
    assert np.array(line["points"]) == pytest.approx(np.array(wanted), abs=1e-4)


def test_other_draws_are_counted_until_there_are_thirty(monkeypatch):
    monkeypatch.setattr(bench, "BATCH_SECONDS", 0)
    playground = Playground("hmm")
    early = playground.frame(playground.defaults | {"many": True}, True)
    assert early.unfinished and find(early.picture, "switch", "many")["label"] == "1 of 30 other draws"
    late = finished(playground, many=True)
    assert find(late, "switch", "many")["label"] == "30 other draws"
    ticks = find(late, "bars")["rows"][0]["ticks"]
    assert ticks == pytest.approx([error_of("hmm", seed=seed) for seed in range(1, 31)], abs=1e-4)


def test_slow_work_is_put_off_in_a_hurry(monkeypatch):
    monkeypatch.setattr(bench, "HURRIED_SECONDS", -1)
    playground = Playground(["hmm", "lp"])
    hurried = playground.frame(playground.defaults, False)
    assert hurried.unfinished and find(hurried.picture, "bars")["rows"][1]["bars"][0][1] == "…"
    assert errors(finished(playground))["LP"] == error_of("lp")


@pytest.mark.parametrize("focus", ["", "3", "1-34", "cut"])
def test_the_hidden_truth_is_nowhere_in_the_picture(focus):
    picture = finished(hide=True, many=True, curve=True, focus=focus, gamma=0.3)
    shown = [part for part in picture["parts"] if part["name"] in ("main", "order")]
    shown.append(find(picture, "group", "score")["parts"][:-1])  # all but the glossary
    find(picture, "graph")["view"]["kinds"] = [k for k in find(picture, "graph")["view"]["kinds"] if k["count"]]
    assert not re.search('Corrupted|Honest|"True"|true [0-9]|truly|Error|Oracle|dentifiable', json.dumps(shown))


def test_real_data_sets_the_sliders_that_it_decides():
    truth = rc.rank(awkward_votes(), "asr")
    picture = finished(Playground(sources=SOURCES | {"own": Source("Own", "", lambda: truth)}), data="own")
    n, L = find(picture, "slider", "n"), find(picture, "slider", "L")
    assert (n["value"], L["value"]) == (truth.data.n_items, round(np.median(truth.data.count)))
    assert n["disabled"] and L["disabled"]


def test_figure_1_is_the_papers_example():
    scene = Playground("hmm").scene({"data": "figure_1", "attack": "whole_cut", "alpha": 0.6}, True)
    assert scene.scenario.data.observed == pytest.approx(five_items().data.observed)


def test_tampering_multiplies_one_pairs_odds():
    values = {"n": 5, "p": 0.9, "L": math.inf, "gamma": 0, "seed": 2}
    honest = rc.simulate(**values).data
    told = Playground("lp").scene(values | {"tampered": f"{honest.a[0]}-{honest.b[0]}", "factor": 1.25}, True)
    ratio = told.scenario.data.wins_a / told.scenario.data.wins_b / (honest.wins_a / honest.wins_b)
    assert ratio == pytest.approx([1.25] + [1] * (honest.n_pairs - 1))
    assert np.flatnonzero(told.result.pruned).tolist() == [0]


@pytest.mark.parametrize("attack", ATTACKS)
def test_every_attack_is_drawn_and_a_target_is_offered_where_it_takes_one(attack):
    picture = finished(Playground("hmm"), n=8, p=0.8, gamma=0.3, attack=attack, target="3")
    aimed = {"target": "3"} if ATTACKS[attack].takes_target else {}
    assert errors(picture)["HMM"] == error_of("hmm", n=8, p=0.8, gamma=0.3, attack=attack, **aimed)
    assert any(part.get("name") == "target" for part in walk(picture)) == bool(aimed)


def test_each_preset_is_recognised_and_shows_what_it_says():
    seen = {name: finished(**preset.settings) for name, preset in PRESETS.items()}
    assert all(find(seen[name], "select", "preset")["value"] == name for name in PRESETS)
    paper, crime, breaks, sparse = (errors(seen[name]) for name in ("paper", "crime", "breaks", "sparse_cut"))
    assert paper["LP"] < 0.03 < 0.2 < min(paper["ASR"], paper["HMM"])
    assert min(crime[label] for label in crime if label != "Oracle") > 0.5
    assert breaks["Consensus"] < 0.1 < breaks["LP"] and sparse["Majority"] > 0.5
    threshold = {name: value for name, value in PRESETS["threshold"].settings.items() if name != "shown"}
    assert errors(seen["threshold"])["Majority"] < 1e-6 < 0.5 < error_of("majority", **threshold | {"gamma": 0.27})
    assert not rc.rank(rc.simulate(L=3).data, "lp").pruned.any()
    puppets = Playground().scene(PRESETS["puppets"].settings, True)
    places = {name: result.ranks[puppets.scenario.target] for name, result in puppets.results.items()}
    assert places["lp"] == 1 and places["consensus"] > 8 and not puppets.results["lp"].cycles()


def test_a_visit_does_not_keep_the_draws_that_it_has_left_behind():
    def alive():
        gc.collect()
        return sum(type(thing) is rc.Scenario for thing in gc.get_objects())

    playground = Playground()
    finished(playground)
    before = alive()
    for step in range(1, 9):
        finished(playground, gamma=step / 200, curve=True)
    assert alive() <= before + 1


def test_explore_takes_users_functions_and_follows_its_sliders(monkeypatch):
    widget, sent = rc.explore(methods=["hmm", win_rate], attack=reverse_all, n=12), []
    assert errors(widget.first["picture"])["win_rate"] == error_of(win_rate, n=12, attack=reverse_all)
    monkeypatch.setattr(widget, "send", sent.append)
    widget._handle_custom_msg({"id": "a", "values": {"attack": "cut", "L": "inf"}, "settled": True}, [])
    widget._handle_custom_msg({"id": "b", "values": {"gamma": 0.3}, "settled": False}, [])
    assert sent[-1]["answers"] == "b"
    assert errors(sent[-1]["picture"])["HMM"] == error_of("hmm", n=12, L=math.inf, gamma=0.3)


def test_a_method_that_fails_is_named_and_the_others_are_drawn():
    def broken(data):
        raise KeyError("oops")

    picture = finished(Playground(["hmm", broken]))
    assert "The method 'broken' failed" in words(picture) and errors(picture)["HMM"] == error_of("hmm")


@pytest.mark.parametrize(
    "given",
    [
        {"gama": 0.1},
        {"gamma": 2},
        {"n": 5000},
        {"methods": []},
        {"methods": ["hmm"] * 2},
        {"target": "3"},
        {"shown": "x"},
    ],
)
def test_bad_settings_are_refused(given):
    with pytest.raises(rc.InputError):
        views.saved_page(**given)


def test_tampering_with_a_log_keeps_its_voters():
    playground, values = Playground("consensus", "puppets"), {"n": 20, "graph": "complete"}
    before = playground.scene(values, True).result
    after = playground.scene(values | {"tampered": "0-1", "factor": 1.25}, True).result
    assert after.data.wins_a[0] > before.data.wins_a[0]
    assert len(before.discounted) and {*after.discounted.voter} == {*before.discounted.voter}


def test_a_small_graphs_labels_multiply_to_the_product_in_its_sentence():
    result = rc.rank(rc.simulate(n=10, p=0.7, gamma=0.12, L=math.inf).data, "lp")
    found = examine(result, [], "")
    factors, product = re.search(r"multiply to (.*) = ([\d.,]+),", found.cycles.sentence).groups()
    assert {*filter(None, found.lit.edge_labels)} == {*re.findall(r"[\d.]+", factors)} - {"1"}
    assert eval(factors.replace("×", "*").replace("÷", "/")) == pytest.approx(float(product.replace(",", "")), rel=0.02)
