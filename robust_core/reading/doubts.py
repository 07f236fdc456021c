"""Signs in the cells that a header's usual reading may be wrong. The user's own choice settles each."""

import re

import numpy as np

from robust_core._common.errors import InputError
from robust_core._common.wording import Note
from robust_core.comparisons import Comparisons
from robust_core.reading.headers import fold, header_key, roles_spelt
from robust_core.reading.outcomes import is_result, score_lines
from robust_core.reading.questions import ColumnsNeeded
from robust_core.reading.roles import Positions, list_names
from robust_core.reading.shapes import LABELLING_ROLES, NAMING_ROLES
from robust_core.reading.table import Roles, Table, quote

_OUTCOMES = {"winner", "a_won", "b_won"}


def ask_about_score_order(roles: Roles, positions: Positions, given: Positions) -> None:
    """Under 'away, home, score', 2-1 may follow the columns or put home first. Chess always puts White first."""
    if "item_a" in given or not {"item_a", "winner"} <= roles.keys() or positions["item_a"] < positions["item_b"]:
        return
    if "white" not in fold(roles["item_a"][0].name) and score_lines(column := roles["winner"][0]):
        raise ColumnsNeeded(
            f"The scores in {quote(column.name)} could start with either side",
            "Choose the side that they start with as {item_a}, the other as {item_b}, and the scores as {winner}",
        )


def doubt_header(roles: Roles, data: Comparisons) -> list[str]:
    """A row of unknown words may be the first of the data, which it would cost the file to take as a header."""
    columns = [(role, column) for role in roles for column in roles[role]]
    names = [column.name.partition(" (column ")[0] for _, column in columns]
    if "ranks" in roles or any(role in roles_spelt(column.name) for role, column in columns if len(column.name) > 1):
        return []
    numbered = {"0", "1"} <= {*names}  # as pandas saves a frame that has no names
    for name, (role, column) in zip(names, columns, strict=True):
        recurs = name in data.items or name in column.labels.values
        is_outcome = role in _OUTCOMES and "loser" not in roles and (names.count(name) > 1 or is_result(name))
        is_number = not numbered and re.fullmatch(r"[\d.,:/–-]+", name)
        if (recurs and role not in roles_spelt(name)) or is_outcome or is_number:
            message = f"The column name {quote(name)} looks like a value. Add a header as the first row."
            raise InputError(message, "no_header", column=column.name)
    if roles.keys() - NAMING_ROLES - LABELLING_ROLES:
        return []  # a word above numbers is no comparison
    text = f"The row with {list_names(names, 3)} was taken as the header. If it is a comparison, add a header above it."
    return [Note(text, "header_assumed", columns=names)]


def ask_about_namesakes(table: Table, roles: Roles, given: Positions) -> None:
    """Names are read in preference to their ids, which would merge two items that share a name."""
    headers, names_beside = [*map(header_key, table.header)], {}
    for role in ("winner", "loser", "item_a", "item_b", "item"):
        if role in given or role not in roles or (role == "winner" and "item_a" in roles):
            continue
        names = roles[role][0]
        if (id_header := re.sub("(name|text|title)?$", "id", header_key(names.name), count=1)) in headers:
            names_beside[headers.index(id_header)] = names
    if not names_beside:
        return

    id_of, places = dict[str, str](), sorted(names_beside)
    id_columns = dict(zip(places, table.read(places, None), strict=True))  # each read parses the whole file
    for at, names in names_beside.items():
        ids = id_columns[at]
        _, at_name, at_id = np.intersect1d(names.rows, ids.rows, assume_unique=True, return_indices=True)
        size = len(ids.labels.values)
        for key in np.unique(names.labels.codes[at_name] * size + ids.labels.codes[at_id]).tolist():
            name, identity = names.labels.values[key // size], ids.labels.values[key % size]
            if name and identity and id_of.setdefault(name, identity) != identity:
                raise ColumnsNeeded(
                    f"{quote(name)} has the ids {quote(id_of[name])} and {quote(identity)}",
                    "Choose the names alone if that is one item, or both the name and the id columns if it is two",
                )
