import pytest

from robust_core._common.errors import InputError

NAMES = "".join(f"# ALTERNATIVE NAME {number}: {name}\n" for number, name in enumerate("ABCD", start=1))


def test_one_ballot_is_one_unit_of_six_pairs(read, wins):
    data = read("ballot,position,item\n1,3,C\n1,1,A\n1,4,D\n1,2,B\n")
    assert wins(data) == {tuple(pair): 1 for pair in ("AB", "AC", "AD", "BC", "BD", "CD")}
    assert data.rows.voter is None and data.rows.copies.tolist() == [1]


def test_a_voter_may_cast_several_ballots(read, wins):
    data = read("user,ballot,rank,item\nu,1,1,A\nu,1,2,B\nu,2,1,A\nu,2,2,C\nv,1,1,B\nv,1,2,A\n")
    assert wins(data.without_voters(["u"])) == {("B", "A"): 1}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_preflib_has_ties_and_copies(read, wins, line_end):
    data = read((NAMES + "4: 2, {1, 3}\n5: 4\n1: 1,2\n").replace("\n", line_end))
    assert wins(data) == {("B", "A"): 4, ("B", "C"): 4, ("A", "C"): 2, ("C", "A"): 2, ("A", "B"): 1}
    assert data.rows.copies[sorted({*data.rows.ballot})].tolist() == [4, 1]
    assert "5 ballots with a single item" in data.notes[1] and "'D'" in data.notes[2]


def test_unranked_items_lose_to_the_ranked_and_never_meet(read, wins):
    data = read(NAMES + "2: 2,1\n", unranked="last")
    assert wins(data) == {tuple(pair): 2 for pair in ("BA", "BC", "BD", "AC", "AD")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1: 1,5\n", "Line 5: alternative '5' has no"),
        ("-1: 1,2\n", "Line 5: '-1: 1,2' is not"),
        ("# NUMBER VOTERS: 3\n2: 1,2\n", "cut short"),
        ("# DATA TYPE: cat\n2: 1,2\n", "not rankings"),
        ("# ALTERNATIVE NAME 5: A\n2: 1,2\n", "same name"),
        ("3: 1\n", "nothing to compare"),
        ("", "nothing to compare"),
    ],
)
def test_bad_preflib_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(NAMES + text)
