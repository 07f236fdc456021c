"""Awkward inputs whose answers can be worked out by hand, for every method."""

import io
import math
import re

import numpy as np
import pandas as pd
import pytest

import robust_core as rc
from tests.helpers import METHODS, votes

pytestmark = pytest.mark.parametrize("method", METHODS)


def assert_gaps(method, found, likeliest):
    """`consensus` draws thin evidence towards the middle."""
    if method == "consensus":
        assert np.all((0.3 * np.array(likeliest) < found) & (found < np.array(likeliest)))
    else:
        assert found == pytest.approx(likeliest, abs=1e-8)


@pytest.mark.parametrize(
    ("text", "gaps"),
    [
        ("A>B x3, B>A", [math.log(3)]),
        ("A>B, A=B x2", [math.log(2)]),
        ("A>B x2, B>A, B>C x2, C>B", [math.log(2)] * 2),
        ("A>B x10000, B>A, B>C x10000, C>B", [math.log(10_000)] * 2),
    ],
)
def test_gaps_are_the_maximum_likelihood_ones(method, text, gaps):
    table = rc.rank(votes(text), method).table
    assert list(table.index) == list("ABC")[: len(gaps) + 1]
    assert_gaps(method, -np.diff(table.score), gaps)
    assert table.score.sum() == pytest.approx(0, abs=1e-9)
    assert set(table.status) <= {"ok", "thin" if method == "consensus" else "ok"}


def test_ties_share_a_rank(method):
    table = rc.rank(votes("A=B, B=C, A=C"), method).table
    assert list(table["rank"]) == [1, 1, 1]
    assert list(table.weight) == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(("others", "place"), [("A>C, B>C", 3), ("C>A, C>B", 1), ("C>A, C>B x50", 1)])
def test_an_item_linked_one_way_leaves_the_other_gaps_alone(method, others, place):
    table = rc.rank(votes(f"A>B x2, B>A, {others}"), method).table
    assert method == "consensus" or table.score["A"] - table.score["B"] == pytest.approx(math.log(2))
    assert table["rank"]["C"] == place and table["rank"]["A"] < table["rank"]["B"]
    assert list(table.index[table.status == "unbounded"]) == ["C"]
    assert np.isfinite(table[["score", "low", "high"]]).all(axis=None)


def test_a_one_way_chain_keeps_its_order_and_blames_the_prior(method):
    result = rc.rank(votes("C>D, A>B, B>C"), method)
    assert result.table["rank"].to_dict() == {"A": 1, "B": 2, "C": 3, "D": 4}
    assert any("prior alone" in note for note in result.notes)


def test_one_way_groups_are_named_with_their_direction(method):
    notes = rc.rank(votes("A>B, B>A, C>D, D>C, B>C"), method).notes
    (note,) = (note for note in notes if getattr(note, "kind", "") == "unbounded")
    assert re.match("[AB] and [AB] lead [CD] and [CD] by an amount that the data cannot fix", note)


@pytest.mark.parametrize("weight", [1e-6, 0.01, 0.4])
def test_a_lone_win_of_small_weight_does_not_put_its_winner_below_its_loser(method, weight):
    text = f"winner,loser,count\nA,B,3\nB,A,1\nB,C,3\nC,B,1\nNew,B,{weight:.6f}\n"
    score = rc.rank(io.StringIO(text), method).table.score
    assert score["New"] > score["C"] and score["New"] > score["B"] - 0.02


def test_a_large_count_is_believed_where_nothing_contradicts_it(method):
    others = [f"A>X{x}, X{x}>A, B>X{x} x2" for x in range(6)] + [f"A>Y{y}, Y{y}>A, B>Y{y}, Y{y}>B" for y in range(2)]
    result = rc.rank(votes(", ".join(["A>B x55000, B>A x45000", *others])), method)
    assert result.table.index[0] == "A"
    assert result.compare("A", "B").gap == pytest.approx(math.log(55 / 45), abs=0.001)


def test_separate_groups_are_ranked_alone(method):
    result = rc.rank(votes("A>B x2, B>A, C>D x2, D>C"), method)
    table = result.table.sort_index()
    assert list(table["rank"]) == [1, 2, 1, 2]
    assert_gaps(method, -np.diff(np.log(table.weight))[::2], [math.log(2)] * 2)
    assert table.weight.sum() == pytest.approx(2)
    assert table.group["A"] == table.group["B"] != table.group["C"] == table.group["D"]
    assert any("cannot be compared" in note for note in result.notes)


