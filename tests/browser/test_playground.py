import math
import random
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import robust_core as rc
from robust_core import views
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS
from robust_core.teaching.presets import PRESETS
from tests.browser.driver import NETWORK, Server, click_graph
from tests.browser.staging import expect_errors, key, open_stage, rest, slider, spot
from tests.helpers import awkward_votes

# As a teacher shared it. This must open the same draw in every later release.
LINK_VERSION_1 = (
    "/?v=1&n=20&p=0.5&L=100&alpha=0.3&gamma=0.2&attack=flip&graph=erdos_renyi&weights=skewed&skew=20.0&seed=7"
    "&max_cycle_length=4&threshold=auto&budget=1.0&confidence=0.9&epsilon=auto&data=simulated&shown=hmm"
    "&hide=False&many=False&focus=3"
)


def query(url):
    return dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))


def test_the_first_screen_is_alive_and_needs_no_scrolling(app, page):
    open_stage(page, app)
    expect_errors(page, rc.simulate())
    expect(page.locator(".rr-legend")).to_contain_text(re.compile("Corrupted, pruned.*Share of its cycles"))
    stage = page.locator(".rr-stage").bounding_box()
    assert stage["y"] + stage["height"] <= 900


@pytest.mark.parametrize(
    ("label", "name", "last"),
    [("Items", "n", 5), ("Pairs", "p", 1), ("Comparisons", "L", 1), ("Weight", "alpha", 0.999), ("Corr", "gamma", 0)],
)
def test_the_picture_follows_a_drag_and_the_address_its_release(app, page, label, name, last):
    open_stage(page, f"{app}/?n=20")
    expect(page).to_have_url(re.compile("v=1"))
    before, entries = page.url, page.evaluate("history.length")
    page.mouse.move(*spot(page, label, 0.4))
    page.mouse.down()
    page.mouse.move(*spot(page, label, 1 if name in ("p", "alpha") else 0), steps=12)
    expect_errors(page, rc.simulate(**{"n": 20, name: last}))
    assert page.url == before
    page.mouse.up()
    rest(page)
    assert float(query(page.url)[name]) == last and page.evaluate("history.length") == entries + 1
    page.go_back()
    expect_errors(page, rc.simulate(n=20))


def test_a_key_changes_the_errors_and_the_address_but_not_the_view(app, page, new_page):
    open_stage(page, app)
    page.get_by_role("button", name="+").click()
    view = f"[{NETWORK}.getScale(), {NETWORK}.getViewPosition(), {NETWORK}.getPositions()]"
    before = page.evaluate(view)
    key(page, "Corruption rate", "End")
    expect_errors(page, rc.simulate(gamma=0.5))
    assert page.evaluate(view) == before
    open_stage(other := new_page(), page.url)
    expect_errors(other, rc.simulate(gamma=0.5))


def test_a_version_1_link_opens_its_draw(app, page):
    open_stage(page, app + LINK_VERSION_1)
    expect(page.locator(".rr-legend")).to_contain_text("Honest (73)Corrupted, missed (19)")
    expect(page.locator(".rr-errors .rr-value").nth(1)).to_have_text("0.562")
    assert query(LINK_VERSION_1).items() <= query(page.url).items()


def test_play_draws_the_curves_and_a_link_holds_them(app, page, new_page):
    open_stage(page, f"{app}/?n=12")
    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile("gamma=0.5&.*curve=True"))
    rest(page)
    points = page.locator(".rr-curve polyline").first.get_attribute("points")
    assert len(points.split()) == 26
    open_stage(other := new_page(), page.url)
    expect(other.locator(".rr-curve polyline").first).to_have_attribute("points", points)


def test_a_clicked_pair_shows_its_evidence_and_the_truth_can_be_hidden(app, page):
    scenario = rc.simulate(n=10, p=0.7, gamma=0.12, L=math.inf)
    pair = np.flatnonzero(scenario.is_corrupted)[0]
    open_stage(page, f"{app}/?n=10&p=0.7&gamma=0.12&L=inf")
    click_graph(page, int(scenario.data.a[pair]), int(scenario.data.b[pair]))
    facts = page.get_by_text("x(e) = 1.00")
    expect(facts).to_contain_text(f"observed {scenario.data.observed[pair]:.1%}")
    expect(facts).to_contain_text(f"true {scenario.true_p[pair]:.1%}")
    expect(page.get_by_text("The odds multiply to")).to_contain_text("inconsistent")
    page.get_by_text("Hide the truth").click()
    expect(facts).not_to_contain_text("true")
    expect(page.locator(".rr-legend")).not_to_contain_text("Corrupted")


