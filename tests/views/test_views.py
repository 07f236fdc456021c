import numpy as np
import pytest

import robust_core as rc
from robust_core import views
from robust_core.ranking.scales import on_scale
from tests.helpers import awkward_votes, votes


def legend(view):
    return {kind["label"]: kind["count"] for kind in view.payload["kinds"] if kind["count"]}


def test_the_graph_tells_the_four_fates_apart():
    scenario = rc.simulate(gamma=0.2, seed=2)
    result = rc.rank(scenario.data, "lp")
    bad, pruned = scenario.is_corrupted, result.pruned
    assert legend(views.graph(result, scenario)) == {
        "Honest": np.sum(~bad & ~pruned),
        "Corrupted, pruned": np.sum(bad & pruned),
        "Corrupted, missed": np.sum(bad & ~pruned),
        "Honest, pruned": np.sum(~bad & pruned),
    }
    hidden = views.graph(result, scenario, hide_truth=True)
    assert legend(hidden) == {"Kept": np.sum(~pruned), "Pruned": pruned.sum()}
    assert not any(hidden.payload["nodes"]["inSide"])


def test_no_attack_moves_the_items():
    settings = {"gamma": 0}, {"gamma": 0.4, "attack": "rewire", "L": 3}
    first, second = (views.graph(rc.simulate(**setting)).payload["nodes"] for setting in settings)
    assert (first["x"], first["y"]) == (second["x"], second["y"])
    assert len(set(zip(first["x"], first["y"], strict=True))) == 50


@pytest.mark.parametrize("setting", [{"n": 150, "p": 1}, {"n": 700}])
def test_a_crowded_graph_is_thinned_and_says_so(setting):
    payload = views.graph(rc.simulate(**setting), lit_pairs=[77]).payload
    assert len(payload["edges"]["a"]) < 1000 and len(payload["edges"]["lit"]) == 1
    assert set(payload["edges"]["a"] + payload["edges"]["b"]) <= set(payload["nodes"]["id"])
    assert payload["caption"].startswith("Drawing")


def test_scales_agree_on_odds_of_ten():
    table = rc.rank(votes("A>B x10, B>A"), "hmm").table
    assert list(on_scale(table, "elo").score) == pytest.approx([1200, 800])
    assert list(on_scale(table, "weight").score) == pytest.approx([10 / 11, 1 / 11])


def test_figures_hold_no_markup_from_names():
    audit = rc.audit(awkward_votes())
    figures = [
        views.leaderboard(audit.robust, audit.plain),
        views.heat_map(audit.robust),
        views.voter_figure(audit.voters),
        views.comparison(rc.simulate(truth=audit.robust)),
    ]
    for figure in figures:
        text = str(figure.to_dict())
        assert "&lt;img" in text and "<img" not in text and "$x$" not in text
