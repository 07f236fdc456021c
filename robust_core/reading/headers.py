"""How people and programs spell the roles in a header."""

import re
from functools import cache
from itertools import product
from typing import NamedTuple

from robust_core.reading.shapes import ROLES

SIDES = [("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"), ("home", "away"), ("white", "black")]
_THINGS = (
    "item model team player condition option candidate alternative system stimulus image driver generator "
    "competitor fighter method agent"
)
_CONTENTS = "response answer output text choice script sample video audio photo link url"  # items, failing others
_OUTCOMES = "outcome result label choice chosen selected preferred preference vote verdict decision judgment judgement"
_WON_AND_LOST = {
    "winner winning victor": "loser losing defeated",
    "chosen selected preferred won better": "notchosen notselected notpreferred unchosen rejected lost worse",
}
_NAMED = {"": 0, "name": 0, "text": 0, "title": 0, "id": 1}  # a name says what its id says, more readably

# Of several columns for one of these roles, that of the earliest word is taken without asking.
BY_PRECEDENCE = {
    "voter": "voter worker judge observer user rater annotator participant respondent performer assessor evaluator "
    "reviewer labeler labeller grader panelist subject session",
    "time": "date datetime timestamp tstamp matchdate gamedate tourneydate eventdate racedate utcdate dateutc "
    "createdat created submittedat submitted playedat votedat startedat started startdate starttime time year",
    "category": "category tournament competition league division div discipline surface scene topic genre domain "
    "subset dataset language",
    "neutral": "neutral isneutral neutralsite neutralvenue neutralground neutralfield neutrallocation",
    "match": "game gameno gamenumber match matchno matchnum matchnumber fixture bout",
}


def _counts_of(nouns: str) -> str:
    forms = "n{}s num{}s nr{}s numberof{}s numof{}s noof{}s countof{}s {}count {}scount"
    return " ".join(form.format(noun).replace("matchs", "matches") for form in forms.split() for noun in nouns.split())


def _joined(starts: str, ends: str) -> str:
    """Every start with every end. A dash stands for nothing."""
    return " ".join(start + end for start, end in product(starts.split(), ends.split())).replace("-", "")


OTHER_TIES = {"bothbad", "bothgood", "tiebothbad", "neither"}
_WORDS = {
    "tied": "tie tied draw drawn istie isdraw",
    "result": "result outcome score",
    "ties": f"tie ties tied draw draws drawn winnertie {_counts_of('tie draw')} {' '.join(OTHER_TIES)}",
    "p": "p pab prob probability",
    "position": "position pos place rank ranking finish",
    "count": f"count counts frequency freq times votes wins {_counts_of('vote win')}",
    "valid": _joined("- is", "valid validvote include included accepted approved counted keep played completed"),
    "invalid": _joined(
        "- is",
        "invalid exclude excluded ignore ignored discard discarded deleted removed spam void voided spoiled spoilt "
        "cancelled canceled postponed abandoned walkover forfeit forfeited bye",
    ),
    "remark": "comment comments note notes remark remarks status assignmentstatus matchstatus termination",
}
# These are read both with and without, so that the user is asked if it matters. A count may be a serial number, a
# boxer's weight or the size of the whole poll; level scores may be a draw, or a shoot-out.
_PEOPLE = "voter ballot respondent response participant rater"
_DOUBTFUL_WORDS = {
    "count": f"n num number total weight weights totalvotes people matches games {_joined(_PEOPLE, 's')} "
    + _counts_of(f"{_PEOPLE} game match trial comparison"),
    "winner_score": _joined("winner winning w", "score goals points pts"),
    "loser_score": _joined("loser losing l", "score goals points pts"),
    "valid": _joined("- is", "finished complete verified ok use passed attentioncheckpassed passedattentioncheck"),
    "invalid": _joined("- is", "flagged suspicious bot duplicate outlier practice test skip skipped disqualified"),
}
DOUBTFUL = {word for words in _DOUBTFUL_WORDS.values() for word in words.split()}

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ORDINAL, _PLACE = rf"(\d{{1,5}})(?:st|nd|rd|th)|({'|'.join(_ORDINALS)})", "(?:choice|preference|pref|place|rank|pick)"
_PLACE_NAMED = re.compile(
    rf"(?<![a-z\d])(?:(?:{_ORDINAL})(?:[\s_.]*{_PLACE}|\]?$)|{_PLACE}[\s_.#\[]*(\d{{1,5}})(?![a-z\d]))"
)


