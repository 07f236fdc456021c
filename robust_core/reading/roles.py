"""Which column plays which role: what the user chose, completed from the header."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from robust_core._common.errors import InputError, choose
from robust_core.reading.questions import ColumnsNeeded
from robust_core.reading.shapes import (
    CONTEXT_WORDS,
    DOUBTFUL,
    OTHER_TIES,
    PARTNERS,
    ROLES,
    SHAPES,
    SIDED_ROLES,
    SPANNING_ROLES,
    Shape,
    fold,
    place_named,
    precedence,
    spellings,
)
from robust_core.reading.table import name_columns, quote, to_text

Columns = Mapping[str, str | Sequence[str]]
Positions = dict[str, tuple[int, ...]]  # role -> its columns


@dataclass(frozen=True)
class Reading:
    shape: str
    positions: Positions

    def facts(self, header: Sequence[str]) -> dict[str, Any]:
        """The shape, and `columns` as `load` takes them."""
        columns = {role: [header[at] for at in places] for role, places in self.positions.items()}
        return {"shape": self.shape, "columns": columns}

    def describe(self, header: Sequence[str]) -> str:
        return ", ".join(
            f"{role} from {' + '.join(quote(header[at]) for at in places)}" for role, places in self.positions.items()
        )


def chosen_names(columns: Columns | None) -> dict[str, list[str]]:
    """The user's choice, checked. An empty name leaves an optional role unfilled."""
    if columns is not None and not isinstance(columns, Mapping):
        raise InputError("columns must map roles to column names, such as {'winner': 'w', 'loser': 'l'}.")
    chosen = {}
    for role, names in (columns or {}).items():
        choose("role", role, ROLES)
        several = isinstance(names, Sequence) and not isinstance(names, str)
        chosen[role] = [name for name in map(to_text, names if several else [names]) if name]
        if len(chosen[role]) > 1 and role not in SPANNING_ROLES:
            raise ColumnsNeeded(f"The role {role} cannot span several columns", f"Choose one column for {{{role}}}")
    return chosen


def locate(header: Sequence[str], chosen: Mapping[str, list[str]]) -> Positions:
    def find(name: str) -> int:
        if name in header:
            return header.index(name)
        alike = [at for at, other in enumerate(header) if fold(other) == fold(name)]
        if len(alike) != 1:
            raise ColumnsNeeded(
                f"There is no column {quote(name)} among {list_names(header)}", "Choose one of those", column=name
            )
        return alike[0]

    return {role: tuple(map(find, names)) for role, names in chosen.items()}


def find_readings(header: Sequence[str], given: Positions) -> list[Reading]:
    """Every way to read the header that keeps to what the user chose."""
    folded = [fold(name.partition(" (column ")[0]) for name in header]  # a repeated name is still that name
    styles = [spellings().get(name, {}) for name in folded]
    taken = {at for places in given.values() for at in places}
    offers: dict[str, list[int]] = {role: [] for role in ROLES}
    for at, roles in enumerate(styles):
        for role in roles if at not in taken else ():
            offers[role].append(at)
    for role, places in offers.items():  # a name says what its id says, more readably
        if role in CONTEXT_WORDS:
            places = sorted(places, key=lambda at: (precedence(role, folded[at]), folded[at].endswith("id")))[:1]
        offers[role] = [at for at in places if not folded[at].endswith("id")] or places
    if any(role not in styles[at] for role in ("item_a", "item_b") for at in given.get(role, ())):
        offers |= {role: [] for role in SIDED_ROLES}  # the user's first item need not be the header's
    if not any(offers[role] for role in ("winner", *SIDED_ROLES)):
        offers["winner"] = [at for at in offers["result"] if folded[at] == "score"]  # as in 2-1
    offers["ballot"] = offers["ballot"] or offers["voter"]

    def options(role: str, shape: Shape) -> list[tuple[int, ...]]:
        if role in given:
            return [given[role]] if given[role] or role in shape.optional else []
        if role in shape.roles:
            return [(at,) for at in offers[role]]
        sure: list[tuple[int, ...]] = [(at,) for at in offers[role] if folded[at] not in DOUBTFUL]
        if role == "ties" and (others := tuple(at for at in offers[role] if folded[at] in OTHER_TIES)):
            return [(at, *others) for (at,) in sure if at not in others] or [others]
        if role == "result" and given.keys() >= set(shape.roles):
            return [()]
        if sure or given.keys() >= set(shape.roles):
            return sure or [()]
        return [(), *((at,) for at in offers[role])]

    def matched(positions: Positions, role: str, partner: str) -> bool:
        if partner not in positions or role in given or partner in given:
            return True
        return styles[positions[role][0]][role] == styles[positions[partner][0]][partner]

    def readings(name: str, shape: Shape) -> Iterator[Reading]:
        roles = shape.roles + shape.optional
        for places in islice(product(*(options(role, shape) for role in roles)), 10_000):
            positions = {role: at for role, at in zip(roles, places, strict=True) if at}
            if positions.get("voter") == positions.get("ballot"):
                positions.pop("voter", None)
            distinct = len(set(positions.values())) == len(positions)
            whole = ("winner_score" in positions) == ("loser_score" in positions)
            if distinct and whole and all(matched(positions, *partners) for partners in PARTNERS.items()):
                yield Reading(name, positions)

    filled = {role for role, places in given.items() if places}
    fitting = {name: shape for name, shape in SHAPES.items() if filled <= {*shape.roles, *shape.optional}}
    complete = {name: shape for name, shape in fitting.items() if filled >= set(shape.roles)}
    found = [reading for name, shape in (complete or fitting).items() for reading in readings(name, shape)]
    return found if found or "choices" in given else _read_as_choices(header, given)


