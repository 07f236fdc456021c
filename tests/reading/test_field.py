import io
from math import log
from types import SimpleNamespace

import pandas as pd
import pytest

import robust_core as rc
from robust_core.reading import ColumnsNeeded, preview
from tests.reading.field_cases import READ, REFUSED, VOTES, lines, workbook

TWO_TO_ONE = {("X", "Y"): 2, ("Y", "X"): 1}


@pytest.fixture
def command(run_command, tmp_path):
    def command(content, *options):
        (path := tmp_path / "votes").write_bytes(content)
        code, out, err = run_command("rank", path, "--method=hmm", "--format=csv", *options)
        return SimpleNamespace(exit_code=code, stdout=out, stderr=err)

    return command


@pytest.mark.parametrize("case", READ)
def test_the_library_and_the_command_give_the_right_scores(command, case):
    content, scores, note = READ[case]
    result, run = rc.rank(io.BytesIO(content), "hmm"), command(content)
    printed = pd.read_csv(io.StringIO(run.stdout), dtype={"item": str}, index_col="item")
    for table in result.table, printed:
        assert table.score.to_dict() == pytest.approx(scores, abs=5e-4)
    assert note in " ".join(result.notes) and note in run.stderr


@pytest.mark.parametrize("case", REFUSED)
def test_the_library_and_the_command_name_the_faulty_cell(read, command, case):
    content, message = REFUSED[case]
    with pytest.raises(rc.InputError, match=message) as refusal:
        read(content)
    run = command(content)
    assert refusal.value.facts["row"] > 1 and run.exit_code == 2 and message in run.stderr


