import gzip
import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from robust_core._common.errors import InputError
from robust_core._common.progress import listen
from robust_core.reading import load, preview

CLEAN = "winner,loser,count\nJosé,O’Neil,1.5\nO’Neil,Zoë,2\n"
WINS = {("José", "O’Neil"): 1.5, ("O’Neil", "Zoë"): 2}
FRAME = pd.read_csv(io.StringIO(CLEAN))


def saved(write, **options):
    buffer = io.BytesIO()
    write(buffer, **options)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return buffer.getvalue()


SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "spaces and capitals": CLEAN.replace(",", " , ").replace("winner", "WINNER"),
    "titles": "Results, 2024\n\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing commas": CLEAN.replace("5\n", "5,,,\n"),
    "joined files": CLEAN.replace("5\n", "5\n\ufeffwinner,loser,count\n") + "\x1a",
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "in a fence": f"```csv\n{CLEAN}```\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "xlsx": workbook(About=pd.DataFrame({"by": ["me"], "on": ["Monday"]}), Votes=FRAME),
    "parquet": saved(FRAME.assign(turns=[[1], [2]]).to_parquet),
    **{f"json {form}": FRAME.to_json(orient=form) for form in ("records", "columns", "split", "table")},
    "json lines": FRAME.assign(turns=[[1], [2]]).to_json(orient="records", lines=True),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, wins, name):
    assert wins(read(SAVED[name])) == WINS


@pytest.mark.parametrize("name", ["titles", "gzip", "xlsx", "parquet", "json lines"])
def test_the_preview_shows_the_header_and_first_rows(name):
    content = SAVED[name]
    head = preview(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content), rows=1)
    assert head[["winner", "loser", "count"]].to_numpy().tolist() == [["José", "O’Neil", "1.5"]]


def test_paths_and_file_objects_can_be_read_again(tmp_path, wins):
    path = tmp_path / "votes.txt"
    path.write_text(CLEAN, encoding="utf-8")
    upload = io.BytesIO(CLEAN.encode())
    with path.open(encoding="utf-8") as text, path.open("rb") as binary:
        for source in path, str(path), text, binary, upload, upload:
            assert wins(load(source)) == WINS


def test_names_stay_as_typed(read):
    names = {"NA", "None", "007", "7", "1.10", "1.1"}
    assert set(read("winner,loser\nNA,None\n007,7\n1.10,1.1\n").items) == names
    assert read('[{"winner": 1.10, "loser": 1.1}]').items == ("1.1", "1.10")


def test_names_stay_as_typed_far_below_the_header(read, wins, monkeypatch):
    monkeypatch.setattr("robust_core.reading.delimited._CHUNK_CELLS", 1)
    assert wins(read("winner,loser\n" + "007,1.10\n" * 2500)) == {("007", "1.10"): 2500}


@pytest.mark.parametrize("lines", [True, False])
def test_json_is_the_same_wherever_its_batches_are_cut(read, wins, monkeypatch, lines):
    monkeypatch.setattr("robust_core.reading.records._BATCH", 20)
    record = json.dumps({"winner": '}, {"winner"', "turns": [{"winner": 1}, {"winner": 2}], "loser": "Y"})
    text = "\n\n".join([record] * 9) if lines else "[" + ",\n\n".join([record] * 9) + "]"
    assert wins(read(text)) == {('}, {"winner"', "Y"): 9}
    with pytest.raises(InputError, match="Line 17 is not valid JSON"):
        read("?".join(text.rsplit(":", 1)))


def test_a_key_may_first_appear_in_a_late_record(read):
    data = read('{"winner": "X", "loser": "Y"}\n' * 10_000 + '{"winner": "X", "loser": "Y", "user": "u"}')
    assert data.without_voters(["(no name)"]).count.tolist() == [1]


