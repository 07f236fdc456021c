import csv
import io
import json
from collections import Counter

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from robust_core._common.errors import InputError
from robust_core.reading import SHAPES, load, preview

NAMES = st.sampled_from(["NA", "None", "007", "7", "1.10", "Zoë", 'a "b"', "x,y", "x;y", "=1+1", "two\nlines"])
PAIRS = st.lists(NAMES, min_size=2, max_size=2, unique=True)
VOTES = st.lists(st.tuples(PAIRS, st.sampled_from(["left", "right", "tie"])), min_size=1, max_size=12)
CELLS = st.sampled_from(
    [
        *"XYZab012 ",
        "",
        "NA",
        "left",
        "tie",
        "0.5",
        "1,5",
        "-1",
        "1e999",
        "5e-324",
        "²",
        "Total",
        '"',
        "\n",
        "BYE",
        "Bye",
        "70%",
        "2nd",
        "undervote",
        "X|Y",
        "01/02/2020",
        "2020-01-02 9:00",
        "1-0",
        "w/o",
        "#REF!",
    ]
)
HEADERS = st.sampled_from([("", "X", "Y", "Z"), ("1st", "2nd", "3rd"), ("Rank [X]", "Rank [Y]")]) | st.sampled_from(
    [*SHAPES.values()]
).flatmap(
    lambda shape: st.sets(st.sampled_from(shape.optional), max_size=3).map(lambda more: (*shape.roles, *sorted(more)))
)
SAMPLES = [
    b"Title\nleft,right,winner,user\nX,Y,left,u\nY,Z,tie,v\n",
    b";X;Y\r\nX;-;2,5\r\nY;1;-\r\n",
    b"# ALTERNATIVE NAME 1: X\n# ALTERNATIVE NAME 2: Y\n2: 1,2\n1: {1,2}\n",
    b"2\n1,X\n2,Y\n3,3,2\n2,1,2\n1,2,1\n",
    b'[{"winner": "X", "loser": "Y"}, {"winner": "Y", "loser": "Z"}]',
    b'{"data": [{"winner": "X", "loser": "\\ud83d\\ude00", "count": 2}]}',
    b'{"winner": "X", "loser": "Y"}\n{"winner": "Y", "loser": "Z"}\n',
    pd.DataFrame({"winner": ["X"], "loser": ["Y"]}).to_parquet(),
]
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | CELLS | st.just("\ud800"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["winner", "loser", "columns", "data", "0", "\ud800"]), inner)
    ),
    max_leaves=8,
)


def as_text(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def assert_result_or_refusal(source, **options):
    try:
        preview(source)
        data = load(source, **options)
    except InputError as refusal:
        assert len(str(refusal).splitlines()) == 1
    else:
        assert data.n_pairs > 0 and (data.a < data.b).all() and (data.count > 0).all()
        assert np.isfinite(data.observed).all() and len(set(data.names) - {""}) == data.n_items


@settings(max_examples=50)
@given(VOTES, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_votes_are_counted_as_by_hand_and_read_back(read, wins, votes, delimiter, encoding):
    expected = Counter()
    for (left, right), winner in votes:
        share = {"left": 1, "right": 0, "tie": 0.5}[winner]
        expected += Counter({(left, right): share, (right, left): 1 - share})
    rows = [("left", "right", "winner"), *((*pair, winner) for pair, winner in votes)]
    data = read(as_text(rows, delimiter).encode(encoding))
    assert wins(data) == expected
    exact = load(data.to_frame().iloc[:, :2].assign(p=0.25))
    for original in data, exact:
        for copy in load(original.to_frame()), load(original.to_networkx()):
            assert copy.items == original.items and wins(copy) == wins(original)
            assert copy.exact == original.exact and len(copy.notes) == 1


@settings(max_examples=50)
@given(st.lists(st.dictionaries(NAMES, st.integers(1, 3), min_size=2), min_size=1, max_size=4), st.booleans())
def test_rankings_expand_as_by_hand(wins, ballots, last):
    items = {item for ballot in ballots for item in ballot}
    expected = Counter()
    for ballot in ballots:
        for item, position in ballot.items():
            for other in (items if last else ballot.keys()) - {item}:
                expected[item, other] += (np.sign(ballot.get(other, 9) - position) + 1) / 2
    rows = [(number, *entry) for number, ballot in enumerate(ballots) for entry in ballot.items()]
    frame = pd.DataFrame(rows, columns=["ballot", "item", "position"])
    assert wins(load(frame, unranked="last" if last else "skip")) == +expected


@settings(max_examples=150)
@given(HEADERS, st.data(), st.sampled_from(["skip", "last"]))
def test_any_cells_give_a_result_or_a_refusal(header, data, unranked):
    rows = data.draw(st.lists(st.tuples(*[CELLS] * len(header)), max_size=4))
    assert_result_or_refusal(io.StringIO(as_text([header, *rows])), unranked=unranked)
    assert_result_or_refusal(pd.DataFrame(rows, columns=header), unranked=unranked)


@settings(max_examples=200)
@given(st.sampled_from(SAMPLES), st.integers(0), st.integers(0, 9), st.binary(max_size=4) | CELLS.map(str.encode))
def test_a_damaged_file_gives_a_result_or_a_refusal(sample, place, length, patch):
    place %= len(sample)
    assert_result_or_refusal(io.BytesIO(sample[:place] + patch + sample[place + length :]))


@settings(max_examples=100)
@given(JSON)
def test_any_json_gives_a_result_or_a_refusal(document):
    assert_result_or_refusal(io.StringIO(json.dumps(document)))
