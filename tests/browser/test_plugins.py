"""`robust-rank app --plugin FILE.py`, in the game and in the experiments."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import COMMAND, Server, choose, press, visit

MARKED_UP = "a <b>bold</b> **or** $x$"
PLUGIN = f"""
import numpy as np


def win_count(data):
    return np.log1p(np.bincount(data.a, data.wins_a, data.n_items) + np.bincount(data.b, data.wins_b, data.n_items))


def broken(data):
    raise RuntimeError("no <i>luck</i>")


def reverse_first(honest, truth, gamma, rng):
    honest.wins_a[0], honest.wins_b[0] = honest.wins_b[0], honest.wins_a[0]
    return honest


def clumsy(honest, truth, gamma, rng):
    raise RuntimeError("tripped")


globals()[{MARKED_UP!r}] = lambda data: -win_count(data)
"""


@pytest.fixture(scope="module")
def plugged(browser, tmp_path_factory):
    (file := tmp_path_factory.mktemp("plugin") / "mine.py").write_text(PLUGIN)
    with Server([*COMMAND, "--plugin", str(file)]) as server:
        yield server.url


def test_the_game_is_played_against_a_plug_in_and_by_one(plugged, page):
    visit(page, f"{plugged}/adversary")
    expect(page.get_by_role("row", name="win_count")).to_contain_text("Not yet")
    expect(page.get_by_role("row", name=MARKED_UP)).to_be_visible()
    expect(page.get_by_role("row", name="broken")).to_contain_text("Failed")
    expect(page.get_by_text("RuntimeError: no <i>luck</i>")).to_be_visible()
    choose(page, "Playing against", "broken")
    choose(page, "Playing against", "bold")
    expect(page.locator(".st-key-weights .legendtext").last).to_have_text(MARKED_UP)
    choose(page, "Let an attack make the moves", "clumsy")
    expect(page.get_by_text(re.compile("The attack 'clumsy' failed.*tripped"))).to_be_visible()
    choose(page, "Let an attack make the moves", "reverse_first")
    expect(page.get_by_text("1 of 2")).to_be_visible()


def test_a_sweep_of_ones_own_runs_plug_ins(plugged, page):
    page.goto(f"{plugged}/experiments?study=custom&n=12&trials=1&x=attack&x_values=cut+reverse_first+clumsy")
    expect(page.get_by_text("Finished: 3 of 3")).to_be_visible()
    names = ["HMM", "LP", "Consensus", "win_count", "broken", MARKED_UP]
    expect(page.locator(".st-key-curves .legendtext")).to_have_text([*names, "Middle half of trials"])
    expect(page.locator(".st-key-curves .xtick")).to_contain_text(["reverse_first", "clumsy"])
    expect(page.get_by_text("8 of 18 runs failed")).to_be_visible()
    expect(page.get_by_text(re.compile("no <i>luck</i>"))).to_contain_text("tripped")
    page.reload()
    expect(page.locator(".st-key-curves .legendtext")).to_have_text([*names, "Middle half of trials"])


def test_a_ready_made_experiment_runs_plug_ins(plugged, page):
    page.goto(f"{plugged}/experiments?study=samples")
    choose(page, "Attack", "reverse_first")
    expect(page).to_have_url(re.compile("own_attack=reverse_first"))
    expect(page.locator(".st-key-curves .legendtext", has_text="win_count")).to_be_visible()
    press(page, "Stop")
    page.get_by_text("The Python that reproduces this").click()
    expect(page.get_by_test_id("stCode")).to_contain_text(re.compile("'mine.py'.*win_count.*'reverse_first'", re.S))
