"""From moving a slider to the last paint, in Chromium, beside an empty Streamlit page."""

import math
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import duration, seconds, table
from robust_core import views
from tests.browser import driver, staging

TURNS, MOVES, DRAG_SECONDS = 3, 8, 3
GAMMA = "Corruption rate"
EMPTY = f"import streamlit as st\nst.text(st.slider({GAMMA!r}, 0.0, 0.5, 0.1, 0.005))\n"
# Resolves in the frame after each watched part of the page has changed.
STOPWATCH = """([event, selectors]) => {
    const read = () => selectors.map((s) => document.querySelector(s).textContent);
    const before = read();
    window.painted = new Promise((resolve) => addEventListener(event, (input) => {
        const check = () => read().every((text, i) => text !== before[i])
            && (watcher.disconnect(), requestAnimationFrame(() =>
                setTimeout(() => resolve((performance.now() - input.timeStamp) / 1000))));
        const watcher = new MutationObserver(check);
        watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
    }, { once: true, capture: true }));
}"""
PAINTED = "Promise.race([painted, new Promise((late) => setTimeout(late, 5000, 5))])"
COUNT_PICTURES = """() => {
    let shown;
    window.pictures = 0;
    const look = () => {
        pictures += shown !== (shown = document.querySelector(".rr-errors").textContent);
        requestAnimationFrame(look);
    };
    look();
    pictures = 0;
}"""


def _empty_page(page: Page, url: str) -> tuple[float, float]:
    """Streamlit's own slider reports only on release, so that is its input."""
    driver.visit(page, url)
    times = []
    for move in range(MOVES):
        page.wait_for_timeout(400)
        thumb = page.get_by_test_id("stSliderThumbValue").bounding_box()
        x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 6
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + (14 + move) * (-1 if move % 2 else 1), y, steps=2)
        page.wait_for_timeout(100)
        page.evaluate(STOPWATCH, ["pointerup", ["[data-testid=stText]"]])
        page.mouse.up()
        times.append(page.evaluate(PAINTED))
    return statistics.median(times[1:]), 0


def _stage(page: Page, url: str) -> tuple[float, float]:
    """Single moves of γ about its default, and then a steady drag between 0.02 and 0.18."""
    staging.open_stage(page, url)
    times, (left, y), (right, _) = [], staging.spot(page, GAMMA, 0), staging.spot(page, GAMMA, 1)

    def move_to(gamma: float) -> None:
        page.mouse.move(left + 2 * gamma * (right - left), y)

    move_to(0.1)
    page.mouse.down()
    for move in range(MOVES):
        page.wait_for_timeout(400)
        page.evaluate(STOPWATCH, ["pointermove", [".rr-legend", ".rr-errors"]])
        move_to((0.08, 0.12, 0.06, 0.1)[move % 4])
        times.append(page.evaluate(PAINTED))
    page.evaluate(COUNT_PICTURES)
    started = time.perf_counter()
    while (passed := time.perf_counter() - started) < DRAG_SECONDS:
        move_to(0.1 + 0.08 * math.sin(2 * math.pi * passed))
    pictures = page.evaluate("pictures")
    page.mouse.up()
    return statistics.median(times[1:]), pictures / passed


def _sliders(page: Page, url: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "empty.py").write_text(EMPTY, encoding="utf-8")
        (saved := Path(folder, "saved.html")).write_text(views.saved_page(), encoding="utf-8")
        shutil.copytree(".streamlit", Path(folder, ".streamlit"))
        with driver.serve([sys.executable, "-m", "streamlit", "run", "empty.py"], cwd=folder) as (empty_url, _):
            pages = {
                "Empty page": partial(_empty_page, page, empty_url),
                "Playground": partial(_stage, page, url),
                "Playground, n = 500": partial(_stage, page, f"{url}/?n=500"),
                "Saved page": partial(_stage, page, saved.as_uri()),
            }
            # In turns, so that a slow minute of the machine falls on them all.
            turns = [[measure() for measure in pages.values()] for _ in range(TURNS)]
    medians = [[*map(statistics.median, zip(*runs, strict=True))] for runs in zip(*turns, strict=True)]
    rows = (
        [name, duration(took), f"{took / medians[0][0]:.1f}×", f"{rate:.1f}"]
        for name, (took, rate) in zip(pages, medians, strict=True)
    )
    table(["Slider", "Input to paint", "Over the empty page", "Pictures a second in a drag"], rows)


def _waits(page: Page, url: str) -> Iterator[list[str]]:
    def first_points() -> None:
        page.get_by_role("button", name="Figure 4").click()
        page.wait_for_selector(".scatterlayer .point")

    def audit(data: str) -> None:
        page.goto(f"{url}/audit?data={data}")
        page.locator(".js-plotly-plot").or_(page.get_by_text("cannot be read")).first.wait_for()

    for when, pause in ("at once on a new server", 0), ("after 3 s on the page", 3000):
        driver.visit(page, f"{url}/experiments")
        page.wait_for_timeout(pause)
        yield [f"Figure 4, clicked {when}: first points", duration(seconds(first_points))]
        page.get_by_text("Finished:").wait_for(timeout=120_000)
    for data in "rigged", "llmfao", "football":
        took = duration(seconds(partial(audit, data)))
        unavailable = page.get_by_text("cannot be read").count()
        yield [f"Audit of `{data}`: address to findings", "unavailable" if unavailable else took]


def main() -> None:
    with sync_playwright() as playwright, driver.serve() as (url, _):
        page = driver.launch(playwright).new_page(viewport={"width": 1440, "height": 900})
        _sliders(page, url)
        table(["Wait", "Time"], _waits(page, url))
