import networkx as nx
import numpy as np
import pandas as pd
import pytest

from robust_core._common.errors import InputError
from robust_core.reading import ROLES, SHAPES, ColumnsNeeded, load


def lines(text):
    return text.replace("|", "\n")


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser|X,Y|X,Y|Y,X",
        "winner_id,winner_name,loser_id,loser_name|1,X,2,Y|1,X,2,Y|2,Y,1,X",
        "winner,loser,result|X,Y,3-1|X,Y,2-0|Y,X,1-0",
        "winner,loser,count|X,Y,2|Y,X,1",
        "winner,loser,draw|X,Y,no|Y,X,yes|Y,X,yes",
        "left,right,winner|X,Y,left|Y,X, RIGHT |X,Y,right",
        "winner,left,right|left,X,Y|tie,Y,X|tie,X,Y",
        "winner,left,right,count|left,X,Y,2|right,X,Y,1",
        "model_a,model_b,winner|Y,X,model_b|X,Y,tie (bothbad)|X,Y,both_bad",
        "model_a,model_b,winner_model_a,winner_model_b,winner_tie|X,Y,1,0,0|X,Y,0,0,1|Y,X,0,0,1",
        "left,right,label|X,Y,X|Y,X,x|Y,X,Y",
        "condition_A,condition_B,is_A_selected|X,Y,1|Y,X,0|X,Y,FALSE",
        "condition_A,condition_B,is_B_selected|X,Y,0|Y,X,1.0|X,Y,yes",
        "home,away,home_win,draw|X,Y,1,0|X,Y,0,1|X,Y,0,1",
        "player1,player2,winner|X,Y,1|Y,X,2|X,Y,2",
        "HomeTeam,AwayTeam,Result|Y,X,A|X,Y,D|Y,X,D",
        "white,black,result|Y,X,0-1|X,Y,1/2-1/2|X,Y,½-½",
        "home_team,away_team,home_score,away_score|X,Y,10,9|Y,X,-1,0|X,Y,0,2",
        "home,away,home_score,away_score,winner|X,Y,1,0,X|X,Y,1,1,draw|X,Y,0,0,draw",
        "home.team,away.team,home.wins,away.wins|X,Y,1,1|Y,X,0,1",
        "item_a,item_b,wins_a,wins_b,ties|X,Y,1,0,2",
        ",X,Y|X,,2|Y,1,",
        "cited,X,Y|Y,1,NA|X,-,2",
        ",X,Y,Total|X,99,2,101|Y,1,x,1|Total,100,2,102|Source: a book",
        "race,position,driver|1,1,X|1,2,Y|2,10,Y|2,9,X|3,2,X|3,1,Y",
        "judge,rank,item,count|u,1,X,2|u,2,Y,2|v,2,X,1|v,1,Y,1",
        "race,position,driver|1,0,X|1,1,Y|2,1,Y|2,0,X|3,1,X|3,0,Y",
        "winner,loser,num_votes|X,Y,2|Y,X,1",
        "winner,loser,Number of votes|X,Y,2|Y,X,1",
        "winner,loser,match_num|X,Y,7|X,Y,8|Y,X,9",
        "winner,loser,result|X,Y,KO|Y,X,draw|Y,X,Draw|Y,X,abandoned",
        "winner,loser,winner_score,loser_score|X,Y,68,70|X,Y,3,1|Y,X,2,0",
        "a,b,a_wins,b_wins,tie_count,both_bad|X,Y,1,0,1,1",
        "home,away,score|X,Y,10-9|Y,X,0 - 0|X,Y,2:2|X,Y,P-P",
        "home,away,home_score,away_score|X,Y,1,0|X,Y,2,0|Y,X,1,0|Y,X,P,P",
        "left,right,winner|X,Y,X|X,Y,X|X,Y,Y|X,Y,no result",
        "player1,player2,winner,rank1,rank2|X,Y,X,1,2|X,Y,X,1,2|X,Y,Y,1,2",
        "Timestamp,2nd choice,1st choice,3rd choice|9:00,Y,X,|9:01,Y,X,|9:02,X,Y,|9:03,,,",
        "black,white,result|Y,X,1-0|Y,X,1-0|Y,X,0-1",
        "Rank 1,Rank 2,count|X,Y,2|Y,X,1",
    ],
)
def test_every_shape_gives_the_same_two_wins_to_one(read, wins, text):
    assert wins(read(lines(text))) == {("X", "Y"): 2, ("Y", "X"): 1}


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("winner,loser,respondents|X,Y,2|Y,X,1", {"count": "respondents"}),
        ("winner,loser,w_goals,l_goals|X,Y,1,0|Y,X,1,1|Y,X,0,0", {"winner_score": "w_goals", "loser_score": "l_goals"}),
        ("winner,loser,score|X,Y,1-0|Y,X,1-1|Y,X,0-0", {"result": "score"}),
        ("winner,loser,score|X,Y,1-0|X,Y,1-1|Y,X,0-0", {"winner": "winner", "loser": "loser"}),
        ("race,place,name|1,1,X|1,2,Y|2,0,X|2,1,Y|3,-1,Y|3,1,X", {"position": "place"}),
        ("away,home,score|X,Y,3-1|X,Y,2-0|Y,X,1-0", {"item_a": "away", "item_b": "home", "winner": "score"}),
        ("winner_id,winner,loser_id,loser|1,X,2,Y|3,X,2,Y|2,Y,1,X", {"winner": "winner", "loser": "loser"}),
        ("Timestamp,X,Y|9:00,1,2|9:01,1,2|9:02,2,1|9:03,,1", {"ranks": ["X", "Y"]}),
    ],
)
def test_an_ambiguous_file_asks_and_the_answer_settles_it(read, wins, text, columns):
    with pytest.raises(ColumnsNeeded):
        read(lines(text))
    assert wins(read(lines(text), columns=columns)) == {("X", "Y"): 2, ("Y", "X"): 1}


