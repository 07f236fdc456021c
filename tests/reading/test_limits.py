import gzip
import io
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

from robust_core._common.errors import InputError
from robust_core.reading import LIMITS, load

VOTES = pd.DataFrame({"winner": [f"item {number}" for number in range(200)], "loser": "last"})


def refusal_and_peak_bytes(source, **options):
    tracemalloc.start()
    try:
        with pytest.raises(InputError) as refusal:
            load(source, **options)
        return str(refusal.value), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("unit", "write"),
    [
        *[(unit, "to_csv") for unit in ("bytes", "lines", "rows", "cells", "items")],
        *[(unit, "to_parquet") for unit in ("unpacked bytes", "rows")],
        *[(unit, "to_excel") for unit in ("unpacked bytes", "worksheet cells")],
        ("rows", "to_json"),
    ],
)
def test_each_limit_is_named(monkeypatch, unit, write):
    buffer = io.BytesIO()
    getattr(VOTES, write)(buffer)
    assert load(buffer).n_pairs == 200
    monkeypatch.setitem(LIMITS, unit, 100)
    with pytest.raises(InputError, match=f"limit of 100 {unit}"):
        load(buffer)


def test_gzip_is_measured_without_being_held(monkeypatch):
    monkeypatch.setitem(LIMITS, "unpacked bytes", 80_000_000)
    message, peak = refusal_and_peak_bytes(io.BytesIO(gzip.compress(b"X,Y," * 250_000) * 1000))
    assert "unpacked bytes" in message and peak < 40_000_000


def test_a_worksheet_with_one_far_cell_is_not_laid_out():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD2000"] = "winner", "stray"
    book.save(buffer)
    message, peak = refusal_and_peak_bytes(buffer)
    assert "worksheet cells" in message and peak < 40_000_000


@pytest.mark.parametrize(("ballot", "unranked"), [(1, "skip"), (range(10_000), "last")])
def test_rankings_are_measured_before_they_are_expanded(ballot, unranked):
    frame = pd.DataFrame({"ballot": ballot, "position": range(1, 10_001), "item": range(10_000)})
    message, peak = refusal_and_peak_bytes(frame, unranked=unranked)
    assert "10,000,000 pairs" in message and peak < 40_000_000


def test_a_shared_text_counts_once_for_each_cell_that_shows_it():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 1_000_000}</t></si></sst>")
        cells = "".join(f'<c r="A{row}" t="s"><v>0</v></c>' for row in range(1, 2000))
        archive.writestr("xl/worksheets/sheet1.xml", cells)
    message, peak = refusal_and_peak_bytes(buffer)
    assert "unpacked bytes" in message and peak < 40_000_000
