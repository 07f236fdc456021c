import json

import pandas as pd
import pytest
from playwright.sync_api import expect

import robust_core as rc
from robust_core.simulation.samples import SAMPLES
from tests.browser.driver import choose, click_graph, press, settle, visit
from tests.diagnostics.test_patterns import matches
from tests.helpers import AWKWARD_NAMES, awkward_votes


def upload(page, app, text):
    visit(page, f"{app}/audit?data=own")
    page.locator("input[type=file]").set_input_files(
        {"name": "<b>.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    expect(page.get_by_text("In use: <b>.csv")).to_be_visible()
    settle(page)


def open_tab(page, name):
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
    settle(page)


def download(page, label, path):
    with page.expect_download() as started:
        press(page, label)
    started.value.save_as(path)
    return path


def assert_names_are_text(page):
    assert not page.locator("img[src=x], img[src*=localhost], a[href*=localhost], .katex, .rr-graph b").count()


def said(page, text):
    return expect(page.get_by_text(text).first)


def test_the_findings_are_pictures_and_each_can_be_acted_on(app, page):
    visit(page, f"{app}/audit?data=arena")
    said(page, "A bloc of accounts favours an item").to_be_in_viewport()
    expect(page.locator(".js-plotly-plot").first).to_be_in_viewport()
    page.get_by_role("button", name="Leave them out").first.dblclick()
    said(page, "Your changes: left out user").to_be_visible()
    settle(page)
    said(page, "A bloc of accounts").to_be_hidden()
    said(page, "Undo the last").to_be_hidden()
    press(page, "Leave it out")
    said(page, "A burst of results").to_be_hidden()
    page.go_back()
    said(page, "A burst of results").to_be_visible()
    press(page, "Undo my changes")
    press(page, "Trust them")
    said(page, "Trusted in full").to_be_visible()


def test_overrules_outlast_methods_samples_and_reloads(app, page):
    visit(page, f"{app}/audit?method=majority&tab=pairs")
    expect(page.locator(".rr-legend")).to_contain_text("Pruned (3)")
    press(page, "Keep this pair")
    expect(page.locator(".rr-legend")).to_contain_text("Pruned (2)")
    choose(page, "Method", "HMM")
    open_tab(page, "Findings")
    said(page, "One voter decides first place").to_be_visible()
    open_tab(page, "Pairs")
    press(page, "Prune this pair")
    expect(page.locator(".rr-legend")).to_contain_text("Pruned (1)")
    choose(page, "Data", "An honest tea tasting")
    said(page, "Your changes").to_be_hidden()
    choose(page, "Data", "A rigged tea tasting")
    page.reload()
    said(page, "Your changes: pruned").to_be_visible()


def test_any_voter_can_be_found_and_two_clicks_leave_out_one(app, page):
    last = rc.audit(SAMPLES["arena"].make()).voters.table.index[-1]
    visit(page, f"{app}/audit?data=arena&tab=voters")
    page.get_by_label("Search all").fill(last)
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="Voter")).to_have_value(last)
    settle(page)
    page.get_by_role("button", name="Leave this voter out").dblclick(delay=200)
    said(page, f"Your changes: left out {last}.").to_be_visible()
    said(page, "Leave this voter out").to_be_hidden()


def test_a_period_is_ranked_with_home_advantage_and_saved_as_elo(app, page, tmp_path):
    games = matches(1, home=0.8).assign(date=pd.date_range("2001", periods=6000))
    upload(page, app, games.to_csv(index=False))
    press(page, "Allow for it")
    said(page, "Adjusted for side").to_be_visible()
    page.get_by_label("From", exact=True).fill("2010")
    page.keyboard.press("Enter")
    said(page, "Selected from 2010").to_be_visible()
    choose(page, "Scale", "Elo points")
    open_tab(page, "Downloads")
    saved = pd.read_csv(download(page, "Leaderboard (CSV)", tmp_path / "a.csv"), encoding="utf-8-sig")
    wanted = rc.rank(games[games.date >= "2010"], adjust=["side"]).table_on("elo")
    assert list(saved.elo) == pytest.approx(list(wanted.elo))


def test_thin_data_is_not_called_clean(app, page):
    visit(page, f"{app}/audit?data=thin")
    said(page, "too thin").to_be_visible()


def test_an_upload_stays_with_its_visitor_and_its_names_stay_text(app, page, new_page, tmp_path):
    upload(page, app, awkward_votes().to_csv(index=False))
    assert_names_are_text(page)
    open_tab(page, "Leaderboard")
    expect(page.locator(".ytick")).to_have_count(len(AWKWARD_NAMES))
    assert set(page.locator(".ytick").all_text_contents()) == set(AWKWARD_NAMES)
    for tab in "Pairs", "Voters", "Downloads":
        open_tab(page, tab)
        assert_names_are_text(page)
    assert "'=1+1" in set(
        pd.read_csv(download(page, "Leaderboard (CSV)", tmp_path / "a.csv"), encoding="utf-8-sig")["item"]
    )
    assert json.loads(download(page, "Everything (JSON)", tmp_path / "a.json").read_text())["version"] == 1

    report = new_page()
    report.goto(download(page, "Report (HTML)", tmp_path / "a.html").as_uri())
    expect(report.get_by_role("heading", name="Ranking audit of <b>.csv")).to_be_visible()
    report.locator(".rr-legend").scroll_into_view_if_needed()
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
    expect(page.locator(".rr-errors .rr-value")).to_have_count(6)
    click_graph(page, 0)
    expect(page.get_by_text("truly place")).to_be_visible()
    assert_names_are_text(page)
    visit(stranger := new_page(), page.url)
    expect(stranger.get_by_text("no upload")).to_be_visible()
    page.get_by_role("link", name="Audit").click()
    expect(page.get_by_text("3,900 votes on 6 items")).to_be_visible()


def test_pasted_votes_are_ranked(app, page):
    visit(page, f"{app}/audit?data=own")
    page.get_by_label("Or paste a table").fill("winner\tloser\nA\tB\nC\tD\n")
    page.keyboard.press("Control+Enter")
    open_tab(page, "Leaderboard")
    said(page, "cannot be compared").to_be_visible()
    for tab in "Pairs", "Voters":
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
