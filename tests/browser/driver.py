"""Start the app on loopback and drive it in Chromium. The benchmarks use this too."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

COMMAND = [sys.executable, "-c", "from robust_core.cli import main; main()", "app"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
NETWORK = "document.querySelector('.rr-graph').network"


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@contextmanager
def serve(command=COMMAND, **options):
    """Yields the server's address and process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(
        [*command, f"--server.port={port}", "--server.headless=true"], stdout=subprocess.DEVNULL, **options
    )
    try:
        for _ in range(600):
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health"):
                break
            time.sleep(0.1)
        yield url, process
    finally:
        process.terminate()
        process.wait(60)


def settle(page):
    """Wait until the script has been idle for a moment."""
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_selector(IDLE)


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("[data-testid=stMainBlockContainer] [data-testid=stElementContainer]", state="attached")
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def slider(page, label):
    return page.locator("[data-testid=stSlider]", has_text=label).get_by_role("slider")


def nudge(page, label, key="ArrowRight"):
    slider(page, label).press(key)
    page.wait_for_timeout(250)  # a slider waits for further keys
    settle(page)


def choose(page, label, option):
    page.locator("[data-testid=stSelectbox]").filter(has=page.get_by_text(label, exact=True)).get_by_role(
        "combobox"
    ).click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def click_graph(page, *items):
    """Click an item, or a spot on a pair where nothing else lies on top."""
    page.wait_for_selector(".rr-legend span")
    spot = page.evaluate(
        f"""(items) => {{
            const network = {NETWORK};
            const [a, b] = [items[0], items.at(-1)].map((item) => network.canvasToDOM(network.getPosition(item)));
            const spots = [...Array(80).keys()].map((i) => 0.1 + i / 100)
                .map((t) => ({{x: a.x + t * (b.x - a.x), y: a.y + t * (b.y - a.y)}}));
            const clear = spots.filter((at) => network.getNodeAt(at) === undefined
                && network.getEdgeAt(at) === items.join("-"));
            return items.length === 1 ? a : clear[clear.length >> 1];
        }}""",
        list(items),
    )
    page.locator(".rr-canvas canvas").click(position=spot)
    settle(page)
