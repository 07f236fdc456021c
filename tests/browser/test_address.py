"""Pages keep their place through the menu, Back, Forward, reload and a restart of the server."""

import re

import pytest
from playwright.sync_api import expect

from robust_core.teaching.game import Game
from tests.browser.driver import Server, choose, nudge, open_from_menu, press, settle, slider, visit

SWEEP = "/experiments?study=custom&n=12&x_values=0.1+0.3&trials=1&methods=hmm&seed=4"


def arrive(page, url):
    visit(page, url)
    expect(page).to_have_url(re.compile(r"\?v=1&"))
    return page.url


def test_each_move_and_each_page_is_one_entry_in_the_history(app, page):
    trail = [arrive(page, app + SWEEP)]
    nudge(page, "Trials of each")
    expect(page).to_have_url(re.compile("trials=2"))
    trail.append(page.url)
    for name, path in ("Audit", "audit"), ("Playground", ""), ("Be the adversary", "adversary"):
        open_from_menu(page, name)
        expect(page).to_have_url(re.compile(f"{app}/{path}\\?v=1&"))
        trail.append(page.url)
    for url in trail[-2::-1]:
        page.go_back()
        settle(page)
        expect(page).to_have_url(url)
    expect(page.get_by_text("Finished: 2 of 2")).to_be_visible()
    expect(slider(page, "Trials of each")).to_have_value("1")
    page.go_forward()
    expect(slider(page, "Trials of each")).to_have_value("2")
    open_from_menu(page, "Audit")
    open_from_menu(page, "Experiments")
    expect(page).to_have_url(trail[1])


def test_back_from_a_trial_returns_to_its_sweep(app, page):
    sweep = arrive(page, app + SWEEP)
    expect(page.get_by_text("Finished: 2 of 2")).to_be_visible()
    settle(page)
    page.locator(".st-key-trials .point").last.click(force=True)
    expect(page).to_have_url(re.compile(f"{app}/\\?v=1&n=12&.*gamma=0.3&.*seed=4&"))
    expect(page.get_by_text("Hide the truth")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Finished: 2 of 2")).to_be_visible()
    settle(page)
    assert page.url == sweep


def test_a_choice_whose_text_changes_is_still_understood(app, page):
    page.goto(f"{app}/experiments?study=figure4")
    expect(page.get_by_role("combobox", name="Measure")).to_have_value("Usual: L1 error")
    press(page, "Phase diagram")
    page.get_by_role("button", name="Stop", exact=True).last.click()
    expect(page.get_by_text("Stopped:")).to_be_visible()
    assert "metric=usual" in page.url


@pytest.mark.parametrize("size", ["1e300", "1e19", "nan"])
def test_a_number_too_large_to_count_is_refused(app, page, size):
    visit(page, f"{app}/weights?L={size}")
    expect(page.get_by_text("no usable value for L")).to_be_visible()


def test_an_open_tab_outlives_its_server(page):
    with Server() as server:
        arrive(page, f"{server.url}/adversary")
        page.get_by_text("Budget, saving and opening").click()
        server.restart(page)
        with page.expect_download() as download:
            press(page, "Save as a file")
        assert Game.from_json(download.value.path().read_text()) == Game.deal()

        arrive(page, server.url + SWEEP)
        choose(page, "Measure", "Rank agreement")
        server.restart(page)
        nudge(page, "Trials of each")
        expect(page.get_by_text("Finished: 4 of 4")).to_be_visible()
        expect(page).to_have_url(re.compile("metric=rank_agreement.*trials=2"))
        page.goto("about:blank")