def test_a_ballot_a_row_with_a_slip_is_refused(read):
    with pytest.raises(InputError, match="Row 3, column 'Z': '0' may mean unplaced"):
        read(lines("X,Y,Z|1,2,3|1,2,0"), columns={"ranks": ["X", "Y", "Z"]})


@pytest.mark.parametrize("spelling", ["CY", "C y", "Cy.", "\uff23\uff59"])
def test_likely_misspellings_and_unused_columns_are_pointed_out(read, spelling):
    _, alike, unused = read(lines(f"winner,loser,day|Cy,Bo,1|Bo,{spelling},2")).notes
    assert alike.startswith("Kept apart") and repr(spelling) in alike and "'Bo'" not in alike
    assert unused == "Columns not used: 'day'."


def test_the_first_note_says_what_was_understood(read):
    data = read("left,right,winner,worker\nX,Y,left,u\nY,Z,tie,v\n")
    assert data.notes == (
        "2 votes on 3 items by 2 voters, 1 tie; item_a from 'left', item_b from 'right', "
        "winner from 'winner', voter from 'worker'.",
    )


def test_probabilities_are_exact_unless_they_come_with_counts(read, wins):
    exact = read("item_a,item_b,p\nY,X,25%\nX,Y,0.75\n")
    counted = read("item_a,item_b,p,count\nY,X,0.25,8\n")
    assert exact.exact and wins(exact) == {("X", "Y"): 0.75, ("Y", "X"): 0.25}
    assert not counted.exact and wins(counted) == {("X", "Y"): 6, ("Y", "X"): 2}


def test_a_matrix_whose_items_are_spelt_like_roles_is_still_a_matrix(read, wins):
    assert wins(read(",A,B,P\nA,0,1,1\nB,0,0,1\nP,0,0,0\n")) == {("A", "B"): 1, ("A", "P"): 1, ("B", "P"): 1}


def test_a_winner_named_like_a_side_or_a_tie_is_that_item(read, wins):
    assert wins(read("item_a,item_b,winner\nA,B,A\nB,A,A\n")) == {("A", "B"): 2}
    data = read("left,right,winner\nX,Draw,Draw\nNA,X,NA\nX,NA,X\n")
    assert wins(data) == {("Draw", "X"): 1, ("NA", "X"): 1, ("X", "NA"): 1}
    assert wins(read("item_a,item_b,winner\nB,A,a\nA,C,b\n")) == {("B", "A"): 1, ("C", "A"): 1}


