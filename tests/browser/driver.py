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
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]:not(:has([aria-busy=true]))"
CONNECTED = "[data-testid=stApp][data-test-connection-state=CONNECTED]"
NETWORK = "document.querySelector('.rr-graph').network"


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


class Server:
    """The app on a free port, which it keeps through a restart."""

    def __init__(self, command=COMMAND, path="", **options):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url, self._options = f"http://127.0.0.1:{port}{path}", options
        self._command = [*command, f"--server.port={port}", f"--server.baseUrlPath={path}", "--server.headless=true"]

    def __enter__(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL, **self._options)
        while self.process.poll() is None:
            with suppress(OSError), urllib.request.urlopen(f"{self.url}/_stcore/health"):
                return self
            time.sleep(0.1)
        raise RuntimeError("The server did not start.")

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)

    def restart(self, page):
        """Returns as soon as the open page has found the new server."""
        self.__exit__()
        page.wait_for_selector(CONNECTED, state="detached")
        self.__enter__()
        page.wait_for_selector(CONNECTED)


@contextmanager
def serve(command=COMMAND, **options):
    """Yields the server's address and process."""
    with Server(command, **options) as server:
        yield server.url, server.process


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


def open_list(page, box):
    """Returns the options. A scroll closes the list, so the one that brings the box into sight must end first."""
    box.scroll_into_view_if_needed()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()
    options = page.get_by_role("listbox").get_by_role("option")
    options.first.wait_for()
    return options


def choose(page, label, option):
    picker = page.locator("[data-testid=stSelectbox]").filter(has=page.get_by_text(label, exact=True))
    open_list(page, picker.get_by_role("combobox"))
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


def open_from_menu(page, name):
    page.get_by_test_id("stHeader").get_by_role("link", name=name).first.click()
    settle(page)
