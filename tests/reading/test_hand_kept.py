"""Sheets that people keep by hand: remarks, totals, tallies and annotated scores."""

import io

import numpy as np
import pandas as pd
import pytest

from robust_core import InputError, load
from robust_core.reading import ColumnsNeeded
from tests.reading.field_cases import lines, workbook

WON, LOST, DRAWN = {("X", "Y"): 2}, {("X", "Y"): 1, ("Y", "X"): 1}, {("X", "Y"): 1.5, ("Y", "X"): 0.5}
SKIPPED = {("X", "Y"): 1}
TALLIED = "Winner,Loser,,Player,Wins / Ann,Bob,,Ann,2 / Ann,Cy,,Bob,1 / Bob,Cy,,Cy,7"


def cases(*groups):
    return [(cell, expected) for cells, expected in groups for cell in cells.split("|")]


@pytest.mark.parametrize(
    ("remark", "expected"),
    cases(
        ("rematch of the postponed game|not a walkover|postponed from May|tie-break|same|nearly a draw", WON),
        ("DO NOT COUNT|don't count this|no-show|No show (Y)|Walkover: Y was ill and could not come at all", SKIPPED),
        ("Match abandoned|won by forfeit|Cancelled - rain|NOT_STARTED|Void.|W.O.", SKIPPED),
        ("draw|Tie!|Drawn (agreed)", DRAWN),
    ),
)
def test_remarks(read, wins, remark, expected):
    assert wins(read(lines(f"Winner,Loser,Notes / X,Y, / X,Y,{remark}"))) == expected


def test_a_remark_that_only_mentions_a_forfeit_is_pointed_out(read):
    notes = read(lines("Winner,Loser,Notes / X,Y, / X,Y,Y forfeited")).notes
    assert [note.facts["row"] for note in notes if note.kind == "remark"] == [3]


@pytest.mark.parametrize("status", ["Not started", "Scheduled", "Upcoming", "not yet played", "In progress"])
def test_a_fixture_is_no_draw(read, wins, status):
    assert wins(read(lines(f"Home,Away,HG,AG,Status / X,Y,1,0,Finished / X,Y,0,0,{status}"))) == SKIPPED


def test_a_remark_that_contradicts_the_score_asks(read):
    with pytest.raises(ColumnsNeeded, match="Row 3"):
        read(lines("Home,Away,HG,AG,Notes / X,Y,1,1,draw / X,Y,2,1,draw"))


@pytest.mark.parametrize(
    "text",
    [
        *[f"Name,Rank [X],Rank [Y] / Al,1,2 / Max,1,2 / {row}" for row in ("Total,4,5", "Average rank:,1.3,1.7")],
        "Name,1st,2nd / Al,X,Y / Bo,X,Y / Total,2,3",
        *[f"Winner,Loser / X,Y / X,Y / {row}" for row in ("Total games,3", "2,TOTAL", "X,-", "?,Y", "n/a,X")],
        "race,place,name / 1,1,X / 1,2,Y / 1,3,? / 2,1,X / 2,2,Y",
        "Player,Wins,,Winner,Loser / X,7,,X,Y / Y,3,,X,Y / Z,0,,,",
        "Winner,Loser,Count,,,Player,Wins / X,Y,2,,,X,7",
        "Home,Away,,HG,AG,,Team,Wins / X,Y,,1,0,,X,7 / X,Y,,1,0,,Y,3",
        "Home,Away,Score,,Team,Wins / X,Y,1-0,,X,7 / X,Y,1-0,,Y,3",
        "Winner,Loser,Result / X,Y,KO / X,Y,KO / X,Y,Y forfeited",
        "Rank [X],Rank [Y],Name / 1,2,Al / 1,2,Bo / 2,4,Total",
        "Aspect,Rank [X],Rank [Y] / overall,1,2 / overall,1,2",
        "Date,Winner,Loser / 2020,X,Y / 2021,X,Y / Total,2,3",
        "Winner,Loser,,Count / X,Y,close,2",
    ],
)
def test_what_stands_round_the_data_is_not_data(read, wins, text):
    assert wins(read(lines(text))) == WON


@pytest.mark.parametrize("rows", ["NA,None / 007,NA", "Total,Shell / Total,76", "mean,median", "mean,3 / 5,mean"])
def test_names_that_look_like_something_else(read, rows):
    assert {*read(lines(f"Winner,Loser / {rows}")).items} == {*rows.replace(" / ", ",").split(",")}


def test_a_tally_beside_the_log_counts_only_if_chosen(read):
    book = workbook(Log=[[cell or None for cell in row.split(",")] for row in TALLIED.split(" / ")])
    for data in read(lines(TALLIED)), read(book), load(pd.read_excel(io.BytesIO(book), engine="openpyxl")):
        assert data.count.sum() == 3
    assert read(lines(TALLIED), columns={"count": "Wins"}).count.sum() == 10


def test_dates_that_could_start_with_the_year_are_unread(read):
    text = lines("Winner,Loser,Date / X,Y,24/01/03 / X,Y,24/01/15 / X,Y,24/02/03")
    with pytest.raises(InputError, match=r"Row 2.*start with the year"):
        read(text).select(since=2000)
    assert read(text, day_first=True).rows.time[0] == np.datetime64("2003-01-24")
    assert read(text.replace(b"/15", b"/99")).rows.time[0] == np.datetime64("2003-01-24")


@pytest.mark.parametrize(
    ("score", "expected"),
    cases(
        ("2-1 aet|2-1 (a.e.t.)|2:1 (0:1)|2 - 1 OT|2-1 after extra time|2-1 (HT 0-1)", WON),
        ("1-2aet|1-2*", LOST),
        ("1-1 (4-3 pens)|1-1 aet (3-4p)|1-1 (Y won on penalties)", DRAWN),
        ("P-P|P - P|2-1 abandoned|3-0 (forfeit)|3-0 w/o", SKIPPED),
    ),
)
def test_remarks_after_scores(read, wins, score, expected):
    assert wins(read(lines(f"Home,Away,Score / X,Y,2-1 / X,Y,{score}"))) == expected


@pytest.mark.parametrize("score", ["2-1 to Y", "6-4 3-6 2-6", "7-6(5) 3-6 2-6", "2-1 ret", "soon"])
def test_a_score_that_may_not_be_the_result_names_its_row(read, score):
    with pytest.raises(InputError, match="Row 3"):
        read(lines(f"Home,Away,Score / X,Y,2-1 / X,Y,{score}"))