def test_unusable_rows_are_skipped_and_numbered(read):
    data = read("Season 1\nhome,away,home_score,away_score\nX,Y,1,0\n\nX,X,1,0\nX,Z,NA,NA\n,Y,1,0\nY,Z\n")
    assert data.items == ("X", "Y")
    assert data.notes[1:] == (
        "Skipped 1 row with an empty name: row 7.",
        "Skipped 1 row comparing an item with itself: row 5.",
        "Skipped 2 rows with no result: rows 6, 8.",
        "Left out, as never compared: 'Z'.",
        "The header is row 2; the text above it was skipped.",
    )


def test_long_runs_of_single_votes_keep_their_row_numbers(wins):
    frame = pd.DataFrame({"left": ["X", "Y"] * 50_000, "right": ["Y", "X"] * 50_000, "winner": "left"})
    assert wins(load(frame)) == {("X", "Y"): 50_000, ("Y", "X"): 50_000}
    frame.loc[700, "right"] = "X"
    assert load(frame).notes[1] == "Skipped 1 row comparing an item with itself: row 701."
    frame.loc[900, "winner"] = "maybe"
    with pytest.raises(InputError, match="Row 901, column 'winner': 'maybe'"):
        load(frame)


def test_names_that_may_be_one_item_are_pointed_out(read):
    data = read("winner,loser\nGPT 4,X\ngpt4,X\n")
    assert data.n_items == 3 and "'GPT 4', 'gpt4'" in data.notes[1]


def test_votes_keep_who_said_what_and_on_which_side(read):
    votes = read("left,right,winner,judge\nY,X,left,u\nX,Y,tie,\nX,X,left,w\n").rows
    assert [votes.voters[at] for at in votes.voter] == ["u", "(no name)"] and len(votes.voters) == 2
    assert votes.wins_a.tolist() == [0, 0.5] and votes.side.tolist() == [-1, 1]
    assert read("winner,loser,user\nX,Y,u\n").rows.side is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("left,right,winner|X,Y,left|X,Y,lft", "Row 3, column 'winner': 'lft'"),
        ("left,right,winner|X,Y,X|X,Y,Z|X,Z,Z", "Row 3, column 'winner': 'Z'"),
        ("left,right,winner|X,Y,X|X,Y,Y|X,Y,left", "Row 4, column 'winner': 'left' mixes"),
        ("a,b,a_won|X,Y,1|X,Y,-1", "Row 3, column 'a_won': '-1'"),
        ("winner,loser,count|X,Y,-2", "Row 2, column 'count': '-2' is negative"),
        ("winner,loser,count|X,Y,inf", "Row 2, column 'count': 'inf'"),
        ("winner,loser,count|X,Y,1|X,Y,many", "Row 3, column 'count': 'many'"),
        ("winner,loser,count|X,Y,NA", "Row 2, column 'count': 'NA'"),
        ("winner,loser,count|X,Y,1e308", "largest count"),
        ("a,b,wins_a,wins_b|X,Y,1,", "Row 2, column 'wins_b': ''"),
        ("item_a,item_b,p|X,Y,1.5", "Row 2, column 'p': '1.5'"),
        ("item_a,item_b,p|X,Y,0.7|Y,X,0.7", "disagree"),
        (",X,Y|X,0,-1|Y,1,0", "Row 2, column 'Y': '-1'"),
        (",X,Y,Z|X,0,1,1|Y,1,0,1|Zed,1,1,0", "'Z' has no row"),
        ("loser,X,Y|X,0,1|Y,1,0", "Transpose"),
        ("winner,loser,count|X,Y,many", "Row 2, column 'count': 'many'"),
        ("a,b,wins_a,wins_b|X,Y,70%,30%", "Row 2, column 'wins_a': '70%' is a percentage"),
        ("winner,loser|X,Y|#REF!,X", "Row 3, column 'winner': '#REF!' is a spreadsheet's error"),
        ("race,position,driver|1,1,X|1,DNF,Y", "Row 3, column 'position': 'DNF'"),
        ("race,position,driver,count|1,1,X,2|1,2,Y,3", "differs from the count"),
        ("winner,loser", "nothing to compare"),
        ("left,right,winner", "nothing to compare"),
        ("winner,loser|X,X", "nothing to compare"),
        (",X,Y|X,5,0|Y,0,5", "nothing to compare"),
        ("", "nothing to compare"),
    ],
)
def test_bad_values_are_refused_by_row_column_and_value(read, text, message):
    with pytest.raises(InputError, match=message):
        read(lines(text))


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("left,right,winner|X,Y,1|Y,X,0", {"a_won": "winner"}),
        ("left,right,winner|X,Y,0|Y,X,1", {"b_won": "winner"}),
        ("left,right,winner|X,Y,1|Y,X,2", {"winner_position": "winner"}),
        ("w,l|X,Y|X,Y", {"winner": "W", "loser": "l"}),
        ("winner,loser,n|X,Y,2", {"count": "n"}),
        ("winner,loser,weight|X,Y,70|X,Y,80", {"winner": "winner", "loser": "loser"}),
        ("winner,loser,winner|X,Y,Z|X,Y,Z", {"winner": "winner"}),
        ("home,away,home_score,away_score,winner|X,Y,1,1,X|X,Y,2,0,X", {"winner": "winner"}),
        ("left,right,model_a,model_b,winner|X,Y,1,2,left|X,Y,1,2,left", {"item_a": "left", "item_b": "right"}),
    ],
)
def test_an_unsettled_header_asks_and_columns_answer(read, wins, text, columns):
    with pytest.raises(ColumnsNeeded, match="columns="):
        read(lines(text))
    assert wins(read(lines(text), columns=columns)) == {("X", "Y"): 2}


