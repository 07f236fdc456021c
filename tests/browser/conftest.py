import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import driver

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    if not driver.chromium_path() and not os.environ.get("CI"):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield driver.launch(playwright)


@pytest.fixture(scope="package")
def app(browser):
    with driver.serve() as (url, _):
        yield url


@pytest.fixture
def new_page(browser):
    """Each page is a new visitor. None may see an exception or a dialog, or ask another host for anything."""
    pages, faults = [], []

    def outside(url):
        return url.startswith("http") and not url.startswith("http://127.0.0.1:")

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def new_page():
        pages.append(page := browser.new_page(viewport={"width": 1440, "height": 900}))
        page.set_default_timeout(60_000)
        page.route(outside, refuse)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error.message))
        return page

    yield new_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