class Spelling(NamedTuple):
    style: object  # partner roles are filled only by columns of one style
    tier: int  # columns of a later tier are read only if those of the earlier ones cannot be


def fold(name: str) -> str:
    """A header or an outcome, less its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def header_key(name: str) -> str:
    """Folded, less what crowd platforms put before a name and what tells a repeated one apart."""
    return fold(re.sub(r"(?i)^(input|output|assignment|answer)[:.](?=...)| \(column \d+\)", "", name))


def roles_spelt(name: str) -> dict[str, Spelling]:
    return _spellings().get(header_key(name), {})


def place_named(text: str) -> int | None:
    """The place that '2nd', 'Mayor: second choice' or 'Rank 2' stands for."""
    if found := _PLACE_NAMED.search(text.casefold()):
        return _ORDINALS.index(found[2]) + 1 if found[2] else int(found[1] or found[3])
    return None


def split_grid(name: str) -> tuple[str, str]:
    """The question and the item of a form's column, such as 'Rank these [Ada]'. No question if it is not one."""
    question, _, item = name.partition("[")
    return (question, item[:-1].strip()) if item.endswith("]") and item[:-1].strip() else ("", name)


@cache
def _spellings() -> dict[str, dict[str, Spelling]]:
    known: dict[str, dict[str, Spelling]] = {}

    def add(role: str, words: str, endings: dict[str, int] | None = None, style: object = "", tier: int = 0) -> None:
        for word, (ending, later) in product(words.split(), (endings or {"": 0}).items()):
            known.setdefault(word + ending, {}).setdefault(role, Spelling((style, ending), tier + later))

    def add_sided(roles: str, forms: str, endings: dict[str, int] | None = None, tier: int = 0) -> None:
        for form, sides in product(forms.split(), SIDES):
            for role, side in zip(roles.split(), sides, strict=True):
                add(role, form.format(side), endings, (form, sides), tier)

    def either_order(words: str) -> str:
        return f"{_joined(words, '{}')} {_joined('{}', words)}"

    things = f"{_THINGS} script"
    for style, sides in enumerate(_WON_AND_LOST.items()):
        for role, words in zip(("winner", "loser"), sides, strict=True):
            add(role, f"{words} {_joined(things, words)}", _NAMED | dict.fromkeys(things.split(), 0), style)
    add("winner", f"{_OUTCOMES} ftr res", _NAMED, style=1)
    add("ballot", "ballot race heat contest event", _NAMED)
    add("item", f"{_THINGS} name", _NAMED)
    for role, words in [*_WORDS.items(), *_DOUBTFUL_WORDS.items()]:
        add(role, words)
    for role, words in BY_PRECEDENCE.items():
        for place, word in enumerate(words.split()):
            add(role, word, {"": 0, "name": 0, "id": 1}, tier=2 * place)
    add_sided("item_a item_b", "{} " + either_order(f"{_THINGS} name"), _NAMED)
    add_sided("item_a item_b", either_order(_CONTENTS), _NAMED, tier=2)
    add_sided("score_a score_b", either_order("score goals points pts") + " {}teamscore {}teamgoals")
    add_sided("wins_a wins_b", either_order("wins win votes") + " winnermodel{}")
    add_sided("a_won b_won", "{}won {}win is{}selected {}selected {}chosen chose{}")
    for form in "ft{}g", "{}g":  # full-time goals, in league tables
        add("score_a", form.format("h"), style=form)
        add("score_b", form.format("a"), style=form)
    for role in ROLES:
        add(role, fold(role))
    del known["1"], known["2"]  # a row of data could pass for such a header
    return known