@pytest.mark.parametrize(
    "text",
    [
        # Ballots.
        "rank1,rank2,rank3 / X,skipped,Y / X,Y,Write-in / UWI,Y,X",
        "Precinct,Mayor 1st Choice,Mayor 2nd Choice,Count / P1,X,Y,2 / P2,Y,X,1 / P2,Under Vote,OVERVOTE,9",
        "Choice_1_Mayor,Choice_2_Mayor,Choice_3_Mayor / X,Y,None / X,Y,X / Y,X,None / X,None,None",
        "Vote [1st],Vote [2nd] / X,Y / X,Y / Y,X",
        "Rank them [X],Rank them [Y] / 1 (best),2 / 1,2 / 2,1",
        "ballot,rank,candidate / 1,1,X / 1,2,X / 1,3,Y / 2,1,X / 2,2,Y / 3,1st,Y / 3,2nd,overvote / 3,3rd,X",
        "2\r / 1,X \r / 2,Y \r / 4,4,3\r / 1,1,2,1\r / 2,{1,2}\r / 1,2\r / ",
        # Rows that do not count.
        "winner,loser,excluded / X,Y, / X,Y,no / Y,X, / Y,X,x",
        "left,right,winner,is_valid / X,Y,left,1 / X,Y,left,1 / X,Y,right,1 / X,Y,garbage,0",
        "left,right,winner,ASSIGNMENT:status / X,Y,left,APPROVED / X,Y,tie,SUBMITTED / X,Y,tie, / X,Y,left,REJECTED",
        "winner,loser,score,result / X,Y,6-1,won / X,Y,6-0 RET,won / Y,X,7-5,won / Y,X,W/O,won",
        "white,black,result / X,Y,1-0 / X,Y,1-0 / X,Y,0-1 / X,Y,+/- / X,Y,1-0 ff / X,Y,* / X,(bye),0-1 / Y,Bye,1-0",
        "home,away,home_score,away_score,notes / X,Y,1,0, / X,Y,1,0,rain / Y,X,1,0, / Y,X,3,0,Won by forfeit",
        "game_id,home,away,home_pts,away_pts / 1,X,Y,2,1 / 1,Y,X,1,2 / 2,X,Y,0,0 / 2,Y,X,0,0 / 3,Y,X,1,1",
        "match,white,black,result / 1,X,Y,1-0 / 1,Y,X,0-1 / 1,X,Y,0-1",
        "date,home,away,winner,valid / 2020,X,Y,X,1 / 2020,X,Y,X,1 / 2020,X,Y,Y,1 / Total,,,,",
        "white,black,result,termination / X,Y,1-0,Time forfeit / X,Y,1-0,Normal / Y,X,1-0,Time forfeit",
        # Outcomes.
        "winner,loser,draw / X,Y, / Y,X,x / Y,X,x",
        "player1,player2,winner / X,Y,1E+00 / Y,X,2E+00 / X,Y,2.00E+00",
        "output_1,generator_1,output_2,generator_2,preference / hi,X,yo,Y,1.0 / hi,X,yo,Y,1.5 / hi,X,yo,Y,1.5",
        "model_a,model_b,response_a,response_b,winner / X,Y,hi,yo,a / X,Y,hi,yo,Tie: both good / X,Y,hi,yo,tie_bad",
        "Choice 1,Choice 2,Winner / Y,X,X / Y,X,X / X,Y,Y",
        "won,lost / X,Y / X,Y / Y,X",
        "Date,Home,Away,HT,FT / 1-2,X,Y,0-1,2-1 / 1-9,X,Y,0-0,1-0 / 2-3,X,Y,1-0,1-2",
        # Names that suggest a role which the values cannot play.
        "winner,loser,weight / X,Y,Heavy / X,Y,Light / Y,X,Heavy",
        "winner,loser,n / X,Y, / X,Y, / Y,X,",
        "winner,loser,tie,times / X,Y,Final,12:30 / X,Y,Semi,13:00 / Y,X,Semi,14:00",
        "winner,loser,valid / X,Y,2020 / X,Y,2021 / Y,X,2022",
        "left,right,winner,label,p / X,Y,left,maths,12 / X,Y,left,art,7 / X,Y,right,art,3",
        "home,away,home_score,away_score,result / X,Y,1,0,FT / X,Y,2,1,AET / X,Y,0,1,FT",
        # Matrices.
        ",Y,X / X,2, / Y,,1 / Source: / a book",
        "Y,name,X / 2,X, / ,Y,1",
        ",X,Notes,Y,Points / X,,new coach,2,6 / Y,1,,,3",
    ],
)
def test_other_spellings_of_each_kind(read, wins, text):
    assert wins(read(lines(text))) == TWO_TO_ONE


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        ("1st,2nd / X,None / None,X", {"choices": ["1st", "2nd"]}, {("X", "None"): 1, ("None", "X"): 1}),
        ("1st,2nd / EU,NA / NA,EU", {"choices": ["1st", "2nd"]}, {("EU", "NA"): 1, ("NA", "EU"): 1}),
        ("winner,loser / Bye,X", {"winner": "winner", "loser": "loser"}, {("Bye", "X"): 1}),
        ("Rate [X],Rate [Y] / 1,5", {"ranks": ["Rate [X]", "Rate [Y]"]}, {("X", "Y"): 1}),
        ("winner,loser,flagged / X,Y,0 / Y,X,1", {"invalid": "flagged"}, {("X", "Y"): 1}),
        ("winner,loser,status / X,Y,1 / Y,X,0", {"valid": "status"}, {("X", "Y"): 1}),
        ("winner,loser,valid / X,Y,yes / X,Y,maybe", {"valid": ""}, {("X", "Y"): 2}),
        ("player1,player2,winner / X,Y,1 / Y,X,0", {"a_won": "winner"}, {("X", "Y"): 2}),
        ("game,winner,loser / 1,X,Y / 1,X,Y / 2,X,Y / 2,X,Y", {"match": "game"}, {("X", "Y"): 2}),
        ("game,winner,loser / 1,X,Y / 1,X,Y / 2,X,Y / 2,X,Y", {"match": ""}, {("X", "Y"): 4}),
        ("year,a,b,winner / 2001,X,Y,X / 2001,Y,X,X / 2002,X,Y,X / 2002,Y,X,X", {"match": "year"}, {("X", "Y"): 2}),
        ("voter,q,item,rank / u,1,X,1 / u,1,Y,2 / u,2,X,1 / u,2,Y,2", {"ballot": "q"}, {("X", "Y"): 2}),
    ],
)
def test_a_doubt_asks_and_can_be_answered(read, wins, text, columns, expected):
    with pytest.raises(ColumnsNeeded):
        read(lines(text))
    assert wins(read(lines(text), columns=columns)) == expected


def test_a_chosen_winner_and_loser_keep_their_draws(read, wins):
    text = lines("winner,loser,result / X,Y,KO / Y,X,draw / Y,X,draw")
    assert wins(read(text, columns={"winner": "winner", "loser": "loser"})) == TWO_TO_ONE


def test_ranks_from_zero_may_have_an_empty_ballot(read, wins):
    assert wins(read(lines("t,X,Y / a,0,1 / b,0,1 / c,, / d,1,0"), columns={"ranks": ["X", "Y"]})) == TWO_TO_ONE


def test_a_lone_score_names_its_partner(read):
    with pytest.raises(ColumnsNeeded, match="loser_score"):
        read(lines("winner,loser,g / X,Y,1"), columns={"winner_score": "g"})


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Ada,Bo / Ada,Bo / Cy,Di", {"winner": "Ada", "loser": "Bo"}),
        ("Ada,Bo,3 / Cy,Di,4", {"winner": "Ada", "loser": "Bo", "count": "3"}),
        ("Ada,Bo,left / Cy,Di,right", {"item_a": "Ada", "item_b": "Bo", "winner": "left"}),
        ("Ada,Bo,2-1 / Cy,Di,0-3", {"item_a": "Ada", "item_b": "Bo", "winner": "2-1"}),
        ("Ada,Bo,Ada / Cy,Di,Di", {"item_a": "Ada", "item_b": "Bo", "winner": "Ada (column 3)"}),
    ],
)
def test_a_file_with_no_header_does_not_lose_its_first_row(read, text, columns):
    with pytest.raises(rc.InputError, match="Add a header") as refusal:
        read(lines(text), columns=columns)
    assert refusal.value.kind == "no_header"


