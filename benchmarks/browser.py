"""From letting go of a slider to the last paint, in Chromium, beside an empty Streamlit page."""

import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import duration, seconds, table
from tests.browser import driver

TURNS = 5
EMPTY = "import streamlit as st\nst.text(f\"Value {st.slider('Corruption rate', 0.0, 0.5, 0.1, 0.005)}\")\n"
# Resolves in the frame after each watched part of the page has changed.
STOPWATCH = """(selectors) => {
    const read = () => selectors.map((s) => [...document.querySelectorAll(s)].map((e) => e.textContent).join());
    const before = read();
    window.painted = new Promise((resolve) => addEventListener("pointerup", (release) => {
        const check = () => read().every((text, i) => text !== before[i])
            ? requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - release.timeStamp)))
            : setTimeout(check, 4);
        check();
    }, { once: true, capture: true }));
}"""


def _release_to_paint(page: Page, url: str, *watched: str) -> float:
    driver.visit(page, url)
    times = []
    for step in range(8):
        page.wait_for_timeout(900)
        driver.settle(page)
        thumb = (
            page.locator("[data-testid=stSlider]", has_text="Corruption rate")
            .get_by_test_id("stSliderThumbValue")
            .bounding_box()
        )
        x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 6
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + (14 + step) * (-1 if step % 2 else 1), y, steps=2)
        page.wait_for_timeout(100)
        page.evaluate(STOPWATCH, list(watched))
        page.mouse.up()
        times.append(
            page.evaluate("Promise.race([painted, new Promise((late) => setTimeout(late, 30000, 30000))])") / 1000
        )
    return statistics.median(times[1:])


def _sliders(page: Page, url: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "empty.py").write_text(EMPTY)
        shutil.copytree(".streamlit", Path(folder, ".streamlit"))
        with driver.serve([sys.executable, "-m", "streamlit", "run", "empty.py"], cwd=folder) as (empty_url, _):
            pages = {
                "Empty page": (empty_url, "[data-testid=stText]"),
                "Playground": (f"{url}/?n=50", ".rr-legend", ".bartext"),
                "Playground, n = 500": (f"{url}/?n=500", ".rr-legend", ".bartext"),
            }
            # In turns, so that a slow minute of the machine falls on all three.
            turns = [[_release_to_paint(page, *target) for target in pages.values()] for _ in range(TURNS)]
    medians = [statistics.median(times) for times in zip(*turns, strict=True)]
    rows = ([name, duration(took), f"{took / medians[0]:.1f}×"] for name, took in zip(pages, medians, strict=True))
    table(["Slider release to paint", "Median", "Over the empty page"], rows)


def _waits(page: Page, url: str) -> Iterator[list[str]]:
    def first_points() -> None:
        page.get_by_role("button", name="Figure 4").click()
        page.wait_for_selector(".scatterlayer .point")

    def audit(data: str) -> None:
        page.goto(f"{url}/audit?data={data}")
        page.get_by_text("• ").or_(page.get_by_text("cannot be read")).first.wait_for()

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
