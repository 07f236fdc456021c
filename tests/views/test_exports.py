import csv
import io
import os
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest

from robust_core.views import exports

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1;1)", " =1+1", "\t=1+1", '=HYPERLINK("x")']
PLAIN = ["Curaçao", "Łukasz", "東京", "a;=1+1", 'say "hi", twice']


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_text_is_guarded_in_every_kind_of_column_and_in_the_header(dtype):
    table = pd.DataFrame({"=name": pd.Series(FORMULAS + PLAIN, dtype=dtype), "score": -1.5})
    header, *rows = csv.reader(io.StringIO(exports.to_csv(table)))
    assert header == ["'=name", "score"]
    assert rows == [[text, "-1.5"] for text in [*(f"'{formula}" for formula in FORMULAS), *PLAIN]]


def test_a_spreadsheet_is_told_the_encoding():
    assert exports.to_spreadsheet(pd.DataFrame({"ç": []})) == b"\xef\xbb\xbf\xc3\xa7\r\n"


def test_numbers_among_text_are_left_alone():
    assert exports.to_csv(pd.DataFrame({"mixed": [-2, "-x", 0.5]})).split() == ["mixed", "-2", "'-x", "0.5"]


@pytest.mark.skipif(not shutil.which("soffice") and not os.environ.get("CI"), reason="needs LibreOffice's soffice")
def test_libreoffice_opens_names_as_the_text_that_they_are(tmp_path):
    table = pd.DataFrame({"=2+2": FORMULAS + PLAIN, "score": -1.5})
    (tmp_path / "ours.csv").write_bytes(exports.to_spreadsheet(table))
    table.to_csv(tmp_path / "unguarded.csv", index=False)
    # Without its dialog LibreOffice detects nothing, so it is told: split at , ; and tab, quotes, and UTF-8.
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--infilter=CSV:44/59/9,34,76"]
    subprocess.run(
        [*office, "--convert-to", "xlsx", "ours.csv", "unguarded.csv"], cwd=tmp_path, check=True, capture_output=True
    )
    ours, unguarded = (openpyxl.load_workbook(tmp_path / f"{name}.xlsx").active for name in ("ours", "unguarded"))

    assert unguarded["A2"].data_type == "f"  # so this spreadsheet does run formulas
    assert {cell.data_type for cell in ours["A"]} == {"s"}
    assert [ours["A1"].value, ours["A2"].value] == ["'=2+2", "'=1+1"]
    assert [cell.value for cell in ours["A"][-len(PLAIN) :]] == PLAIN
    assert {cell.value for cell in ours["B"][1:]} == {-1.5}