@pytest.mark.parametrize(("one", "two"), [("1", "2"), ("left", "right")])
def test_winners_that_are_both_names_and_sides_ask(read, wins, one, two):
    text = f"left,right,winner\n{two},{one},{one}\n"
    with pytest.raises(ColumnsNeeded, match="both an item and a side"):
        read(text)
    assert wins(read(text, columns={"winner": "winner"})) == {(one, two): 1}
    assert wins(read(text, columns={"winner_position": "winner"})) == {(two, one): 1}


def test_swapping_the_items_never_swaps_their_results(read, wins):
    swapped = {"item_a": "right", "item_b": "left"}
    assert wins(read("left,right,winner\nX,Y,left\n", columns=swapped)) == {("X", "Y"): 1}
    with pytest.raises(ColumnsNeeded):
        read("left,right,left_score,right_score\nX,Y,1,0\n", columns=swapped)


def test_an_empty_name_turns_an_optional_role_off(read):
    data = read("winner,loser,count,user\nX,Y,5,u\n", columns={"count": "", "voter": ""})
    assert data.count.tolist() == [1] and data.rows.voter is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"victor": "P"}}, "Unknown role 'victor'"),
        ({"columns": {"winner": "R"}}, "no column 'R' among 'P', 'Q'"),
        ({"columns": {"winner": "P", "loser": "P"}}, "two roles"),
        ({"columns": {"loser": "P", "p": "Q"}}, "No shape"),
        ({"columns": {"count": ["P", "Q"]}}, "one column for count"),
        ({"columns": ["P", "Q"]}, "must map roles"),
        ({"columns": {"winner": "P", "loser": "Q"}}, "Add a header"),
        ({"unranked": "first"}, "Unknown unranked"),
    ],
)
def test_bad_options_are_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read("P,Q\nQ,R\n", **options)


def test_the_pickers_have_a_label_for_every_role():
    assert {role for shape in SHAPES.values() for role in shape.roles + shape.optional} == ROLES.keys()


@pytest.mark.parametrize("dtype", [object, "str", "category", "Int64", float])
def test_names_in_a_frame_become_text(wins, dtype):
    frame = pd.DataFrame({"winner": [1, 2, None], "loser": [2, 10, 1]}, dtype=object).astype(dtype)
    data = load(frame)
    assert data.items == ("1", "2", "10") and wins(data) == {("1", "2"): 1, ("2", "10"): 1}


def test_a_frame_may_hold_names_in_its_index(wins):
    votes = pd.DataFrame({"winner": list("XXY"), "loser": list("YYX")})
    for frame in pd.crosstab(votes.winner, votes.loser, margins=True), votes.value_counts().to_frame():
        assert wins(load(frame)) == {("X", "Y"): 2, ("Y", "X"): 1}
    assert wins(load(pd.DataFrame(np.array([[0, 2], [1, 0]])))) == {("0", "1"): 2, ("1", "0"): 1}


def test_graphs_run_from_winner_to_loser(wins):
    data = load(nx.MultiDiGraph([(2, 1), (2, 1), (1, 2, {"weight": 3})]))
    assert wins(data) == {("2", "1"): 2, ("1", "2"): 3}
    assert load(data) is data
    with pytest.raises(InputError, match="undirected"):
        load(nx.path_graph(3))
