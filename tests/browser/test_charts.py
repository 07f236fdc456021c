"""Plotly figures on the pages change in place, and follow the window and the theme."""

from playwright.sync_api import expect

from tests.browser.driver import Server, choose, nudge, visit

# Notes what each change to the page leaves of a chart: how many plots it has, and whether its marks are drawn.
WATCH = """([chart, marks]) => {
    globalThis.states = new Set();
    const count = (part) => document.querySelectorAll(`${chart} ${part}`).length;
    new MutationObserver(() => states.add(`${count(".js-plotly-plot")} ${count(marks) ? "drawn" : "blank"}`))
        .observe(document, { subtree: true, childList: true });
}"""


def test_the_curves_of_a_running_sweep_never_blink(app, page):
    page.goto(f"{app}/experiments?study=custom&n=200&trials=200&methods=consensus")
    page.wait_for_selector(".st-key-curves .point")
    page.evaluate(WATCH, [".st-key-curves", ".point"])
    band = page.locator(".st-key-curves .js-fill").first
    for _ in range(3):
        expect(band).not_to_have_attribute("d", band.get_attribute("d"))
    assert page.evaluate("[...states]") == ["1 drawn"]


def test_a_move_in_the_game_moves_the_bars_without_a_blink(app, page):
    visit(page, f"{app}/adversary")
    bar = page.locator(".st-key-weights .bars").last.locator("path").first
    before = bar.get_attribute("d")
    page.evaluate(WATCH, [".st-key-weights", ".point"])
    nudge(page, "wins over", "End")
    expect(bar).not_to_have_attribute("d", before)
    assert page.evaluate("[...states]") == ["1 drawn"]


def test_a_chart_that_changes_back_has_all_its_labels_again(app, page):
    visit(page, f"{app}/audit?tab=voters&voter=0")  # who moves few items, so most have no label for their old place
    labels = page.locator(".st-key-without .textpoint text")
    labels.first.wait_for()
    few = labels.all_text_contents()
    choose(page, "Voter", "taster 41")
    expect(labels).not_to_have_text(few)
    many = labels.all_text_contents()
    assert len(many) > len(few)
    for step, expected in (page.go_back, few), (page.go_forward, many):
        step()
        expect(labels).to_have_text(expected)


def test_a_chart_follows_the_theme_and_the_window(app, page):
    visit(page, f"{app}/adversary")
    ink, inks = "(heading) => getComputedStyle(heading).color", set()
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
        inks.add(colour := page.locator("h1").evaluate(ink))
        expect(page.locator(".st-key-weights .xtitle")).to_have_css("fill", colour)
    assert len(inks) == 2
    for width in 400, 1200:
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function("""() => {
            const width = (part) => document.querySelector(part).clientWidth;
            return Math.abs(width(".st-key-weights .main-svg") - width(".rr-scores")) <= 1;
        }""")


def test_charts_are_drawn_when_the_app_is_served_under_a_path(page):
    with Server(path="/class/today") as server:
        visit(page, f"{server.url}/adversary")
        expect(page.locator(".st-key-weights .point")).to_have_count(16)
        page.goto("about:blank")
