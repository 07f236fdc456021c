"""A seeded walk through controls, pages, Back, Forward, reload and a restart of the server.

After each step, a fresh visit to the address must show the same picture and numbers, and the history must hold what
the visitor saw. `ROBUST_RANK_WALKS="1 2 3" pytest tests/browser/test_walk.py` takes other walks.
"""

import difflib
import json
import os
import random
import re
import time

import pytest
from playwright.sync_api import expect

from pages.widgets.frame import LESSONS
from tests.browser.driver import Server, open_list, settle

SEEDS = os.environ.get("ROBUST_RANK_WALKS", "0").split()
DETOURS = [["back"], ["back", "back", "forward"], ["back", "forward"], ["reload"], ["restart"], ["reload", "back"]]
PATIENCE_SECONDS = 120
TOOLS = ["Playground", "Be the adversary", "Experiments", "Audit"]
START = "/experiments?study=custom&n=12&x_values=0.1+0.3&trials=2&methods=hmm+majority"

# Left alone: what is slow, is timed, needs the network or a file, or is rightly no part of an address.
AVOIDED = re.compile(
    r"Figure \d|Phase diagram|Error against|Rigged votes|Seconds|↓|[Oo]wn data|Upload|Save|CSV|HTML|JSON|Play|Stop|Fit"
    r"|other draws|Items, n|^[+−]$"
)
CONTROLS = """:is([data-testid=stMain], [data-testid=stSidebarUserContent]) :is(
    input[type=range], select, .rr-stage :is(button, input[type=checkbox]), .stButton button, .stCheckbox label,
    .stButtonGroup button[data-variant], .stSelectbox [role=combobox], .stPageLink a, .rr-canvas canvas,
    .stRadio label:has(input)
):not(:disabled):visible"""

# What a page shows, or null while it is at work. Folds are opened, so that what they hold is compared too.
SEEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    all(".vis-tooltip").forEach((tooltip) => (tooltip.style.visibility = "hidden"));
    const shut = all("details:not([open]) > summary").filter((summary) => summary.checkVisibility());
    shut.forEach((summary) => summary.click());
    const text = all("[data-testid=stSidebarUserContent], [data-testid=stMain]").map((part) => part.innerText).join("");
    const busy = all(`[data-testid=stApp]:not([data-test-script-state=notRunning]), [aria-busy=true], .rr-waking,
        [data-testid=stSkeleton]`);
    if (shut.length || busy.length || !location.search || !text.trim() || text.includes("Running:")) return null;
    return {
        address: location.href,
        text: text.split("\\n").map((line) => line.trim()).filter((line) => line && !line.startsWith("⚠")),
        controls: all("input:not([type=file]), select, [aria-pressed], [aria-checked]").map((control) =>
            [control.ariaLabel, control.value, control.checked, control.ariaPressed, control.ariaChecked].join()),
        charts: all(".js-plotly-plot").flatMap(({ data }) =>
            data.map(({ name, x, y, z }) => JSON.stringify([name, x, y, z]))),
        drawings: all(".rr-stage svg").flatMap((drawing) => drawing.innerHTML.split("><")),
        graphs: all(".rr-graph").flatMap(({ network: { body: { data } } }) =>
            [...data.nodes.get(), ...data.edges.get()]
                .map((part) => JSON.stringify(part, Object.keys(part).sort())).sort()),
    };
}"""


def at_rest(page):
    """What the page shows, once that has stopped changing."""
    deadline, last = time.monotonic() + PATIENCE_SECONDS, None
    while (seen := page.evaluate(SEEN)) is None or seen != last:
        assert time.monotonic() < deadline, f"{page.url} never came to rest."
        last = seen
        settle(page)
    assert not page.get_by_test_id("stException").all_inner_texts()
    return seen


def agree(page, visitor, fresh):
    """A page that only seemed to be at rest gets time to catch up; one that has lost its place never does."""
    deadline, visited = time.monotonic() + PATIENCE_SECONDS, None
    while True:
        here = at_rest(page)
        if here == fresh.get(address := here["address"]):
            return address
        if visited != address:
            visitor.goto(visited := address)
        there = fresh[address] = at_rest(visitor)
        if here == there:
            return address
        lines = (json.dumps(seen, indent=0, ensure_ascii=False).splitlines() for seen in (here, there))
        assert time.monotonic() < deadline, "\n".join([visited, *list(difflib.unified_diff(*lines, n=1))[:40]])


def move(page, rng):
    controls = page.locator(CONTROLS)
    names = controls.evaluate_all(
        "(all) => all.map((each) => each.ariaLabel || each.closest('label, a, button')?.innerText || '')"
    )
    place = rng.choice([place for place, name in enumerate(names) if not AVOIDED.search(name) or "Playground" in name])
    control = controls.nth(place)
    kind = control.evaluate("(control) => control.role || control.type || control.localName")
    if kind in ("range", "slider"):
        control.press(rng.choice(["ArrowLeft", "ArrowRight"]))
        page.wait_for_timeout(300)  # a slider waits for further keys
    elif kind == "select-one":
        control.select_option(label=rng.choice(allowed(control.locator("option"))))
    elif kind == "combobox":
        options = open_list(page, control)
        options.get_by_text(rng.choice(allowed(options)), exact=True).first.click()
    elif kind == "canvas":
        spots = control.evaluate("""(canvas) => {
            const { network } = canvas.closest(".rr-graph");
            return Object.values(network.getPositions()).map((at) => network.canvasToDOM(at));
        }""")
        control.click(position=rng.choice(spots), force=True)
    else:
        control.click()
    page.mouse.move(0, 0, steps=5)  # away from tooltips
    return f"{kind} {names[place]!r}"


def allowed(options):
    return [text for text in options.all_inner_texts() if not AVOIDED.search(text)]


def open_from_menu(page, name):
    if name not in TOOLS:
        page.get_by_test_id("stHeader").get_by_text("Lessons").click()
    page.locator("[data-testid^=stTopNav][data-testid$=Link]:visible", has_text=name).first.click()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fresh_visit_shows_what_a_wanderer_sees(new_page, seed):
    rng, page, visitor = random.Random(seed), new_page(), new_page()
    pages = rng.sample([TOOLS[0], TOOLS[1], TOOLS[3], *(lesson.title for lesson in rng.sample(LESSONS, 2))], 5)
    steps, fresh = [], {}
    for detour in rng.sample(DETOURS, len(pages) + 1):
        steps += ["page"] * bool(steps) + ["move", "move", *detour, "move"]
    with Server() as server:
        page.goto(server.url + START)
        history, at = [agree(page, visitor, fresh)], 0
        for step in steps:
            if (step == "back" and at == 0) or (step == "forward" and at == len(history) - 1):
                step = "move"
            detail = ""
            if step == "move":
                detail = move(page, rng)
            elif step == "page":
                open_from_menu(page, detail := pages.pop())
            elif step == "reload":
                page.reload()
            elif step == "restart":
                visitor.goto("about:blank")
                server.restart(page)
            else:
                at += 1 if step == "forward" else -1
                page.evaluate(f"history.{step}()")
                expect(page).to_have_url(history[at])
            print(step, detail)
            address = agree(page, visitor, fresh)
            if step in ("move", "page") and address != history[at]:
                history, at = [*history[: at + 1], address], at + 1
            assert address == history[at]
        for tab in page, visitor:
            tab.goto("about:blank")