@pytest.mark.parametrize("write", ["to_csv", "to_excel", "to_parquet"])
def test_a_saved_matrix_keeps_its_direction(read, wins, write):
    matrix = pd.DataFrame([[0, 2], [1, 0]], index=["X", "Y"], columns=["X", "Y"])
    assert wins(read(saved(getattr(matrix, write)))) == {("X", "Y"): 2, ("Y", "X"): 1}


def test_a_merged_cell_stands_for_all_its_rows(read, wins):
    results = pd.DataFrame({"race": ["Spa", "Spa"], "position": [1, 2], "driver": ["X", "Y"]})
    content = saved(results.set_index(["race", "position"]).to_excel, merge_cells=True)
    assert wins(read(content)) == {("X", "Y"): 1}


@pytest.mark.parametrize(
    ("delimiter", "cells", "counts"),
    [
        (",", ['"1,234"', "2"], [1234, 2]),
        (",", ["1.234", "2"], [1.234, 2]),
        (";", ["1.234", "2,5"], [1234, 2.5]),
        (";", ["1.234", "2.5"], [1.234, 2.5]),
        (";", ["0,125", "1 000"], [0.125, 1000]),
    ],
)
def test_the_column_settles_its_decimal_mark(read, delimiter, cells, counts):
    rows = [["winner", "loser", "count"], ["X", "Y", cells[0]], ["X", "Z", cells[1]]]
    assert read("\n".join(map(delimiter.join, rows))).count.tolist() == counts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("winner;loser;count\nX;Y;1.234\n", "Row 2, column 'count': '1.234' could have"),
        (workbook(Votes=FRAME.assign(count="1.200")), "Row 4, column 'count': '1.200' could have"),
        ("winner,loser\nKorea, South,Peru\n", "Row 2 has more cells"),
        ("Title\nwinner,loser\n" + "X,Y\n" * 99 + "X,Y,Z,W,V\n", "Row 102 has more cells"),
        ('Title\nwinner,loser\nX,Y\n"X,Y\nX,Y\n', "Row 4 opens a quotation mark"),
        ("X beat Y\n", "not a table"),
        ('{"winner": "X", "loser": "Y"}\n{"winner": "X",\n', "Line 2 is not valid JSON"),
        ('[{"winner": ["X"], "loser": "Y"}]', "holds lists or records"),
        ('{"X": {"Y": 2}, "Y": {"X": 1}}', "which name is the winner"),
        ("[" * 100_000, "not a table"),
        (SAVED["gzip"][:-9], "gzip file is damaged"),
        (SAVED["xlsx"][:-99], "xlsx file is damaged"),
        (SAVED["parquet"][:-9], "Parquet file is damaged"),
        (workbook(May=FRAME, June=FRAME), "several sheets"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "Save it as CSV"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_an_unclear_file_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_what_is_not_a_file_is_refused(tmp_path):
    for source, message in [
        (tmp_path / "absent.csv", "Cannot read .*absent.csv"),
        (tmp_path, "Cannot read"),
        ("http://localhost/votes.csv", "not fetched"),
        ([("X", "Y")], "Cannot read the type list"),
    ]:
        with pytest.raises(InputError, match=message):
            load(source)


def test_a_long_file_reports_progress_and_numbers_rows_across_chunks(read, monkeypatch):
    monkeypatch.setattr("robust_core.reading.delimited._CHUNK_CELLS", 60_000)
    reports = []
    with listen(lambda task, done: reports.append(done)):
        data = read("winner,loser\n" + "Xavier,Yvonne\n" * 60_000 + "Z,Z\n")
    shares = [done for done in reports if done is not None]
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1
    assert data.count.tolist() == [60_000] and "row 60002" in data.notes[1]


def test_reading_text_imports_nothing_that_it_does_not_need():
    script = (
        "import io, sys; from robust_core.reading import load, catalogue;"
        "load(io.StringIO('winner,loser\\nX,Y'));"
        "print({'networkx', 'pooch', 'python_calamine', 'pyarrow.parquet', 'scipy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
