"""Drive the live stage. The benchmarks use this too."""

from playwright.sync_api import expect

from robust_core.experiments.evaluation import CONTENDERS, evaluate

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def rest(page):
    page.wait_for_selector(".rr-stage[aria-busy=false]")


def open_stage(page, url):
    page.goto(url)
    rest(page)


def slider(page, label=""):
    return page.locator(".rr-stage").get_by_role("slider", name=label).first


def key(page, label, name):
    slider(page, label).press(name)
    rest(page)


def spot(page, label, share):
    """The point on a slider's track at this share of its range."""
    box, thumb = slider(page, label).bounding_box(), 16
    return box["x"] + thumb / 2 + share * (box["width"] - thumb), box["y"] + box["height"] / 2


def expect_errors(page, scenario):
    wanted = [f"{evaluate(scenario, method).metrics['error']:.3f}" for method in CONTENDERS]
    expect(page.locator(".rr-errors .rr-value")).to_have_text(wanted)
