import numpy as np
import pytest
from playwright.sync_api import expect

import robust_core as rc
from tests.browser.driver import NETWORK
from tests.browser.staging import PHONE, expect_errors, open_stage, rest, slider, spot

VIEW = f"[{NETWORK}.getScale(), {NETWORK}.getViewPosition()]"
SCROLLED = "document.querySelector('[data-testid=stMain]').scrollTop > 50"


@pytest.fixture
def phone(browser):
    with browser.new_context(**PHONE) as context:
        yield context.new_page()


def swipe(page, start, end):
    touch = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(np.linspace(start, end, 12).tolist()):
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_swipe_over_the_graph_scrolls_the_page(app, phone):
    open_stage(phone, app)
    before, box = phone.evaluate(VIEW), phone.locator(".rr-canvas").bounding_box()
    swipe(phone, (200, box["y"] + 220), (200, box["y"] + 20))
    phone.wait_for_function(SCROLLED)
    assert phone.evaluate(VIEW) == before


def test_the_wheel_scrolls_the_page_and_zooms_only_with_ctrl(app, page):
    page.set_viewport_size({"width": 1440, "height": 600})
    open_stage(page, app)
    before = page.evaluate(VIEW)
    page.locator(".rr-canvas").hover()
    page.mouse.wheel(0, 100)
    page.wait_for_function(SCROLLED)
    assert page.evaluate(VIEW) == before
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.wait_for_function(f"{NETWORK}.getScale() > {before[0]}")


def test_a_finger_drags_a_slider_with_the_graph_in_sight(app, phone):
    open_stage(phone, app)
    for part in phone.locator(".rr-canvas"), slider(phone, "Items"), slider(phone, "Corruption rate"):
        expect(part).to_be_in_viewport(ratio=1)
    swipe(phone, spot(phone, "Corruption rate", 0.2), spot(phone, "Corruption rate", 1.1))
    expect_errors(phone, rc.simulate(gamma=0.5))
    rest(phone)
    assert "gamma=0.5" in phone.url and phone.evaluate("document.documentElement.scrollWidth") == 390


def test_a_tap_chooses_an_item(app, phone):
    open_stage(phone, f"{app}/?n=8&p=0.8")
    phone.locator(".rr-canvas canvas").tap(position=phone.evaluate(f"{NETWORK}.canvasToDOM({NETWORK}.getPosition(2))"))
    expect(phone.get_by_text("3: place")).to_be_visible()


def test_a_click_just_off_a_marked_pair_never_goes_to_a_faint_one(app, page):
    data = (scenario := rc.simulate()).data
    lies = np.column_stack([data.a, data.b])[scenario.is_corrupted].tolist()
    open_stage(page, app)
    hits = page.evaluate(
        f"""(pairs) => pairs.flatMap((pair) => {{
            const [a, b] = pair.map((item) => {NETWORK}.canvasToDOM({NETWORK}.getPosition(item)));
            const [dx, dy] = [b.x - a.x, b.y - a.y], off = 2 / Math.hypot(dx, dy);
            return [0.3, 0.4, 0.5, 0.6, 0.7]
                .map((t) => ({{x: a.x + t * dx - off * dy, y: a.y + t * dy + off * dx}}))
                .map((spot) => [pair, document.querySelector(".rr-graph").itemsAt(spot)]);
        }})""",
        lies,
    )
    on_pairs = [(pair, hit) for pair, hit in hits if len(hit) != 1]
    assert all(hit in lies for _, hit in on_pairs)
    assert np.mean([pair == hit for pair, hit in on_pairs]) > 0.75  # the rest are nearer another marked pair
