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
        *[(unit, "to_json") for unit in ("rows", "cells of JSON")],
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


@pytest.mark.parametrize(
    ("unit", "content"),
    [
        ("values of JSON in one piece", b"[" + b"{}," * 10**6 + b"{}]"),
        ("bytes of JSON in one piece", b'[{"winner": "X", "loser": "' + b"x" * 10**6 + b'"}]'),
        ("cells of JSON", b"".join(b'{"winner": "X", "loser": "Y", "k%d": 1}\n' % at for at in range(1000))),
        ("bytes in a line", b"winner,loser\nX,Y\n" + b"," * 10**6),
        ("characters in a cell", b"winner,loser\nX," + b"y" * 10**6),
        ("different pairs", b"ballot,rank,item\n" + b"".join(b"1,%d,%d\n" % (at, at) for at in range(1, 500))),
        ("places on ballots", b"1st,2nd,3rd\n" + b"X,,\n" * 50_000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_way_to_be_vast_has_its_limit(read, monkeypatch, unit, content):
    monkeypatch.setitem(LIMITS, unit, 100_000)
    with pytest.raises(InputError) as refusal:
        read(content)
    assert (refusal.value.kind, refusal.value.facts["unit"]) == ("limit", unit)


def test_a_quotation_that_runs_on_is_refused_before_it_is_parsed(read, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes in a line", 1000)
    with pytest.raises(InputError, match="Row 3 opens a quotation"):
        read(b'winner,loser\nX,Y\nX,"' + b"y\n" * 10_000 + b'"\n')
    assert read(b'winner,loser\n"X,",Y\n' + b"X,Y\n" * 10_000).count.sum() == 10_001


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
    assert "20,000,000 pairs" in message and peak < 40_000_000


def test_a_shared_text_counts_once_for_each_cell_that_shows_it():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 1_000_000}</t></si></sst>")
        cells = "".join(f'<c r="A{row}" t="s"><v>0</v></c>' for row in range(1, 2000))
        archive.writestr("xl/worksheets/sheet1.xml", cells)
    message, peak = refusal_and_peak_bytes(buffer)
    assert "unpacked bytes" in message and peak < 40_000_000
