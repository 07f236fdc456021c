import math
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import NETWORK
from tests.browser.staging import key, open_stage, rest

LESSONS = {
    "weights": "10 times smaller",
    "perfect_crime": "No, never",
    "cycles": "At least one is a lie, but not which",
    "algorithm": "It cannot prune at all",
    "cut_majority": "About one in a hundred",
    "one_quarter": "Any γ below 1/4",
    "defences": "Yes, it can do much worse",
    "rigged_votes": "It sees little or nothing",
}
DRAWN = f"[{NETWORK}.getPositions(), {NETWORK}.body.data.edges.getIds().sort()]"


def press(page, name):
    page.get_by_role("button", name=name).click()
    rest(page)


def test_the_lessons_lead_from_one_to_the_next(app, page):
    page.goto(f"{app}/weights")
    for place, (name, answer) in enumerate(LESSONS.items(), 1):
        expect(page).to_have_url(re.compile(f"/{name}\\?v=1"))
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{place}.")
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        rest(page)
        before, said = page.url, page.locator(".rr-stage").inner_text()
        if button := {"algorithm": "Forward", "defences": "Outvoted items"}.get(name):
            press(page, button)
        else:
            key(page, "", "End")
        assert page.url != before and page.locator(".rr-stage").inner_text() != said
        page.get_by_text(answer, exact=True).click()
        expect(page.get_by_test_id("stAlert")).to_contain_text("Correct.")
        page.get_by_role("link", name="→").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Be the adversary")


@pytest.mark.parametrize("lesson", ["perfect_crime?alpha=0.1", "cycles?factor=5", "cut_majority?gamma=0.4"])
def test_a_lesson_opens_its_own_graph_in_the_playground(app, page, lesson):
    open_stage(page, f"{app}/{lesson}")
    drawn, honest = page.evaluate(DRAWN), page.locator(".rr-legend > span").first.inner_text()
    page.get_by_role("link", name="Explore this").click()
    expect(page.get_by_text("Hide the truth")).to_be_visible()
    expect(page.locator(".rr-legend")).to_contain_text(honest)
    assert page.evaluate(DRAWN) == drawn


@pytest.mark.parametrize(("alpha", "said"), [(0.1, "look weaker"), (0.3, "no lie"), (0.6, "look stronger")])
def test_the_perfect_crime_is_told_as_it_is(app, page, alpha, said):
    open_stage(page, f"{app}/perfect_crime?alpha={alpha}")
    expect(page.get_by_text("S truly holds 30%")).to_contain_text(said)


def test_the_chosen_cycle_stays_as_its_odds_move(app, page):
    open_stage(page, f"{app}/cycles")
    page.locator(".rr-cycles select").select_option(index=2)
    rest(page)
    chosen = page.locator(".rr-cycles option:checked")
    items = set(re.findall(r"(\d) →", chosen.inner_text()))
    key(page, "", "End")
    expect(chosen).to_contain_text(re.compile("✗.*product 20"))
    assert set(re.findall(r"(\d) →", chosen.inner_text())) == items


def test_the_algorithms_numbers_can_be_checked_by_hand(app, page):
    open_stage(page, f"{app}/algorithm?step=2")
    expect(page.locator(".rr-code")).to_contain_text("cp.Problem")
    press(page, "Forward")
    said = page.get_by_text(re.compile("^[1-9] pairs share their blame")).inner_text()
    degree, n, threshold = map(float, re.search(r"ln ([\d.]+) / \(5 ln (\d+)\) = ([\d.]+),", said).groups())
    assert round(math.log(degree) / 5 / math.log(n), 2) == threshold
    for _ in range(3):
        press(page, "Forward")
    said = page.get_by_text("Theorem 3").inner_text()
    b, bound = map(float, re.search(r"b = ([\d.]+) .* is ([\d.]+) times", said).groups())
    assert b**2 * math.log(b) * math.sqrt(math.log(n) / 1565) == pytest.approx(bound, rel=1e-3)


def test_another_draw_always_holds_a_lie(app, page):
    open_stage(page, f"{app}/defences?case=long")
    for _ in range(8):
        press(page, "Another draw")
        expect(page.get_by_text(re.compile("This draw holds [1-9]"))).to_be_visible()
