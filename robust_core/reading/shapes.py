"""The shapes that a table can have, the roles of its columns, and their usual spellings."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product


@dataclass(frozen=True)
class Shape:
    label: str
    roles: tuple[str, ...]
    optional: tuple[str, ...] = ("voter", "count", "time", "category")


_ITEMS = ("item_a", "item_b")
_CONTEXT = ("time", "category", "neutral")
_MATCH = ("voter", "count", *_CONTEXT)
_VOTE = (*_MATCH, "tied")
SHAPES = {
    "winner_loser": Shape(
        "A winner and a loser", ("winner", "loser"), (*Shape.optional, "tied", "result", "winner_score", "loser_score")
    ),
    "outcome": Shape("Two items and the winner", (*_ITEMS, "winner"), _VOTE),
    "a_won": Shape("Two items, and whether the first won", (*_ITEMS, "a_won"), _VOTE),
    "b_won": Shape("Two items, and whether the second won", (*_ITEMS, "b_won"), _VOTE),
    "winner_position": Shape("Two items, and the winner as 1 or 2", (*_ITEMS, "winner_position"), _MATCH),
    "scores": Shape("Two items and their scores", (*_ITEMS, "score_a", "score_b"), _MATCH),
    "wins": Shape("Two items and their wins", (*_ITEMS, "wins_a", "wins_b"), ("voter", "ties", *_CONTEXT)),
    "probabilities": Shape("Two items and a probability", (*_ITEMS, "p"), ("count", *_CONTEXT)),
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
    "neutral": "Whether the ground was neutral",
}

# Several columns may spell a name together, count ties of several kinds, or make up a ranking.
SPANNING_ROLES = {"winner", "loser", "item_a", "item_b", "item", "ballot", "voter", "ties", "choices", "ranks"}
SPANNING_ROLES |= {"category"}
# Roles whose meaning turns on which item is the first.
SIDED_ROLES = {"a_won", "b_won", "winner_position", "score_a", "score_b", "wins_a", "wins_b", "p"}
PARTNERS = {"winner": "loser", "item_a": "item_b", "score_a": "score_b", "wins_a": "wins_b"}

SIDES = [
    ("a", "b"),
    ("1", "2"),
    ("left", "right"),
    ("first", "second"),
    ("home", "away"),
    ("white", "black"),
]
_THINGS = "item model team player condition option candidate alternative system stimulus image driver"
# These roles never change a ranking, so the likeliest column is taken without asking: the earliest word wins.
CONTEXT_WORDS = {
    "voter": "voter worker judge observer user rater annotator participant respondent performer assessor evaluator "
    "reviewer labeler labeller grader panelist subject session",
    "time": "date datetime timestamp tstamp matchdate gamedate tourneydate eventdate racedate utcdate dateutc "
    "createdat created submittedat playedat votedat startedat startdate starttime completiontime time year",
    "category": "category tournament competition league division div discipline surface scene topic genre domain "
    "subset dataset language",
    "neutral": "neutral isneutral neutralsite neutralvenue neutralground neutralfield neutrallocation",
}
_OUTCOMES = "outcome result label choice chosen selected preferred preference vote"


def _counts_of(nouns: str) -> list[str]:
    forms = "n{}s num{}s nr{}s numberof{}s numof{}s noof{}s countof{}s {}count {}scount"
    return [form.format(noun).replace("matchs", "matches") for form in forms.split() for noun in nouns.split()]


# These may be counts, or a serial number, a boxer's weight or the size of the whole poll.
_PEOPLE = "voter ballot respondent response participant rater"
_DOUBTFUL_COUNTS = [
    *("n", "num", "number", "total", "weight", "people", "matches"),
    *(f"{noun}s" for noun in f"{_PEOPLE} game weight totalvote".split()),
    *_counts_of(f"{_PEOPLE} game match trial comparison"),
]
# Level scores beside a named winner may be a draw, or a shoot-out.
_WINNER_SCORES, _LOSER_SCORES = (
    [side + word for side in sides for word in ("score", "goals", "points", "pts")]
    for sides in (("winner", "winning", "w"), ("loser", "losing", "l"))
)
# Columns that are read both with and without, so that the user is asked if it matters.
DOUBTFUL = {*_DOUBTFUL_COUNTS, *_WINNER_SCORES, *_LOSER_SCORES}
OTHER_TIES = {"bothbad", "bothgood", "tiebothbad", "neither"}


def place_named(header: str) -> int | None:
    """The place that a header such as '2nd choice' or 'Rank 2' stands for."""
    words = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
    ordinal, noun = rf"(\d+)(?:st|nd|rd|th)|({'|'.join(words)})", "(?:choice|preference|pref|place|rank|pick)"
    if found := re.fullmatch(rf"(?:{ordinal}){noun}?|{noun}(\d+)", fold(header)):
        return words.index(found[2]) + 1 if found[2] else int(found[1] or found[3])
    return None


def fold(name: str) -> str:
    """A header or an outcome, less its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def precedence(role: str, folded: str) -> int:
    words = CONTEXT_WORDS[role].split()
    return words.index(folded if folded in words else folded.removesuffix("name").removesuffix("id"))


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
    add("result", "result outcome score")
    add("winner_score", " ".join(_WINNER_SCORES))
    add("loser_score", " ".join(_LOSER_SCORES))
    add("ties", " ".join(["tie ties tied draw draws drawn winnertie", *_counts_of("tie draw"), *OTHER_TIES]))
    add("p", "p pab prob probability")
    add("ballot", "ballot race heat contest event", named)
    add("position", "position pos place rank ranking finish")
    add("item", f"{_THINGS} name", named)
    for role, words in CONTEXT_WORDS.items():
        add(role, words, named if role in ("voter", "category") else ("",))
    add("count", " ".join(["count counts frequency freq times votes wins", *_counts_of("vote win"), *_DOUBTFUL_COUNTS]))
    stems = ["{}", *either_order(f"{_THINGS} name")]
    add_sided(_ITEMS, [stem + ending for stem in stems for ending in named])
    add_sided(("score_a", "score_b"), [*either_order("score goals points"), "{}teamscore"])
    add_sided(("wins_a", "wins_b"), [*either_order("wins win votes"), "winnermodel{}"])
    add_sided(("a_won", "b_won"), ["{}won", "{}win", "is{}selected", "{}selected", "{}chosen", "chose{}"])
    for role in ROLES:
        known.setdefault(fold(role), {}).setdefault(role, "")
    del known["1"], known["2"]  # a row of data could pass for such a header
    return known
