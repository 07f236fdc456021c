"""From letting go of a slider to the last paint, in Chromium, beside an empty Streamlit page."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import duration, seconds, table
from tests.browser import driver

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
    for step in range(16):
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


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = driver.launch(playwright).new_page(viewport={"width": 1440, "height": 900})
        Path(folder, "empty.py").write_text(EMPTY)
        shutil.copytree(".streamlit", Path(folder, ".streamlit"))
        with driver.serve([sys.executable, "-m", "streamlit", "run", "empty.py"], cwd=folder) as (url, _):
            empty = _release_to_paint(page, url, "[data-testid=stText]")
            page.goto("about:blank")
        with driver.serve() as (url, _):
            live = {
                name: _release_to_paint(page, f"{url}/?n={n}", ".rr-legend", ".bartext")
                for name, n in (("Playground", 50), ("Playground, n = 500", 500))
            }
            rows = (
                [name, duration(took), f"{took / empty:.1f}×"] for name, took in ({"Empty page": empty} | live).items()
            )
            table(["Slider release to paint", "Median", "Over the empty page"], rows)

            def first_points() -> None:
                page.get_by_role("button", name="Figure 4").click()
                page.wait_for_selector(".scatterlayer .point")

            def audit(data: str) -> None:
                page.goto(f"{url}/audit?data={data}")
                page.get_by_text("• ").or_(page.get_by_text("cannot be read")).first.wait_for()

            waits = []
            for when in "at once on a new server", "later":
                driver.visit(page, f"{url}/experiments")
                waits.append([f"Figure 4, clicked {when}: first points", duration(seconds(first_points))])
                page.get_by_text("Finished:").wait_for(timeout=120_000)
            for data in "rigged", "llmfao", "football":
                took = seconds(lambda data=data: audit(data))
                waits.append(
                    [
                        f"Audit of `{data}`: address to findings",
                        "unavailable" if page.get_by_text("cannot be read").count() else duration(took),
                    ]
                )
            table(["Wait", "Time"], waits)
