import io

import numpy as np
import pandas as pd
import pytest

from robust_core._common.errors import InputError
from robust_core.reading import load


def dated(*cells):
    return "winner;loser;date\n" + "".join(f"X;Y;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        *[
            (cell, "2022-11-20")
            for cell in [
                "2022-11-20",
                "2022/11/20",
                "2022.11.20",
                "20221120",
                "20/11/2022",
                "11/20/22",
                "20.11.2022",
                "20-Nov-22",
                "44885",
                "Nov 20, 2022",
                "Sunday, 20th of November 2022",
                "2022年11月20日",
            ]
        ],
        *[
            (cell, "2022-11-20T15:04:05")
            for cell in [
                "2022-11-20 15:04:05",
                "2022-11-20T16:04:05+01:00",
                "11/20/2022 3:04:05 PM",
                "1668956645",
                "1668956645.0",
                "1668956645000",
                "1668956645000000000",
                "2022/11/20 3:04:05 pm EST",
                "Sun Nov 20 15:04:05 UTC 2022",
                "44885,627835648",
            ]
        ],
        ("11/20/2022 12:30 AM", "2022-11-20T00:30"),
        ("01.02.2020", "2020-02-01"),
        ("02/02/2020", "2020-02-02"),
        ("1872", "1872-01-01"),
        ("March 1950", "1950-03-01"),
    ],
)
def test_times_as_people_write_them(read, cell, time):
    times = read(dated(cell, "", "NA")).rows.time
    assert times[0] == np.datetime64(time) and np.isnat(times[1:]).all()


@pytest.mark.parametrize("write", ["to_csv", "to_excel", "to_parquet", None])
def test_times_survive_their_container(write):
    times = pd.to_datetime(["2022-01-02 00:00", "2022-03-04 05:06"])
    source = frame = pd.DataFrame({"winner": "X", "loser": "Y", "Timestamp": times})
    if write:
        getattr(frame, write)(source := io.BytesIO(), index=False)
    assert (load(source).rows.time == times).all()


def test_the_order_of_dates_is_settled_by_the_column_or_the_user(read):
    assert read(dated("01/02/2020", "13/02/2020")).rows.time[0] == np.datetime64("2020-02-01")
    assert read(dated("01/02/2020", "02/13/2020")).rows.time[0] == np.datetime64("2020-01-02")
    assert read(dated("01/02/2020"), day_first=True).rows.time[0] == np.datetime64("2020-02-01")
    assert read(dated("01/02/2020"), day_first=False).rows.time[0] == np.datetime64("2020-01-02")


@pytest.mark.parametrize(
    ("cells", "kind", "row"),
    [
        (["02/02/2020", "01/02/2020"], "date_order", 3),
        (["13/02/2020", "02/13/2020"], "time", 3),
        (["2020-02-01", "2020-02-30"], "time", 3),
        *[([cell], "time", 2) for cell in ("t1", "9:00", "3.5", "", "now", "1e999")],
    ],
)
def test_unreadable_times_stop_only_what_needs_them(read, cells, kind, row):
    data = read(dated(*cells))
    assert data.count.sum() == len(cells) and data.notes[-1].kind == "unread" and "time from" not in data.notes[0]
    with pytest.raises(InputError) as refusal:
        data.select(since=2020)
    assert (refusal.value.kind, refusal.value.facts["row"]) == (kind, row)


def test_football_has_its_dates_tournaments_and_neutral_grounds(public_data):
    path = public_data / "international_football.csv.gz"
    data, frame = load(path), pd.read_csv(path).dropna(subset="home_score")
    assert (data.rows.side == 0).sum() == frame.neutral.sum()
    assert data.select(since=2022, until=2022, category="FIFA World Cup").count.sum() == 64


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("home.team,away.team,home.wins,away.wins\nX,Y,1,2\nY,X,3,4", [-1, 1]),
        ("home,away,winner,neutral\nY,X,X,FALSE\nX,Y,X,TRUE", [-1, 0]),
        ("home,away,winner,neutral\nY,X,X,Wembley", None),
        ("item_a,item_b,p,count\nY,X,0.5,4", [-1]),
        ("item_a,item_b,p\nY,X,0.5", None),
        ("item_a,item_b,wins_a,wins_b\nX,Y,1,2", None),
        (",X,Y\nX,,1\nY,2,", None),
    ],
)
def test_sides_are_kept_where_they_mean_something(read, text, sides):
    side = read(text).rows.side
    assert (None if side is None else side.tolist()) == sides


def test_a_ballot_gives_its_time_and_category_to_its_pairs(read, wins):
    data = read("race,year,league,place,name\n1,2001,a,1,X\n1,2001,a,2,Y\n2,2002,b,1,Y\n2,2002,b,2,Z\n")
    assert wins(data.select(since=2002)) == wins(data.select(category="b")) == {("Y", "Z"): 1}


def test_carried_columns_keep_the_names_asked_for_and_follow_the_first_item(read):
    data = read("left,right,winner,Length Gap\nX,Y,left,3\nY,X,left,5\nX,X,left,\n", carry=["length_gap"])
    assert data.rows.columns["length_gap"].tolist() == [3, -5] and load(data, carry=["length_gap"]) is data
    with pytest.raises(InputError, match="carries no column 'age'"):
        load(data, carry=["age"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("winner,loser,gap\nX,Y,", "Row 2, column 'gap': '' is missing"),
        ("winner,loser,gap\nX,Y,wide", "Row 2, column 'gap': 'wide'"),
        ("winner,loser\nX,Y", "no column 'gap'"),
        ("1st,2nd,gap\nX,Y,1", "two items in each row"),
    ],
)
def test_a_column_that_cannot_be_carried_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, carry=["gap"])
