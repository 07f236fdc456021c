"""Small files with the faults of real public ones, for the library, the command and the app alike."""

import io
from math import log

import openpyxl


def lines(text):
    return text.replace(" / ", "\n").encode()


def workbook(hidden=(), **sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.active = len(sheets) - 1
    book.save(content)
    return content.getvalue()


def lead(first, second, odds):
    return {first: log(odds) / 2, second: -log(odds) / 2}


LEVEL = lead("Ada", "Bo", 1)
VOTES = [["winner", "loser"], ["Ada", "Bo"], ["Ada", "Bo"], ["Bo", "Ada"]]
BALLOTS = "1st Choice,2nd Choice / Ada,Bo / Bo,Ada"
JUDGED = "generator_1,generator_2,preference"

# The file, its maximum-likelihood scores, and what the notes must say.
READ = {
    "ballot marks": (lines(f"{BALLOTS} / Ada,undervote / overvote,Bo"), LEVEL, "Passed over 2 places"),
    "overvote and NA": (lines(f"{BALLOTS} / Ada,NA / Ada|Bo,Bo"), LEVEL, "Passed over 2 places"),
    "name twice": (
        lines("1st Choice,2nd Choice,3rd Choice / Ada,Bo,Cy / Cy,Bo,Ada / Ada,Ada,Bo"),
        {"Ada": 0.254, "Cy": 0, "Bo": -0.254},
        "highest place",
    ),
    "invalid votes": (
        lines(
            "Session ID,Winner ID,Winner Text,Loser ID,Loser Text,Valid"
            + " / s1,7,Parks,8,Buses,TRUE" * 2
            + " / s2,8,Buses,7,Parks,TRUE"
            + " / s3,8,Buses,7,Parks,FALSE" * 3
        ),
        lead("Parks", "Buses", 2),
        "3 votes on 2 items by 2 voters",
    ),
    "byes": (
        lines("white,black,result / Ada,Bo,1-0 / Bo,Ada,1-0 / Ada,BYE,1/2-1/2 / Bo,BYE,1-0"),
        LEVEL,
        "Skipped 2 rows with a bye",
    ),
    "walkover": (lines("winner,loser,result / Ada,Bo,6-4 6-4 / Bo,Ada,6-3 6-3 / Bo,Ada,walkover"), LEVEL, "row 4"),
    "walkover in a comment": (
        lines("Winner,Loser,Comment / Ada,Bo,Completed / Bo,Ada,Retired / Bo,Ada,Walkover"),
        LEVEL,
        "ruled out by 'Comment': row 4",
    ),
    "both sides": (
        lines("Match,Team 1,Team 2,Winner / m1,Ash,Elm,Ash / m2,Ash,Elm,Elm / m1,Elm,Ash,Ash / m2,Elm,Ash,Elm"),
        lead("Ash", "Elm", 1),
        "2 votes on 2 items",
    ),
    "tie with a reason": (
        lines("model_a,model_b,winner / ash,elm,model_a / ash,elm,tie (inconsistent)"),
        lead("ash", "elm", 3),
        "1 tie",
    ),
    "1, 2 and 0": (
        lines(f"{JUDGED} / ash,elm,1 / ash,elm,2 / ash,elm,1 / ash,elm,0"),
        lead("ash", "elm", 5 / 3),
        "1 tie",
    ),
    "graded": (lines(f"{JUDGED} / ash,elm,1.1 / ash,elm,1.4"), lead("ash", "elm", 3), "2 votes"),
    "grid": (
        lines("Timestamp,Rank [Ada],Rank [Bo] / t1,1st,2nd / t2,1st,2nd / t3,2nd,1st"),
        lead("Ada", "Bo", 2),
        "3 ballots",
    ),
    "grid of choices": (
        lines("Timestamp,Q [Ada],Q [Bo]" + " / t,1st choice,2nd choice" * 2 + " / t,2nd choice,1st choice"),
        lead("Ada", "Bo", 2),
        "3 ballots",
    ),
    "comparative judgement": (
        lines("Judge,Candidate Chosen,Candidate Not Chosen / j1,11,12 / j2,11,12 / j3,12,11"),
        lead("11", "12", 2),
        "by 3 voters",
    ),
    "league": (
        lines("HomeTeam,AwayTeam,FTHG,FTAG,FTR / Ash,Elm,2,0,H / Elm,Ash,1,1,D"),
        lead("Ash", "Elm", 3),
        "1 tie",
    ),
    "other league": (lines("Home,Away,HG,AG,Res / Ash,Elm,2,0,H / Elm,Ash,1,1,D"), lead("Ash", "Elm", 3), "1 tie"),
    "score line": (
        lines("Kick-off,Team 1,Endstand,Team 2 / 15:00,Ash,2–0,Elm / 17:30,Elm,1–1,Ash"),
        lead("Ash", "Elm", 3),
        "winner from 'Endstand'",
    ),
    "crowd": (
        lines("left,right,label,performer / a1,b1,a1,u / b1,a1,a1,v / a1,b1,b1,w"),
        lead("a1", "b1", 2),
        "3 voters",
    ),
    "crowd prefixes": (
        lines("INPUT:left,INPUT:right,OUTPUT:label,ASSIGNMENT:worker_id / X,Y,left / Y,X,right,v / X,Y,right,w"),
        lead("X", "Y", 2),
        "3 voters",
    ),
    "one ballot a voter": (
        lines("voter,item,rank / u,Ada,1 / u,Bo,2 / v,Ada,1 / v,Bo,2 / w,Ada,2 / w,Bo,1"),
        lead("Ada", "Bo", 2),
        "3 ballots on 2 items by 3 voters",
    ),
    "older PrefLib": (lines("2 / 1,Ada / 2,Bo / 3,3,2 / 2,1,2 / 1,2,1"), lead("Ada", "Bo", 2), "3 ballots"),
    "percentages": (lines(",Ada,Bo / Ada,,70% / Bo,30%,"), lead("Ada", "Bo", 7 / 3), "Exact probabilities"),
    "hidden sheet": (
        workbook(["Old"], Old=[["winner", "loser"], ["Cy", "Di"]], Votes=VOTES),
        lead("Ada", "Bo", 2),
        "the sheet 'Votes'",
    ),
}

# The file, and what the refusal must say.
REFUSED = {
    "error in a matrix": (workbook(M=[[None, "Ada", "Bo"], ["Ada", 0, "#REF!"], ["Bo", 1, 0]]), "Row 2, column 'Bo'"),
    "formula in a matrix": (workbook(M=[[None, "Ada", "Bo"], ["Ada", 0, 2], ["Bo", "=1+1", 0]]), "Row 3, column 'Ada'"),
    "formula in a count": (workbook(V=[["a", "b", "wins_a", "wins_b"], ["X", "Y", "=2", "=1"]]), "no saved value"),
    "two encodings": ("winner,loser\nJosé,Bo\n".encode() + "Bo,José\n".encode("cp1252"), "Row 3 is not UTF-8"),
}
