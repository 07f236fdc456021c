"""What an attack sees, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robust_core._common.errors import InputError
from robust_core._common.functions import blaming
from robust_core._common.wording import listed
from robust_core.comparisons import Comparisons, Floats, Ints, Mask, win_chances
from robust_core.reading import load


@dataclass(frozen=True)
class World:
    """The truth, as the adversary sees it."""

    honest: Comparisons
    weights: Floats
    a: Ints  # the honest pairs, in the order in which they were drawn
    b: Ints
    count: Floats
    side: Mask  # the set S
    alpha: float
    gamma: float
    target: int | None
    rng: np.random.Generator
    false_votes: int | None = None  # this and the next two are for attacks on votes
    accounts: int | None = None
    cover: float = 0

    def underdog(self) -> int:
        """The target, or else a random item from the lower half."""
        drawn = int(self.rng.choice(np.argsort(self.weights)[: len(self.weights) // 2]))
        return drawn if self.target is None else self.target

    def favourite(self) -> int:
        """The target, or else the best item."""
        return int(self.weights.argmax()) if self.target is None else self.target

    def chances(self, weights: Floats) -> Floats:
        return win_chances(weights, self.a, self.b)

    @property
    def cut_weights(self) -> Floats:
        """Example 1: S holds α of the weight, and ratios within each side are kept."""
        inside = self.weights[self.side].sum()
        return self.weights * np.where(self.side, self.alpha / inside, (1 - self.alpha) / (1 - inside))

    @property
    def crossing(self) -> Mask:
        return self.side[self.a] != self.side[self.b]

    @property
    def degree(self) -> Ints:
        return np.bincount(np.concatenate([self.a, self.b]), minlength=len(self.weights))


class Lies(NamedTuple):
    """Drafted pairs, which replace the honest ones or are inserted."""

    a: Ints
    b: Ints
    p: Floats  # the claimed chance that a beats b
    told: Mask
    side: Mask | None = None  # the items whose cut is attacked
    deleted: Mask | None = None  # honest pairs removed
    stuffed: float = 0  # if set, the lies are this many extra votes for each honest one


class Corrupted(NamedTuple):
    """The data after an attack, with the honest data's items."""

    data: Comparisons
    side: Mask | None = None  # the items whose cut is attacked
    is_false: Mask | None = None  # for each row, after an attack on votes
    false_accounts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attack:
    name: str
    label: str
    summary: str
    run: Callable[[World], Lies | Corrupted]
    uses_alpha: bool = False
    keeps_budget: bool = False  # Equation 1: no item has more than γ of its pairs touched
    takes_target: bool = False
    on_votes: bool = False  # it adds accounts to a log of votes, where the others rewrite pairs
    function: Callable[..., Any] | None = None  # a user's own

    def __str__(self) -> str:
        return self.name


def run_function(function: Callable[..., Any], name: str, world: World) -> Corrupted:
    """A user's attack takes the honest data, the true weights, γ and a generator, and returns what `load` takes."""
    honest = world.honest
    truth = pd.Series(world.weights, honest.names, name="weight", copy=True)
    aim = {} if world.target is None else {"target": honest.items[world.target]}
    with blaming("attack", name):
        returned = function(honest.copy(), truth, world.gamma, world.rng, **aim)
    try:
        whole = returned.dropna(axis=1) if isinstance(returned, pd.DataFrame) else ()
        data = load(returned, carry=[name for name in honest.rows.columns if name in whole])
    except InputError as refusal:
        raise InputError(f"The attack {name!r} returned data that cannot be read. {refusal}", "function") from None
    if strangers := list(data.names.difference(honest.names)):
        message = f"The attack {name!r} returned items that the honest data lacks: {listed(strangers)}."
        raise InputError(message, "function")
    wins, rows = (data.wins_a, data.wins_b), data.rows
    if data.exact or not np.allclose(wins, [rows.total(cast, data.n_pairs) for cast in (rows.wins_a, rows.wins_b)]):
        # The attack wrote to the totals, and a recount of the rows would undo it.
        data = Comparisons.from_rows(data.items, data.a, data.b, *wins, exact=data.exact)
    data = data.with_items(honest.items)
    side = None if world.target is None else np.arange(honest.n_items) == world.target
    if accounts := _added_accounts(data, honest):
        return Corrupted(data, side, data.rows.cast_by(accounts), accounts)
    return Corrupted(data, side)


def _added_accounts(data: Comparisons, honest: Comparisons) -> tuple[str, ...]:
    """The new voters, if their votes are all that was changed."""
    new = tuple(pd.Index(data.rows.voters).difference(pd.Index(honest.rows.voters)))
    if not (honest.has_accounts and 0 < len(new) < len(data.rows.voters)):
        return ()
    rest = data.without_voters(new)
    return new if rest.n_pairs == honest.n_pairs and not differing_pairs(rest, honest).any() else ()


def differing_pairs(data: Comparisons, honest: Comparisons) -> Mask:
    before = honest.places(data.a, data.b)
    same = np.isclose([data.wins_a, data.wins_b], [honest.wins_a[before], honest.wins_b[before]], 1e-12, 1e-12)
    return (before < 0) | ~same.all(axis=0)
