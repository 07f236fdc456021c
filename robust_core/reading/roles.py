"""Which column plays which role: what the user chose, completed from the header."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

from robust_core._common.errors import InputError, choose, one_or_many
from robust_core.reading.headers import (
    BY_PRECEDENCE,
    DOUBTFUL,
    OTHER_TIES,
    fold,
    header_key,
    place_named,
    roles_spelt,
    split_grid,
)
from robust_core.reading.questions import ColumnsNeeded
from robust_core.reading.shapes import (
    GATHERED_ROLES,
    LABELLING_ROLES,
    PARTNERS,
    ROLES,
    SHAPES,
    SIDED_ROLES,
    SPANNING_ROLES,
    Shape,
)
from robust_core.reading.table import name_columns, quote, to_text

Columns = Mapping[str, str | Sequence[str]]
Positions = dict[str, tuple[int, ...]]  # role -> its columns
_BOTH_SCORES = {"winner_score", "loser_score"}


@dataclass(frozen=True)
class Reading:
    shape: str
    positions: Positions
    tier: int = 0  # see `Spelling`

    @property
    def used(self) -> set[int]:
        return {at for places in self.positions.values() for at in places}

    def without(self, column: int) -> Reading:
        positions = {role: tuple(at for at in places if at != column) for role, places in self.positions.items()}
        if not all(positions.get(role) for role in _BOTH_SCORES):
            positions |= dict.fromkeys(_BOTH_SCORES, ())
        return replace(self, positions={role: places for role, places in positions.items() if places})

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
        raise InputError(
            "columns must map roles to column names, such as {'winner': 'w', 'loser': 'l'}.",
            "parameter",
            name="columns",
        )
    chosen = {}
    for role, names in (columns or {}).items():
        choose("role", role, ROLES)
        chosen[role] = [name for name in map(to_text, one_or_many(names)) if name]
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


def _find_offers(header: Sequence[str], given: Positions) -> dict[str, list[int]]:
    """The columns whose names suggest each role."""
    spelt = [*map(roles_spelt, header)]
    taken = {at for role, places in given.items() if role not in {*LABELLING_ROLES, "ballot"} for at in places}
    offers: dict[str, list[int]] = {role: [] for role in ROLES}
    for at, roles in enumerate(spelt):
        for role in roles if at not in taken else ():
            offers[role].append(at)
    for role in BY_PRECEDENCE:
        offers[role] = sorted(offers[role], key=lambda at: spelt[at][role].tier)[:1]
    if any(role not in spelt[at] for role in ("item_a", "item_b") for at in given.get(role, ())):
        offers |= {role: [] for role in SIDED_ROLES}  # the user's first item need not be the header's
    return offers | {"ballot": offers["ballot"] or [*given.get("voter", offers["voter"])]}


def find_readings(header: Sequence[str], given: Positions) -> list[Reading]:
    """Every way to read the header that keeps to what the user chose."""
    offers, spelt = _find_offers(header, given), [*map(roles_spelt, header)]

    def options(role: str, shape: Shape) -> list[tuple[int, ...]]:
        if role in given:
            return [given[role]] if given[role] or role in shape.optional else []
        if role in shape.roles:
            return [(at,) for at in offers[role]]
        sure = tuple(at for at in offers[role] if header_key(header[at]) not in DOUBTFUL)
        doubtful = [] if given.keys() >= {*shape.roles} else [at for at in offers[role] if at not in sure]
        if role in GATHERED_ROLES:
            return [sure, *((*sure, at) for at in doubtful)]
        others = tuple(at for at in sure if header_key(header[at]) in OTHER_TIES)
        return [(at, *others) for at in sure if at not in others] or [others, *((at,) for at in doubtful)]

    def matched(positions: Positions, role: str, partner: str) -> bool:
        if partner not in positions or role in given or partner in given:
            return True
        return spelt[positions[role][0]][role].style == spelt[positions[partner][0]][partner].style

    def readings(name: str, shape: Shape) -> Iterator[Reading]:
        roles = shape.roles + shape.optional
        for places in islice(product(*(options(role, shape) for role in roles)), 10_000):
            positions = {role: at for role, at in zip(roles, places, strict=True) if at}
            whole = len(_BOTH_SCORES & positions.keys()) != 1
            if whole and _distinct(positions) and all(matched(positions, *partners) for partners in PARTNERS.items()):
                found = (spelt[positions[role][0]].get(role) for role in shape.roles if role not in given)
                yield Reading(name, positions, sum(spelling.tier for spelling in found if spelling))

    filled = {role for role, places in given.items() if places}
    fitting = {name: shape for name, shape in SHAPES.items() if filled <= {*shape.roles, *shape.optional}}
    complete = {name: shape for name, shape in fitting.items() if filled >= set(shape.roles)}
    found = [reading for name, shape in (complete or fitting).items() for reading in readings(name, shape)]
    return found if found or {"choices", "ranks"} & given.keys() else _read_as_ballots(header, given)


def _distinct(positions: Positions) -> bool:
    own = [places for role, places in positions.items() if places and role not in LABELLING_ROLES]
    return len({*own}) == len(own)


def _read_as_ballots(header: Sequence[str], given: Positions) -> list[Reading]:
    """A last resort, since 'rank1' and 'rank2' beside two players are their seedings."""
    places = sorted((place, at) for at, name in enumerate(header) if (place := place_named(name)))
    if len(places) > 1 and [place for place, _ in places] == list(range(1, len(places) + 1)):
        beside = {role for name in header if not place_named(name) for role in roles_spelt(name)}
        if len(places) > 2 or not beside & {"item_a", "winner", *SIDED_ROLES}:
            return find_readings(header, given | {"choices": tuple(at for _, at in places)})
    grids: dict[str, list[int]] = {}
    for at, name in enumerate(header):
        grids.setdefault(split_grid(name)[0], []).append(at)
    ranks = [tuple(grid) for question, grid in grids.items() if question and len(grid) > 1]
    return [reading for grid in ranks[:10] for reading in find_readings(header, given | {"ranks": grid})]


def suggest(header: Sequence[str]) -> dict[str, Any]:
    """Where pickers start: the header's likeliest reading, or else the optional roles that it plainly names."""
    offers = _find_offers(header, {})
    plain = {role: [at for at in offers[role] if header_key(header[at]) not in DOUBTFUL] for role in Shape.optional}
    partial = Reading("winner_loser", {role: tuple(places) for role, places in plain.items() if role != "count"})
    return min(find_readings(header, {"match": ()}), key=lambda reading: reading.tier, default=partial).facts(header)


def is_header(cells: Sequence[str], chosen: Mapping[str, list[str]]) -> bool:
    header = name_columns(cells)
    try:
        return bool(find_readings(header, locate(header, chosen)))
    except ColumnsNeeded:
        return False


def ask_for_columns(header: Sequence[str], given: Positions) -> ColumnsNeeded:
    filled = [role for role, places in given.items() if places]
    if not _distinct(given):
        return ColumnsNeeded("One column was chosen for two roles", "Give each role its own")
    fitting = [shape for shape in SHAPES.values() if set(filled) <= {*shape.roles, *shape.optional}]
    if not fitting:
        return ColumnsNeeded(f"No shape has the roles {', '.join(filled)} together", "Choose the roles of one")
    if len(_BOTH_SCORES & {*filled}) == 1:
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
