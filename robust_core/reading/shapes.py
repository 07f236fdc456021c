"""The shapes that a table can have, and the roles of its columns."""

from dataclasses import dataclass

_ITEMS = ("item_a", "item_b")
_MARKS = ("valid", "invalid", "remark")
_ANY = ("voter", "count", "time", "category", *_MARKS)
_MATCH = (*_ANY, "neutral", "match")
_VOTE = (*_MATCH, "tied")


@dataclass(frozen=True)
class Shape:
    label: str
    roles: tuple[str, ...]
    optional: tuple[str, ...] = _ANY


SHAPES = {
    "winner_loser": Shape(
        "A winner and a loser", ("winner", "loser"), (*_ANY, "match", "tied", "result", "winner_score", "loser_score")
    ),
    "outcome": Shape("Two items and the winner", (*_ITEMS, "winner"), _VOTE),
    "a_won": Shape("Two items, and whether the first won", (*_ITEMS, "a_won"), _VOTE),
    "b_won": Shape("Two items, and whether the second won", (*_ITEMS, "b_won"), _VOTE),
    "winner_position": Shape("Two items, and the winner as 1 or 2", (*_ITEMS, "winner_position"), _MATCH),
    "scores": Shape("Two items and their scores", (*_ITEMS, "score_a", "score_b"), _MATCH),
    "wins": Shape("Two items and their wins", (*_ITEMS, "wins_a", "wins_b"), ("voter", "ties", *_ANY[2:], "neutral")),
    "probabilities": Shape("Two items and a probability", (*_ITEMS, "p"), (*_ANY[1:], "neutral")),
    "rankings": Shape("Rankings, an item a row", ("ballot", "position", "item")),
    "choices": Shape("Rankings, a column for each place", ("choices",)),
    "ranks": Shape("Rankings, a column for each item", ("ranks",)),
}

ROLES = {
    "winner": "Winner",
    "loser": "Loser",
    "tied": "Whether it was a tie",
    "result": "Result, which may be a draw",
    "winner_score": "Winner’s score (level is a tie)",
    "loser_score": "Loser’s score",
    "item_a": "First item",
    "item_b": "Second item",
    "a_won": "First item won (1 or yes)",
    "b_won": "Second item won (1 or yes)",
    "winner_position": "Side that won (1 is first, 2 is second)",
    "score_a": "First item’s score",
    "score_b": "Second item’s score",
    "wins_a": "First item’s wins",
    "wins_b": "Second item’s wins",
    "ties": "Number of ties",
    "p": "Probability that the first item wins",
    "ballot": "Ballot or race",
    "position": "Position (lowest is best)",
    "item": "Item",
    "choices": "Columns of names, best first",
    "ranks": "Columns of positions (lowest is best)",
    "voter": "Voter",
    "count": "Times the row occurred",
    "time": "Date or time",
    "category": "Category",
    "neutral": "Neutral ground (yes or no)",
    "match": "Match, if each is listed twice",
    "valid": "Row counts (yes or no)",
    "invalid": "Row is left out (yes or no)",
    "remark": "Remark, such as walkover",
}

NAMING_ROLES = {"winner", "loser", "item_a", "item_b", "item", "choices"}
GATHERED_ROLES = {"result", *_MARKS}  # each column that is found has its say
# Several columns may spell a name together, count ties of several kinds, or make up a ranking.
SPANNING_ROLES = {*NAMING_ROLES, *GATHERED_ROLES, "ballot", "voter", "category", "ties", "ranks"}
LABELLING_ROLES = {"voter", "time", "category", "match"}  # whose column may have another role too
# Roles whose meaning turns on which item is the first.
SIDED_ROLES = {"a_won", "b_won", "winner_position", "score_a", "score_b", "wins_a", "wins_b", "p"}
PARTNERS = {"winner": "loser", "item_a": "item_b", "score_a": "score_b", "wins_a": "wins_b"}