@pytest.mark.parametrize(("seed", "L"), [(0, 3), (1, 20), (2, 1565), (3, math.inf), (4, 100), (5, 1565)])
def test_names_order_and_sides_change_nothing(method, seed, L):
    frame = rc.simulate(n=25, L=L, gamma=0.2, seed=seed).data.to_frame()
    rng = np.random.default_rng(seed)
    renamed = dict(zip(map(str, range(1, 26)), (f"x{number}" for number in rng.permutation(25)), strict=True))
    mirror = frame.rename(columns={"item_a": "item_b", "item_b": "item_a", "wins_a": "wins_b", "wins_b": "wins_a"})
    if "p" in mirror:
        mirror["p"] = 1 - mirror.p
    swap = rng.random(len(frame)) < 0.5
    other = pd.concat([frame[~swap], mirror[swap]]).replace(renamed).sample(frac=1, random_state=seed)

    first, second = rc.rank(frame, method), rc.rank(other, method)
    assert first.table.score.rename(renamed).to_dict() == pytest.approx(second.table.score.to_dict(), abs=1e-6)
    pruned = [pairs[pairs.pruned].iloc[:, :2] for pairs in (first.pairs.replace(renamed), second.pairs)]
    assert set(map(frozenset, pruned[0].to_numpy())) == set(map(frozenset, pruned[1].to_numpy()))


def test_counts_rank_as_their_single_votes_do(method):
    table = pd.DataFrame({"item_a": list("ABA"), "item_b": list("BCC"), "wins_a": [3, 2, 4], "wins_b": [1, 2, 1]})
    singles = votes("A>B x3, B>A, B>C x2, C>B x2, A>C x4, C>A")
    pd.testing.assert_frame_equal(rc.rank(table, method).table, rc.rank(singles, method).table)


def test_columns_may_list_different_names(method):
    table = rc.rank(io.StringIO("left,right,winner\nA,X,left\nB,X,left\nA,Y,left\n"), method).table
    assert min(table.score[["A", "B"]]) > table.score["X"]


def test_rows_without_a_comparison_are_skipped_and_named(method):
    text = "home_team,away_team,home_score,away_score\nA,B,1,0\nA,A,1,0\nA,B,,\n,B,1,0\nB,A,1,0\nA,B,2,0\n"
    result = rc.rank(io.StringIO(text), method)
    assert_gaps(method, result.table.score["A"] - result.table.score["B"], math.log(2))
    assert all(any(f"row {row}" in note for note in result.notes[1:]) for row in (3, 4, 5))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("left,right,winner\nA,B,left\nA,B,maybe\n", "(?i)row 3.*winner.*maybe"),
        ("item_a,item_b,wins_a,wins_b\nA,B,-1,2\n", "(?i)row 2.*wins_a.*-1"),
        ("item_a,item_b,wins_a,wins_b\nA,B,inf,2\n", "(?i)row 2.*wins_a.*inf"),
        ("item_a,item_b,wins_a,wins_b\nA,B,1,many\n", "(?i)row 2.*wins_b.*many"),
        ("item_a,item_b,p\nA,B,1.5\n", "(?i)row 2.*p.*1.5"),
        ("winner,loser\n", "(?i)nothing to compare"),
    ],
)
def test_bad_input_is_refused_by_name(method, text, named):
    with pytest.raises(rc.InputError, match=named):
        rc.rank(io.StringIO(text), method)


def test_one_ballot_makes_six_pairs(method):
    result = rc.rank(pd.DataFrame({"ballot": 1, "position": [1, 2, 3, 4], "item": list("ABCD")}), method)
    assert len(result.pairs) == 6
    assert list(result.table.index) == list("ABCD")


def test_intervals_widen_when_a_voter_repeats_themselves(method):
    """Two honest camps, 20 voters against 10: neither is a bloc."""
    rows = [(voter, *("AB" if voter % 3 else "BA")) for voter in range(30) for _ in range(25)]
    frame = pd.DataFrame(rows, columns=["voter", "winner", "loser"])
    named, anonymous = (rc.rank(table, method).table for table in (frame, frame.drop(columns="voter")))
    assert (named.high - named.low)["A"] == pytest.approx(5 * (anonymous.high - anonymous.low)["A"], rel=0.01)


def test_one_voter_with_most_of_the_votes_is_shown_and_can_be_left_out(method):
    frame = pd.DataFrame(
        {"voter": [*range(10), *["big"] * 50], "winner": ["B"] * 10 + ["A"] * 50, "loser": ["A"] * 10 + ["B"] * 50}
    )
    assert any("“big” cast 50 of 60 votes" in finding for finding in rc.audit(frame, method).findings)
    assert rc.audit(frame, method, without_voters=["big"]).leaderboard.index[0] == "B"


def test_voters_loyal_to_a_side_or_an_item_are_pointed_out(method):
    from robust_core.simulation.samples import tasting

    frame = tasting()
    frame.loc[frame.voter == "taster 1", "winner"] = "left"
    for side in "left", "right":
        frame.loc[(frame.voter == "taster 2") & (frame[side] == "Mint"), "winner"] = side
    voters = rc.audit(frame, method).voters
    assert set(voters.flagged) == {"taster 1", "taster 2"}
    mint = voters.compare("taster 2").loc["Mint"]
    assert mint.score > mint.score_without