def test_a_link_holds_the_chosen_cycle(app, page, new_page):
    open_stage(page, app)
    first = page.locator(".rr-cycles .rr-text").inner_text()
    page.locator(".rr-cycles select").select_option(index=3)
    rest(page)
    open_stage(other := new_page(), page.url)
    assert (
        other.locator(".rr-cycles .rr-text").inner_text() == page.locator(".rr-cycles .rr-text").inner_text() != first
    )


def test_an_item_among_the_places_lights_up(app, page):
    weakest = int(rc.simulate(n=8).weights.argmin())
    open_stage(page, f"{app}/?n=8&p=0.8&gamma=0")
    page.locator(".rr-places .rr-item", has_text=str(weakest + 1)).first.click()
    expect(page.get_by_text(f"{weakest + 1}: place 8")).to_be_visible()


def test_the_failing_cut_lights_up(app, page):
    open_stage(page, f"{app}/?attack=whole_cut")
    page.get_by_role("button", name="Show the cut").click()
    expect(page.locator(".rr-legend")).to_contain_text("Failing cut")


def test_each_preset_applies(app, page):
    open_stage(page, app)
    for preset in list(PRESETS.values())[::-1]:
        page.get_by_role("combobox", name="Preset").select_option(label=preset.title)
        expect(page.get_by_text(preset.look_at)).to_be_visible()


def test_a_heavy_setting_is_drawn_before_the_lp_and_gives_way(app, page):
    page.goto(f"{app}/?n=500&gamma=0.25")
    expect(page.locator(".rr-errors .rr-value").nth(2)).to_have_text("…")
    key(page, "Corruption rate", "Home")
    expect_errors(page, rc.simulate(n=500, gamma=0))


def test_the_first_move_after_a_restart_counts(page):
    with Server() as server:
        open_stage(page, f"{server.url}/?n=12")
        server.restart(page)
        key(page, "Corruption rate", "End")
        expect_errors(page, rc.simulate(n=12, gamma=0.5))
        assert query(page.url)["gamma"] == "0.5"
        page.goto("about:blank")


def test_a_saved_page_needs_no_server(app, page, tmp_path):
    open_stage(page, f"{app}/?n=12&gamma=0.11")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a page").click()
    download.value.save_as(tmp_path / "saved.html")
    open_stage(page, (tmp_path / "saved.html").as_uri())
    expect_errors(page, rc.simulate(n=12, gamma=0.11))
    key(page, "Corruption rate", "End")
    expect_errors(page, rc.simulate(n=12, gamma=0.5))
    page.get_by_role("button", name="Play").click()
    expect(slider(page)).to_have_attribute("aria-valuetext", re.compile(r"0\.[0-4]"))


def test_names_stay_text_in_a_saved_page(page, tmp_path):
    truth = rc.rank(awkward_votes(), "asr")
    (tmp_path / "saved.html").write_text(views.saved_page("hmm", truth=truth), encoding="utf-8")
    open_stage(page, (tmp_path / "saved.html").as_uri())
    expect(page.locator(".rr-places")).to_contain_text("<img")
    assert not page.locator("img").count()


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("p=0.001", "too low to connect"),
        ("budget=0.004", "The smallest that works is"),
        ("n=banana&gamma=9", "no usable value for gamma, n"),
        ("data=own", "no upload"),
        ("v=2", "newer release"),
    ],
)
def test_what_cannot_be_drawn_is_explained(app, page, query, said):
    open_stage(page, f"{app}/?{query}")
    expect(page.get_by_text(said)).to_be_visible()


def test_random_and_extreme_settings_give_a_picture_or_a_reason(app, page):
    rng = random.Random(0)
    choices = {
        "n": [5, 6, 21, 40],
        "p": ["auto", 0.33, 1],
        "L": [1, 7, 100_000, "inf"],
        "alpha": [1e-9, 0.5, 0.999],
        "gamma": [0, 0.2, 0.5],
        "attack": list(ATTACKS),
        "graph": list(GRAPHS),
        "weights": list(WEIGHTS),
        "skew": [1, 10**6],
        "shown": ["asr", "lp", "consensus"],
        "tampered": ["", "0-1", "7"],
        "factor": [1, 20],
        "hide": [False, True],
        "focus": ["", "cut", "0", "0-1", "9999", "²"],
    }
    for _ in range(4):
        open_stage(page, f"{app}/?{urlencode({name: rng.choice(values) for name, values in choices.items()})}")
        expect(page.locator(".rr-legend span").or_(page.get_by_text("cannot be drawn")).first).to_be_visible()
        assert not page.get_by_test_id("stException").count(), page.url
