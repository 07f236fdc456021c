import math
import random
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

import robust_core as rc
from robust_core.experiments.evaluation import evaluate
from robust_core.simulation import ATTACKS, GRAPHS, WEIGHTS
from robust_core.teaching.presets import PRESETS
from tests.browser.driver import NETWORK, click_graph, nudge, press, settle, visit

# As a teacher shared it. This must open the same draw in every later release.
LINK_VERSION_1 = (
    "/?v=1&n=20&p=0.5&L=100&alpha=0.3&gamma=0.2&attack=flip&graph=erdos_renyi&weights=skewed&skew=20.0&seed=7"
    "&max_cycle_length=4&threshold=auto&budget=1.0&confidence=0.9&epsilon=auto&data=simulated&shown=hmm"
    "&hide=False&many=False&focus=3"
)


def expect_errors(page, scenario):
    methods = "asr", "hmm", "lp", "majority", "consensus", "oracle"
    expect(page.locator(".bartext")).to_have_text([f"{evaluate(scenario, m).metrics['error']:.3f}" for m in methods])


def test_the_first_screen_is_alive_and_needs_no_scrolling(app, page):
    visit(page, app)
    expect_errors(page, rc.simulate())
    expect(page.locator(".rr-legend")).to_contain_text("Corrupted, pruned")
    verdict = page.get_by_text("of the worst-hit item's").bounding_box()
    assert verdict["y"] + verdict["height"] <= 900


def test_a_slider_changes_the_errors_and_the_address_but_not_the_view(app, page, new_page):
    visit(page, app)
    page.locator(".rr-canvas").hover()
    page.mouse.wheel(0, -300)
    page.wait_for_timeout(200)
    view = f"[{NETWORK}.getScale(), {NETWORK}.getViewPosition(), {NETWORK}.getPositions()]"
    before = page.evaluate(view)
    nudge(page, "Corruption rate", "End")
    expect_errors(page, rc.simulate(gamma=0.5))
    assert page.evaluate(view) == before
    visit(other := new_page(), page.url)
    expect_errors(other, rc.simulate(gamma=0.5))


def test_a_version_1_link_opens_its_draw(app, page):
    visit(page, app + LINK_VERSION_1)
    expect(page.locator(".rr-legend")).to_contain_text("Honest (73)Corrupted, missed (19)")
    expect(page.locator(".bartext").nth(1)).to_have_text("0.562")
    assert page.url == app + LINK_VERSION_1


def test_a_clicked_pair_shows_its_evidence_and_the_truth_can_be_hidden(app, page):
    scenario = rc.simulate(n=10, p=0.7, gamma=0.12, L=math.inf)
    pair = np.flatnonzero(scenario.is_corrupted)[0]
    visit(page, f"{app}/?n=10&p=0.7&gamma=0.12&L=inf")
    click_graph(page, int(scenario.data.a[pair]), int(scenario.data.b[pair]))
    facts = page.get_by_text("x(e) = 1.00")
    expect(facts).to_contain_text(f"observed {scenario.data.observed[pair]:.1%}")
    expect(facts).to_contain_text(f"true {scenario.true_p[pair]:.1%}")
    expect(page.get_by_text("The odds multiply to")).to_contain_text("inconsistent")
    page.get_by_text("Hide the truth").click()
    expect(facts).not_to_contain_text("true")
    expect(page.locator(".rr-legend")).not_to_contain_text("Corrupted")


def test_a_point_in_the_chart_lights_its_item(app, page):
    weakest = int(rc.simulate(n=8).weights.argmin())
    visit(page, f"{app}/?n=8&p=0.8&gamma=0")
    page.locator(".scatterlayer .trace").last.locator(".point").nth(weakest).click(force=True)
    expect(page.get_by_text(f"{weakest + 1}: place 8")).to_be_visible()


def test_the_failing_cut_lights_up(app, page):
    visit(page, f"{app}/?attack=whole_cut")
    press(page, "Show the cut")
    expect(page.locator(".rr-legend")).to_contain_text("Failing cut")


def test_other_draws_appear_beside_this_one(app, page):
    visit(page, f"{app}/?n=12&many=True")
    expect(page.locator(".legendtext", has_text="Other draws")).to_be_visible()


def test_each_preset_applies(app, page):
    visit(page, app)
    for preset in list(PRESETS.values())[::-1]:
        page.get_by_role("combobox", name="Preset").click()
        page.get_by_role("option", name=preset.title).click()
        expect(page.get_by_text(preset.look_at)).to_be_visible()
        settle(page)


def test_a_heavy_setting_shows_progress_and_gives_way(app, page):
    page.goto(f"{app}/?n=500&gamma=0.25")
    expect(page.get_by_text(re.compile("Solving the LP|Searching for"))).to_be_visible()
    expect(page.locator(".rr-caption")).to_contain_text("Drawing")
    nudge(page, "Corruption rate", "Home")
    expect_errors(page, rc.simulate(n=500, gamma=0))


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
    visit(page, f"{app}/?{query}")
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
        "focus": ["", "cut", "0", "0-1", "9999", "²"],
    }
    for _ in range(10):
        visit(page, f"{app}/?{urlencode({name: rng.choice(values) for name, values in choices.items()})}")
        expect(page.locator(".rr-legend span").or_(page.get_by_text("cannot be drawn")).first).to_be_visible()
        assert not page.get_by_test_id("stException").count(), page.url