def _read_as_choices(header: Sequence[str], given: Positions) -> list[Reading]:
    """A last resort, since 'rank1' and 'rank2' beside two players are their seedings."""
    places = sorted((place, at) for at, name in enumerate(header) if (place := place_named(name)))
    if len(places) < 2 or [place for place, _ in places] != list(range(1, len(places) + 1)):
        return []
    if len(places) == 2 and any("item_a" in spellings().get(fold(name), {}) for name in header):
        return []
    return find_readings(header, given | {"choices": tuple(at for _, at in places)})


def suggest(header: Sequence[str]) -> dict[str, Any]:
    """Where pickers start: the header's first reading, or else its voter, time and category."""
    known = [spellings().get(fold(name), {}) for name in header]
    context: Positions = {role: (at,) for at, roles in enumerate(known) for role in roles if role in CONTEXT_WORDS}
    return next(iter(find_readings(header, {})), Reading("winner_loser", context)).facts(header)


def is_header(cells: Sequence[str], chosen: Mapping[str, list[str]]) -> bool:
    header = name_columns(cells)
    try:
        return bool(find_readings(header, locate(header, chosen)))
    except ColumnsNeeded:
        return False


def ask_for_columns(header: Sequence[str], given: Positions) -> ColumnsNeeded:
    filled = [role for role, places in given.items() if places]
    if len({given[role] for role in filled}) < len(filled):
        return ColumnsNeeded("One column was chosen for two roles", "Give each role its own")
    fitting = [shape for shape in SHAPES.values() if set(filled) <= {*shape.roles, *shape.optional}]
    if not fitting:
        return ColumnsNeeded(f"No shape has the roles {', '.join(filled)} together", "Choose the roles of one")
    if len({"winner_score", "loser_score"} & {*filled}) == 1:
        return ColumnsNeeded("Only one of the two scores was chosen", "Choose both {winner_score} and {loser_score}")
    missing = [" + ".join(f"{{{role}}}" for role in shape.roles if role not in filled) for shape in fitting]
    both = "{item_a} + {item_b} + "
    choices = [roles for roles in missing if not roles.startswith(both)]
    if outcomes := [roles.removeprefix(both) for roles in missing if roles.startswith(both)]:
        choices.append(f"{{item_a}} + {{item_b}} with one of {', '.join(outcomes)}")
    cause = f"Cannot tell what the columns {list_names(header)} hold"
    return ColumnsNeeded(cause, f"Choose columns for {'; or '.join(choices)}", unknown_header=True)


def list_names(names: Sequence[str], most: int = 20) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + more
