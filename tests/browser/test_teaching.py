import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import robust_core as rc
from robust_core.teaching.game import ITEMS, Game
from tests.browser.driver import choose, click_graph, nudge, press, serve, settle, visit

LESSONS = {
    "weights": "10 times smaller",
    "perfect_crime": "No, never",
    "cycles": "At least one is a lie, but not which",
    "algorithm": "It cannot prune at all",
    "cut_majority": "About one in a hundred",
    "one_quarter": "Any γ below 1/4",
    "defences": "Yes, it can do much worse",
}


@pytest.mark.parametrize("path", ["adversary", "experiments", "audit", "cycles"])
def test_a_deep_link_works_on_a_fresh_server(page, path):
    with serve() as (url, _):
        visit(page, f"{url}/{path}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        expect(page.get_by_test_id("stHeader")).to_contain_text("Lessons")
        assert not page.get_by_test_id("stException").count()
        page.goto("about:blank")


def test_the_lessons_lead_from_one_to_the_next(app, page):
    visit(page, f"{app}/weights")
    for place, (name, answer) in enumerate(LESSONS.items(), 1):
        expect(page).to_have_url(re.compile(f"/{name}\\?v=1"))
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{place}.")
        settle(page)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        before = page.url
        if name == "algorithm":
            for step in range(2, 7):
                press(page, "Forward →")
                expect(page.get_by_text(f"Step {step} of 6")).to_be_visible()
            expect(page.get_by_text("Theorem 3")).to_be_visible()
            press(page, "← Back")
        if name == "defences":
            page.get_by_text("Outvoted items", exact=True).click()
        else:
            nudge(page, "", "End")
        expect(page).not_to_have_url(before)
        expect(page.locator(".rr-legend span, .bartext").first).to_be_visible()
        page.get_by_text(answer, exact=True).click()
        expect(page.get_by_test_id("stAlert")).to_contain_text("Correct.")
        page.get_by_role("link", name="→").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Be the adversary")


def test_a_lesson_opens_its_state_in_the_playground(app, page):
    visit(page, f"{app}/cut_majority?gamma=0.4")
    legend = page.locator(".rr-legend").text_content()
    page.get_by_role("link", name="Explore this").click()
    expect(page.get_by_text("Hide the truth")).to_be_visible()
    expect(page.locator(".rr-legend")).to_contain_text(legend.removesuffix("Attacked set S"))


def test_a_game_is_won_against_hmm_and_restored(app, page, new_page, tmp_path):
    game = Game.deal()
    visit(page, f"{app}/adversary")
    for rival in rc.rank(game.data, "hmm").scores.argsort()[-2:].tolist():
        click_graph(page, rival)
        nudge(page, f"wins over {ITEMS[rival]}", "End")
    expect(page.get_by_role("row", name="HMM")).to_contain_text("You win")
    expect(page.get_by_role("row", name="Consensus")).to_contain_text("Holds")
    expect(page.get_by_text("The odds multiply to")).to_contain_text("inconsistent")

    visit(by_link := new_page(), page.url)
    page.get_by_text("Budget, saving and opening").click()
    with page.expect_download() as download:
        press(page, "Save as a file")
    download.value.save_as(tmp_path / "game.json")
    visit(by_file := new_page(), f"{app}/adversary")
    by_file.get_by_text("Budget, saving and opening").click()
    by_file.locator("input[type=file]").set_input_files(tmp_path / "game.json")
    for restored in by_link, by_file:
        expect(restored.get_by_role("row", name="HMM")).to_contain_text("You win")
    press(by_link, "Undo")
    expect(by_link.get_by_text("1 of 2")).to_be_visible()
    visit(by_link, page.url.replace("game=e", "game=f"))
    expect(by_link.get_by_text("is damaged")).to_be_visible()


def test_a_sweep_runs_beside_another_visitor_and_stops_with_its_results(app, page, new_page):
    visit(other := new_page(), app)
    page.goto(f"{app}/experiments?study=custom&n=200&trials=200&methods=consensus")
    expect(page.locator(".scatterlayer .point").first).to_be_visible()
    nudge(other, "Corruption rate", "Home")
    expect(other.get_by_text("Corrupted: 0.0%")).to_be_visible()
    page.get_by_role("button", name="Stop", exact=True).last.click()
    expect(page.get_by_text(re.compile("Stopped: [1-9]"))).to_be_visible()
    with page.expect_download() as download:
        press(page, "Table (CSV)")
    table = pd.read_csv(download.value.path())
    assert 0 < len(table) < 1400 and table.error.notna().all()


def test_a_trial_opens_in_the_playground(app, page):
    page.goto(f"{app}/experiments?study=custom&n=15&x_values=0.1+0.3&trials=1&methods=hmm&seed=4")
    expect(page.get_by_text("Finished: 2 of 2")).to_be_visible()
    choose(page, "Measure", "Rank agreement")
    expect(page.locator(".st-key-trials .ytitle")).to_contain_text("Rank agreement")
    settle(page)
    page.locator(".st-key-trials .point").last.click(force=True)
    scenario = rc.simulate(n=15, gamma=0.3, seed=4)
    expect(page.locator(".bartext").nth(1)).to_have_text(f"{scenario.error(rc.rank(scenario.data, 'hmm').scores):.3f}")


def test_two_parameters_make_a_heat_map_and_a_typo_is_explained(app, page):
    page.goto(f"{app}/experiments?study=custom&n=12&x_values=0.1+0.3&y=L&y_values=5,+inf&trials=2")
    expect(page.locator(".heatmaplayer text")).to_have_count(4)
    page.goto(f"{app}/experiments?study=custom&x_values=0,1+lots")
    expect(page.get_by_text("'0,1' may be one number or two")).to_be_visible()


def test_the_cycle_box_follows_the_cycles(app, page):
    visit(page, f"{app}/cycles")
    box = page.get_by_test_id("stSelectbox").get_by_role("combobox")
    expect(box).to_have_value(re.compile("✓"))
    nudge(page, "", "End")
    expect(box).to_have_value(re.compile("✗"))


@pytest.mark.parametrize(
    ("values", "outcome"),
    [("10,20,50", "3 of 3 draws"), ("1,000 10,000", "2 of 2 draws"), ("1,565", "one number or two")],
)
def test_a_sweep_takes_values_as_people_type_them(app, page, values, outcome):
    visit(page, f"{app}/experiments?study=custom&x=L&trials=1&x_values={values}")
    expect(page.get_by_text(outcome)).to_be_visible()


def test_a_link_keeps_its_values_when_the_page_reruns_as_it_loads(app, page):
    for seed in range(6):  # so small a sweep ends, and reruns the page, at about its first paint
        page.goto(f"{app}/experiments?study=custom&n=15&x_values=0.1&trials=1&methods=hmm&seed={seed}")
        expect(page.get_by_text("Finished: 1 of 1")).to_be_visible()
        expect(page.get_by_test_id("stSliderThumbValue").nth(1)).to_have_text("15")
