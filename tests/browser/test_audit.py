import json

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import choose, click_graph, press, settle, visit
from tests.helpers import AWKWARD_NAMES, awkward_votes


def upload(page, app, text):
    visit(page, f"{app}/audit?data=own")
    page.locator("input[type=file]").set_input_files(
        {"name": "<b>.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    expect(page.get_by_text("In use: <b>.csv")).to_be_visible()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def download(page, label, path):
    with page.expect_download() as started:
        press(page, label)
    started.value.save_as(path)
    return path


def assert_names_are_text(page):
    assert not page.locator("img[src=x], img[src*=localhost], a[href*=localhost], .katex, .rr-graph b").count()


def test_the_planted_manipulation_is_found_and_can_be_overruled(app, page):
    visit(page, f"{app}/audit")
    expect(page.get_by_text("A plain fit puts Rooibos first; consensus puts Darjeeling first")).to_be_visible()
    open_tab(page, "Pairs")
    expect(page.locator(".rr-legend")).to_contain_text("Pruned (3)")
    press(page, "Keep this pair")
    expect(page.locator(".rr-legend")).to_contain_text("Pruned (2)")
    expect(page.get_by_text("Rooibos from 10 to 7")).to_be_visible()
    press(page, "Undo my changes")
    open_tab(page, "Voters")
    choose(page, "Voter", "taster 41")
    press(page, "Leave this voter out")
    expect(page.get_by_text("Your changes: left out taster 41")).to_be_visible()
    expect(page.get_by_text("A plain fit puts")).to_have_count(0)


def test_thin_data_is_not_called_clean(app, page):
    visit(page, f"{app}/audit?data=thin")
    expect(page.get_by_text("too thin").first).to_be_visible()


def test_an_upload_stays_with_its_visitor_and_its_names_stay_text(app, page, new_page, tmp_path):
    upload(page, app, awkward_votes().to_csv(index=False))
    expect(page.locator(".ytick")).to_have_count(len(AWKWARD_NAMES))
    assert set(page.locator(".ytick").all_text_contents()) == set(AWKWARD_NAMES)
    for tab in "Pairs", "Detection and fragility", "Voters", "Downloads":
        open_tab(page, tab)
        assert_names_are_text(page)
    assert "'=1+1" in set(pd.read_csv(download(page, "Leaderboard (CSV)", tmp_path / "a.csv"))["item"])
    assert json.loads(download(page, "Everything (JSON)", tmp_path / "a.json").read_text())["version"] == 1

    report = new_page()
    report.goto(download(page, "Report (HTML)", tmp_path / "a.html").as_uri())
    expect(report.locator(".rr-legend")).to_contain_text("Pruned (1)")
    assert set(report.locator(".ytick").all_text_contents()) >= set(AWKWARD_NAMES)
    spot = (
        "(() => { const n = document.querySelector('.rr-graph').network; return n.canvasToDOM(n.getPosition(%d)) })()"
    )
    tips = set()
    for item in range(len(AWKWARD_NAMES)):
        report.locator(".rr-canvas canvas").hover(position=report.evaluate(spot % item))
        report.wait_for_timeout(300)
        tips.add(report.locator(".vis-tooltip").text_content())
    assert tips == set(AWKWARD_NAMES)
    assert_names_are_text(report)

    page.get_by_role("link", name="Attack this data").click()
    expect(page.locator(".bartext")).to_have_count(6)
    click_graph(page, 0)
    expect(page.get_by_text("truly place")).to_be_visible()
    assert_names_are_text(page)
    visit(stranger := new_page(), page.url)
    expect(stranger.get_by_text("no upload")).to_be_visible()
    page.get_by_role("link", name="Audit").click()
    expect(page.get_by_text("3,900 votes on 6 items")).to_be_visible()


def test_unclear_columns_are_asked_for(app, page):
    upload(page, app, "p,q\nA,B\nA,B\nB,A\n")
    expect(page.get_by_text("Which columns are which?")).to_be_visible()
    for role, column in ("Winner", "q"), ("Loser", "p"):
        page.get_by_test_id("stMultiSelect").filter(has_text=role).first.get_by_role("combobox").click()
        page.get_by_role("option", name=column, exact=True).click()
        page.keyboard.press("Escape")
        settle(page)
    press(page, "Read it this way")
    expect(page.locator(".ytick")).to_have_text(["B", "A"])


def test_pasted_votes_are_ranked(app, page):
    visit(page, f"{app}/audit?data=own")
    page.get_by_label("Or paste a table").fill("winner\tloser\nA\tB\nC\tD\n")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("cannot be compared")).to_be_visible()
    for tab in "Pairs", "Detection and fragility", "Voters":
        open_tab(page, tab)
        assert not page.get_by_test_id("stException").count()


def test_an_upload_can_be_removed_at_once_or_after_a_page_switch(app, page):
    upload(page, app, "winner,loser\nX,Y")
    page.get_by_role("button", name="Remove <b>.csv").click()
    expect(page.get_by_text("Any ordinary table will do")).to_be_visible()
    upload(page, app, "winner,loser\nX,Y")
    page.get_by_role("link", name="Experiments").click()
    expect(page.get_by_role("heading", name="Experiments")).to_be_visible()
    page.get_by_role("link", name="Audit").click()
    press(page, "Remove it")
    expect(page.get_by_text("Any ordinary table will do")).to_be_visible()


def test_ballots_from_a_form_are_read_with_the_pickers(app, page):
    upload(page, app, "Timestamp,Ada,Bo,Cy\n9:00,2,1,3\n9:01,3,1,2\n9:02,1,2,3")
    choose(page, "Each row holds", "Rankings, a column for each item")
    for name in "Ada", "Bo", "Cy":
        page.get_by_role("combobox", name="Columns of positions").fill(name)
        page.keyboard.press("Enter")
        settle(page)
    page.keyboard.press("Escape")
    press(page, "Read it this way")
    expect(page.get_by_text("Bo is first")).to_be_visible()
