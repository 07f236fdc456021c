import sys

from playwright.sync_api import expect

from tests.browser.driver import press, serve, visit

PAGE = """
import pandas as pd
from pages.widgets.tables import offer_csv, show_table

table = pd.DataFrame({"item": ["=1+1", "Curaçao"]})
show_table(table)
offer_csv(table, "names.csv", "Save")
"""


def test_the_only_download_of_a_table_is_the_guarded_one(page, tmp_path, pytestconfig):
    (script := tmp_path / "page.py").write_text(PAGE, encoding="utf-8")
    with serve([sys.executable, "-m", "streamlit", "run", script], cwd=pytestconfig.rootpath) as (url, _):
        visit(page, url)
        table = page.get_by_test_id("stDataFrame")
        table.hover()
        expect(page.get_by_role("button", name="Search")).to_be_visible()
        expect(own := page.get_by_label("Download as CSV")).to_have_count(1)
        expect(own).to_be_hidden()
        with page.expect_download() as started:
            press(page, "Save")
        assert started.value.path().read_bytes().decode() == "\ufeffitem\r\n'=1+1\r\nCuraçao\r\n"
        page.goto("about:blank")