def test_a_header_that_nothing_confirms_is_pointed_out(read):
    data = read(lines("Ada,Bo / Cy,Di"), columns={"winner": "Ada", "loser": "Bo"})
    assert data.notes[-1].kind == "header_assumed"


def test_ballots_named_by_voters_are_both(read):
    rows = read(READ["one ballot a voter"][0]).rows
    assert [rows.voters[at] for at in rows.voter] == ["u", "v", "w"] and rows.ballot.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "p"),
    [(",X,Y / X,0.5,0.7 / Y,0.3,0.5", 0.7), (",X,Y / X,,66.7 / Y,33.3,", 0.667), (",X,Y / X,,0% / Y,100%,", 0)],
)
def test_a_matrix_of_shares_is_not_counts(read, text, p):
    data = read(lines(text))
    assert data.exact and data.wins_a.tolist() == pytest.approx([p])


def test_whole_numbers_that_add_up_to_100_are_pointed_out(read):
    assert read(lines(",X,Y / X,,70 / Y,30,")).notes[-1].kind == "percentages"


def test_a_cross_table_of_single_games_is_counts(read):
    assert read(lines(",X,Y,Z / X,,1,½ / Y,0,,1 / Z,½,0,")).count.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    "content",
    [
        b'[Event "Open"]\n[White "Ada, A"]\n[Black "Bo, B"]\n[Result "1-0"]\n\n1. e4 e5 1-0\n',
        b'2 1\n3 1 2 0\n1 2 1 0\n0\n"Ada, A"\n"Bo, B"\n"Mayor, 2020"\n',
        b'{"title": "Mayor"}\n=A:[Ada]\n=B:[Bo]\n3:A>B\n1:B>A\n',
        b"# ballots\n27:A,B,C\n26:B,A,C\n",
        b"<!DOCTYPE html><table><tr><td>a,b</td></tr></table>",
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0",
        b"Dear all,\nhere, at last, are the results.\nAda won.\nBo lost.\nBest wishes\n",
    ],
)
def test_what_is_no_table_is_told_what_is_read(content):
    for attempt in rc.load, preview:
        with pytest.raises(rc.InputError, match=r"CSV.*xlsx.*PrefLib") as refusal:
            attempt(io.BytesIO(content))
        assert refusal.value.kind == "format"


def test_a_sheet_can_be_chosen(read, wins, command):
    content = workbook(
        About=[["by", "on"], ["me", "Monday"]], May=[["w", "l"], *VOTES[1:]], June=[["w", "l"], VOTES[3]]
    )
    with pytest.raises(rc.InputError) as refusal:
        read(content)
    assert (refusal.value.kind, refusal.value.facts["sheets"]) == ("sheet", ("About", "May", "June"))
    assert [*preview(io.BytesIO(content), sheet="June")] == ["w", "l"]
    assert wins(read(content, sheet="june", columns={"winner": "w", "loser": "l"})) == {("Bo", "Ada"): 1}
    run = command(content, "--sheet", "May", "--column", "winner=w", "--column", "loser=l")
    assert pd.read_csv(io.StringIO(run.stdout)).score.tolist() == pytest.approx([log(2) / 2, -log(2) / 2], abs=1e-3)


def test_a_hidden_sheet_is_read_only_when_named(read):
    content = workbook(["Old"], Old=VOTES, New=[["w", "l"], ["Cy", "Di"]])
    with pytest.raises(ColumnsNeeded, match="'w', 'l'"):
        read(content)
    assert read(content, sheet="Old").items == ("Ada", "Bo")


def test_an_assumed_encoding_is_noted_and_another_can_be_named(read, command):
    content = "winner,loser\nŁukasz,Bo\n".encode("cp1250")
    assert read(content).notes[-1].facts == {"encoding": "Windows-1252"}
    named = read(content, encoding="cp1250")
    assert named.items == ("Bo", "Łukasz") and len(named.notes) == 1
    assert "Łukasz" in command(content, "--encoding", "cp1250").stdout
    for encoding, message in ("ascii", "Row 2 is not ascii"), ("klingon", "Unknown encoding"), ("zip", "Unknown enc"):
        with pytest.raises(rc.InputError, match=message):
            read(content, encoding=encoding)
