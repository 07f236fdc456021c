"""Links as the first release wrote them. Each must open whole, in every later release."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import robust_core as rc
from pages.widgets import address
from robust_core.experiments.sweeps import tidy
from robust_core.teaching.game import Game

GAME = "eJw1j80KwzAMg9_FZx2WxHa7vkrJoaNlDLoW-ncZe_c5Drt9WMKSPnRN2_5aF-oC6LEO20hd398QIZxhkKDiwGijg0Cr1ECDQTBPYgcGi4MgVkmR7g5NlaKZJTgwmuSg_4s9LBHJJG0dBFw8XP6Ui2XXPlLMRVIDq5pBx7A9p4M6tSHn6JhA7_Wa9rrJcry3oraNWM55zvn7A1L_QgA"  # noqa: E501
LINKS = {
    "playground": "n=20&p=0.5&L=100&alpha=0.3&gamma=0.2&attack=flip&graph=erdos_renyi&weights=skewed&skew=20.0&seed=7"
    "&max_cycle_length=4&threshold=auto&budget=1.0&confidence=0.9&epsilon=auto&data=simulated&shown=hmm&hide=False"
    "&many=False&focus=3",
    "adversary": f"game={GAME}&against=lp",
    "experiments": "study=custom&data=dublin_north&metric=usual&average=median&n=12&p=auto&L=1565&alpha=0.3&gamma=0.1"
    "&attack=flip&graph=erdos_renyi&weights=skewed&skew=20.0&seed=4&x=gamma&x_values=0.1+0.3&y=L&y_values=100+inf"
    "&trials=2&methods=%5B%27asr%27%2C+%27hmm%27%5D",
    "audit": "data=thin&method=majority&scale=elo",
    "weights": "L=inf",
    "perfect_crime": "alpha=0.25",
    "cycles": "factor=5.0",
    "algorithm": "step=5&walk=12",
    "cut_majority": "gamma=0.4",
    "one_quarter": "gamma=0.3",
    "defences": "case=outvoted&seed=6",
}

# Every choice that a link could hold, and both ends of every range.
METHODS = "asr hmm lp majority consensus"
DATA = "rigged honest thin own llmfao football tone_mapping dublin_north meath"
SWEPT = "gamma L n p alpha skew attack graph weights"
SCENARIO = {
    "n": "5 500",
    "p": "auto 0 1",
    "L": "1 inf",
    "alpha": "1e-09 0.999999999",
    "gamma": "0.0 0.5",
    "attack": "cut whole_cut budget_cut insertion rewire random flip flatten false_weights promote bury stuffing "
    "stealth",
    "graph": "erdos_renyi complete regular communities hubs",
    "weights": "uniform lognormal skewed",
    "skew": "1 1000000",
    "seed": "0 1000000000",
}
VALUES = {
    "playground": SCENARIO
    | {"max_cycle_length": "auto 3 8", "threshold": "auto 0.001 1", "budget": "0 1", "confidence": "0.01 0.9999"}
    | {"epsilon": "auto 0 100", "data": f"simulated {DATA}", "shown": METHODS, "hide": "True", "many": "True"}
    | {"focus": "cut 3 0-1"},
    "adversary": {"against": METHODS},
    "experiments": SCENARIO
    | {"study": "none figure4 figure5 phases samples custom", "data": DATA, "average": "mean median", "trials": "1 200"}
    | {"metric": "usual error exact rank_agreement top_k precision recall seconds", "x": SWEPT, "y": f"none {SWEPT}"}
    | {"methods": f"[] {METHODS} oracle"},
    "audit": {"data": DATA, "method": METHODS, "scale": "score weight elo"},
    "weights": {"L": "1 inf"},
    "perfect_crime": {"alpha": "0.05 0.95"},
    "cycles": {"factor": "0.05 20"},
    "algorithm": {"step": "1 6", "walk": "0 30"},
    "cut_majority": {"gamma": "0.0 0.5"},
    "one_quarter": {"gamma": "0.0 0.5"},
    "defences": {"case": "few long outvoted stealth whole", "seed": "0 1000000000"},
}


@pytest.fixture
def follow(monkeypatch):
    """Opens a link, and returns the page and its Address."""
    made, make = [], address.Address.__init__
    monkeypatch.setattr(address.Address, "__init__", lambda self, *given: (made.append(self), make(self, *given))[1])
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)  # a page that is run alone knows no others

    def follow(name, link):
        page = AppTest.from_file(next((Path(__file__).parents[1] / "pages").glob(f"**/{name}.py")), default_timeout=120)
        page.query_params.update(parse_qsl(f"v=1&{link}"))
        assert not page.run().exception
        return page, made[-1]

    return follow


@pytest.mark.parametrize("name", LINKS)
def test_a_link_opens_with_every_value(follow, name):
    page, opened = follow(name, LINKS[name])
    assert not page.warning
    assert address.query(opened.values).items() >= dict(parse_qsl(LINKS[name])).items()
    for field, texts in VALUES[name].items():
        assert [text for text in texts.split() if not opened.parse({field: text})] == [], field


def test_a_playground_link_names_the_same_draw(follow):
    _, opened = follow("playground", LINKS["playground"])
    scenario = rc.simulate(**{name: opened[name] for name in SCENARIO})
    assert scenario.error(rc.rank(scenario.data, "hmm").scores) == pytest.approx(0.561797, abs=1e-6)


def test_a_game_link_holds_the_same_game(follow):
    game = Game.from_token(follow("adversary", LINKS["adversary"])[1]["game"])
    assert (game.target, game.budget, game.moves) == (6, 3, ((0, 6, 5), (0, 6, 4), (1, 2, None)))
    assert [rc.rank(game.data, method).ranks[6] for method in ("asr", "hmm", "lp")] == [2, 2, 5]
    assert game.to_token() == GAME


def test_a_sweep_link_runs_the_same_sweep(follow):
    (job,) = follow("experiments", LINKS["experiments"])[0].session_state.jobs.values()
    with ThreadPoolExecutor(1) as executor:
        error = tidy(job.plan.run(executor)).groupby(["method", "L", "gamma"]).error.mean()["hmm"]
    assert error.index.tolist() == [(100, 0.1), (100, 0.3), (math.inf, 0.1), (math.inf, 0.3)]
    assert error.tolist() == pytest.approx([0.31978, 0.67472, 0.32454, 0.6534], abs=1e-5)


@pytest.mark.parametrize("size", ["1e300", "1e13", "nan"])
def test_a_number_too_large_to_count_gives_way_to_the_default(follow, size):
    page, opened = follow("weights", f"L={size}")
    assert "no usable value for L" in page.warning[0].value
    assert opened["L"] == opened.defaults["L"]


def test_the_largest_count_that_a_link_takes_can_be_drawn(follow):
    assert not follow("weights", f"L={address.MAX_SAMPLES}")[0].warning
