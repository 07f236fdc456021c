"""Pages keep their place through the menu, Back, Forward, reload and a restart of the server."""

import re

import pytest
from playwright.sync_api import expect

from robust_core.teaching.game import Game
from tests.browser.driver import Server, choose, nudge, open_from_menu, press, settle, slider, visit

SWEEP = "/experiments?study=custom&n=12&x_values=0.1+0.3&trials=1&methods=hmm&seed=4"
# As WCAG 2 defines it, with each translucent background painted over those behind it.
CONTRAST = """(button) => {
    const text = button.querySelector("p"), paint = new OffscreenCanvas(1, 1).getContext("2d"), layers = [];
    for (let at = text; at; at = at.parentElement) layers.unshift(getComputedStyle(at).backgroundColor);
    const luminance = (colours) => {
        for (const colour of colours) (paint.fillStyle = colour), paint.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
            .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const ratio = luminance(layers) / luminance([getComputedStyle(text).color]);
    return Math.max(ratio, 1 / ratio);
}"""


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


def test_an_open_tab_outlives_its_server(page, tmp_path):
    with Server() as server:
        arrive(page, f"{server.url}/adversary")
        page.get_by_text("Budget, saving and opening").click()
        (file := tmp_path / "game.json").write_text(Game.deal(budget=3).to_json())
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_text("0 of 3")).to_be_visible()
        server.restart(page)
        with page.expect_download() as download:
            press(page, "Save as a file")
        assert Game.from_json(download.value.path().read_text()).budget == 3
        press(page, "Delete pair")
        expect(page.get_by_text("1 of 3")).to_be_visible()

        arrive(page, server.url + SWEEP)
        choose(page, "Measure", "Rank agreement")
        server.restart(page)
        nudge(page, "Trials of each")
        expect(page.get_by_text("Finished: 4 of 4")).to_be_visible()
        expect(page).to_have_url(re.compile("metric=rank_agreement.*trials=2"))
        page.goto("about:blank")


def test_a_deep_link_works_on_a_fresh_server(page):
    with Server() as server:
        visit(page, f"{server.url}/cycles")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        expect(page.get_by_test_id("stHeader")).to_contain_text("Lessons")
        assert not page.get_by_test_id("stException").count()
        page.goto("about:blank")


def test_on_a_phone_the_menu_closes_behind_a_choice(app, page):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, f"{app}/adversary")
    for name in "Experiments", "Experiments":
        page.get_by_test_id("stExpandSidebarButton").click()
        page.get_by_test_id("stSidebarNavLink").filter(has_text=name).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_chosen_buttons_have_a_contrast_of_4_5(app, page, scheme):
    page.emulate_media(color_scheme=scheme)
    arrive(page, app + SWEEP)
    expect(page.locator(".st-key-studies .stColumn").first).to_have_css("min-width", "135px")  # the app's styles are in
    for name in "Your own sweep", "Mean":
        button = page.locator("button", has_text=name).first
        for pointed_at in page.get_by_role("heading", level=1), button:
            pointed_at.hover()
            page.wait_for_function("button => !button.getAnimations().length", arg=button.element_handle())
            assert button.evaluate(CONTRAST) >= 4.5, name
