"""The shapes that a table can have, the roles of its columns, and their usual spellings."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product


@dataclass(frozen=True)
class Shape:
    label: str
    roles: tuple[str, ...]
    optional: tuple[str, ...] = ("voter", "count")


_ITEMS = ("item_a", "item_b")
_VOTE = ("voter", "count", "tied")
SHAPES = {
    "winner_loser": Shape("A winner and a loser", ("winner", "loser"), _VOTE),
    "outcome": Shape("Two items and the winner", (*_ITEMS, "winner"), _VOTE),
    "a_won": Shape("Two items, and whether the first won", (*_ITEMS, "a_won"), _VOTE),
    "b_won": Shape("Two items, and whether the second won", (*_ITEMS, "b_won"), _VOTE),
    "winner_position": Shape("Two items, and the winner as 1 or 2", (*_ITEMS, "winner_position")),
    "scores": Shape("Two items and their scores", (*_ITEMS, "score_a", "score_b")),
    "wins": Shape("Two items and their wins", (*_ITEMS, "wins_a", "wins_b"), ("voter", "ties")),
    "probabilities": Shape("Two items and a probability", (*_ITEMS, "p"), ("count",)),
    "rankings": Shape("Rankings, an item a row", ("ballot", "position", "item")),
}

ROLES = {
    "winner": "Winner",
    "loser": "Loser",
    "tied": "Whether it was a tie",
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
    "voter": "Voter",
    "count": "Times the row occurred",
}

# Roles that hold names, which several columns may spell together.
NAME_ROLES = {"winner", "loser", "item_a", "item_b", "item", "ballot", "voter"}
# Roles whose meaning turns on which item is the first.
SIDED_ROLES = {"a_won", "b_won", "winner_position", "score_a", "score_b", "wins_a", "wins_b", "p"}
PARTNERS = {"winner": "loser", "item_a": "item_b", "score_a": "score_b", "wins_a": "wins_b"}
# These may be counts, or a serial number or a boxer's weight.
DOUBTFUL_COUNTS = {"n", "weight", "weights", "number", "num", "total", "games", "matches"}

SIDES = [
    ("a", "b"),
    ("1", "2"),
    ("left", "right"),
    ("first", "second"),
    ("home", "away"),
    ("white", "black"),
]
_THINGS = "item model team player condition option candidate alternative system stimulus image driver"
_VOTERS = "voter worker judge observer user rater annotator participant respondent"
_OUTCOMES = "outcome result label choice chosen selected preferred preference vote"


def fold(name: str) -> str:
    """A header or an outcome, less its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


@cache
def spellings() -> dict[str, dict[str, object]]:
    """Folded header -> role -> style. Partner roles are filled only by columns of one style."""
    known: dict[str, dict[str, object]] = {}

    def add(role: str, words: str, endings: tuple[str, ...] = ("",), style: str = "") -> None:
        for word, ending in product(words.split(), endings):
            known.setdefault(word + ending, {})[role] = style, ending

    def add_sided(roles: tuple[str, str], forms: list[str]) -> None:
        for form, sides in product(forms, SIDES):
            for role, side in zip(roles, sides, strict=True):
                known.setdefault(form.format(side), {})[role] = form, sides

    def either_order(words: str) -> list[str]:
        return [form for word in words.split() for form in (word + "{}", "{}" + word)]

    things, named = tuple(_THINGS.split()), ("", "name", "id")
    add("winner", "winner winning", named + things)
    add("loser", "loser losing", named + things)
    add("winner", _OUTCOMES, named, "choice")
    add("loser", "rejected", named, "choice")
    add("tied", "tie tied draw drawn istie isdraw")
    add("ties", "tie ties tied draw draws drawn winnertie")
    add("p", "p pab prob probability")
    add("ballot", "ballot race heat contest event", named)
    add("position", "position pos place rank ranking finish")
    add("item", f"{_THINGS} name", named)
    add("voter", _VOTERS, named)
    add("count", "count counts frequency freq times votes wins " + " ".join(DOUBTFUL_COUNTS))
    stems = ["{}", *either_order(f"{_THINGS} name")]
    add_sided(_ITEMS, [stem + ending for stem in stems for ending in named])
    add_sided(("score_a", "score_b"), [*either_order("score goals points"), "{}teamscore"])
    add_sided(("wins_a", "wins_b"), [*either_order("wins win votes"), "winnermodel{}"])
    add_sided(("a_won", "b_won"), ["{}won", "{}win", "is{}selected", "{}selected", "{}chosen", "chose{}"])
    for role in ROLES:
        known.setdefault(fold(role), {}).setdefault(role, "")
    del known["1"], known["2"]  # a row of data could pass for such a header
    return known
