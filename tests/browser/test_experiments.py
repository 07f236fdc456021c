import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import choose, open_from_menu, press, visit

LONG = "/experiments?study=custom&n=60&trials=200&methods=consensus"


def draws(page, state):
    progress = page.get_by_text(re.compile(f"{state}: [1-9]"))
    return int(progress.inner_text().split()[1].replace(",", ""))


def table_of(page):
    with page.expect_download() as download:
        press(page, "Table (CSV)")
    return pd.read_csv(download.value.path(), encoding="utf-8-sig")


def test_a_stopped_sweep_is_what_its_link_and_its_python_give_and_it_can_go_on(app, page, new_page):
    page.goto(app + LONG)
    draws(page, "Running")
    page.get_by_role("button", name="Stop", exact=True).last.click()
    stopped, table = draws(page, "Stopped"), table_of(page)
    assert len(table) == stopped < 1400
    page.get_by_text("The Python that reproduces this").click()
    expect(page.get_by_test_id("stCode")).to_contain_text(f"table.head({stopped})")

    visit(other := new_page(), page.url)
    assert draws(other, "Stopped") == stopped
    assert table_of(other).error.tolist() == table.error.tolist()
    press(page, "Go on")
    assert draws(page, "(Running|Finished)") >= stopped


def test_a_sweep_keeps_its_draws_through_another_page_and_another_experiment(app, page):
    page.goto(f"{app}/experiments?study=custom&n=12&x_values=0.1+0.3&trials=3&methods=hmm")
    assert draws(page, "Finished") == 6
    table = table_of(page)
    open_from_menu(page, "Be the adversary")
    open_from_menu(page, "Experiments")
    press(page, "Error against L")
    expect(page.get_by_text("of 270 draws")).to_be_visible()
    press(page, "Your own sweep")
    expect(page.get_by_text("Finished: 6 of 6")).to_be_visible()
    assert table_of(page).seconds.tolist() == table.seconds.tolist()  # a second run would take other times


def test_a_new_parameter_starts_from_its_own_values(app, page):
    page.goto(f"{app}/experiments?study=custom&n=12&x_values=0.1+0.3&trials=1&methods=hmm")
    choose(page, "Measure", "Rank agreement")
    expect(page.locator(".st-key-trials .ytitle")).to_contain_text("Rank agreement")
    choose(page, "Sweep", "Skew b")
    expect(page.get_by_text("Finished: 4 of 4")).to_be_visible()
    choose(page, "And, as a heat map", "Weights")
    expect(page.locator(".heatmaplayer text")).to_have_count(12)
    expect(page.locator(".st-key-trials .legendtext")).to_have_count(3)


def test_a_heat_maps_method_is_in_its_link(app, page, new_page):
    page.goto(f"{app}/experiments?study=custom&n=12&x_values=0.1+0.3&y=L&y_values=5,+inf&trials=2")
    expect(page.get_by_text("Finished: 8 of 8")).to_be_visible()
    cells = page.locator(".heatmaplayer text")
    expect(cells).to_have_count(4)
    first = cells.all_text_contents()
    choose(page, "Method to look into", "HMM")
    expect(cells).not_to_have_text(first)
    visit(other := new_page(), page.url)
    expect(other.locator(".heatmaplayer text")).to_have_text(cells.all_text_contents())


def test_an_upload_is_read_and_thinned_with_controls_on_this_page(app, page):
    visit(page, f"{app}/experiments?study=figure5&data=own")
    page.get_by_role("textbox").fill("x,y\nA,B\nB,C\nC,A")
    page.get_by_role("textbox").press("Control+Enter")
    expect(page.get_by_text("Use the pickers below")).to_be_visible()
    expect(page.get_by_text("Each row holds")).to_be_visible()
    expect(page.get_by_text("Share of pairs kept, p")).to_be_visible()


@pytest.mark.parametrize(
    ("values", "outcome"),
    [
        ("10,20,50", "3 of 3 draws"),
        ("1,000 10,000", "2 of 2 draws"),
        ("1,565", "one number or two"),
        ("lots", "Try: 10"),
    ],
)
def test_a_sweep_takes_values_as_people_type_them(app, page, values, outcome):
    visit(page, f"{app}/experiments?study=custom&x=L&trials=1&x_values={values}")
    expect(page.get_by_text(outcome)).to_be_visible()


def test_a_link_keeps_its_values_when_the_page_reruns_as_it_loads(app, page):
    for seed in range(3):  # so small a sweep ends, and reruns the page, at about its first paint
        page.goto(f"{app}/experiments?study=custom&n=15&x_values=0.1&trials=1&methods=hmm&seed={seed}")
        expect(page.get_by_text("Finished: 1 of 1")).to_be_visible()
        expect(page.get_by_test_id("stSliderThumbValue").nth(1)).to_have_text("15")
