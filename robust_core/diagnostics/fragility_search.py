"""Fragility: how few votes first place hangs on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, vstack
from scipy.special import expit

from robust_core._common.errors import InputError, require_number
from robust_core._common.progress import report
from robust_core._common.wording import counted, listed
from robust_core.comparisons import Comparisons, Floats, Ints, sum_by
from robust_core.diagnostics.leaders import first_place, main_group
from robust_core.ranking import Ranking

MAX_CHALLENGERS = 30
PLANNING_WORK = 1_000_000  # challengers times kinds of vote
REFINING_WORK = 6000  # refits times pairs, spent on shrinking a set that works
ROWS_A_PAIR = 10  # as costly to refit
QUIET_SIGMAS = 2  # a pair that moves further may be pruned, and then its votes move nothing


@dataclass(frozen=True, eq=False)
class Fragility:
    summary: str
    leaders: tuple[str, ...]  # of the largest group
    unit: str  # "vote" or "ballot"
    size: int | None = None  # how many to remove: 0 if first place is shared, None if no set was found
    share: float | None = None  # of all of them
    new_leaders: tuple[str, ...] = ()
    removed: pd.DataFrame | None = None  # item_a, item_b, wins_a, wins_b: what each pair loses
    refit: Ranking | None = None  # the ranking without them


class _Units(NamedTuple):
    """The kinds of thing that can be removed: what one of each adds to each pair, and how many exist."""

    wins_a: csr_array
    wins_b: csr_array
    stock: Floats
    of_rows: Ints  # the unit of each row, or of each of its three outcomes
    name: str

    @property
    def available(self) -> Floats:
        return np.floor(self.stock + 1e-9)


class _Plan(NamedTuple):
    """Units in the order in which to remove them. One may come twice."""

    order: Ints
    amounts: Floats
    guess: int  # how many that should take
    cost: float  # for comparing plans


class _Attempt(NamedTuple):
    size: int
    lead: float  # of the old leader over the best of the rest
    changed: bool
    taken: Floats  # of each unit
    refit: Ranking | None


def fragility(result: Ranking, *, max_refits: int = 12) -> Fragility:
    """The smallest set found of votes (or whole ballots) without which the leader is not alone in first.

    A linear approximation orders the votes. Only a refit by the result's own method confirms a set, and the
    larger the data, the fewer refits go into shrinking one.
    """
    require_number("max_refits", max_refits, 1, 1000, whole=True)
    data, units = result.data, _units(result.data)
    leaders = tuple(data.names[first_place(result)])
    if len(leaders) > 1:
        return Fragility(f"First place is already shared by {listed(leaders)}.", leaders, units.name, 0, 0.0)
    if data.exact:
        return Fragility("Exact probabilities have no votes to remove.", leaders, units.name)

    best, refits_left = None, int(max_refits)
    reserve = max(refits_left - REFINING_WORK // (data.n_pairs + len(data.rows) // ROWS_A_PAIR), 0)
    plans = [*_challenges(result, units), _withdrawal(result, units)]
    for plan in sorted(plans, key=lambda plan: plan.cost):
        if not refits_left or (best and (refits_left <= reserve or best.size == 1 or plan.cost > 2 * best.size + 2)):
            break
        best, refits_left = _search(result, units, plan, best, refits_left, reserve)
    if best is None or best.refit is None:
        summary = f"No set of {units.name}s was found whose removal takes first place from {leaders[0]}."
        return Fragility(summary, leaders, units.name)

    leading = first_place(best.refit, main_group(result))
    new_leaders = tuple(data.names[leading])
    share = best.size / float(units.available.sum())
    lost = data.to_frame().assign(wins_a=best.taken @ units.wins_a, wins_b=best.taken @ units.wins_b)
    outcome = f"puts {new_leaders[0]} first" if len(new_leaders) == 1 else f"ties {listed(new_leaders)} for first"
    noun = "result" if units.name == "vote" and data.rows.voter is None else units.name  # it may be a match
    summary = (
        f"{leaders[0]} is first, but removing {counted(best.size, noun)} of "
        f"{units.available.sum():,.0f} ({100 * share:.2g}%) {outcome}."
    )
    if (best.refit.status[leading] == "unbounded").any():
        summary += " That lead would rest on the prior alone, as results link it to the rest one way only."
    removed = lost[lost.wins_a + lost.wins_b > 0].reset_index(drop=True)
    return Fragility(summary, leaders, units.name, best.size, share, new_leaders, removed, best.refit)


def _units(data: Comparisons) -> _Units:
    rows = data.rows
    if rows.ballot is not None and rows.copies is not None:
        shape, places = (len(rows.copies), data.n_pairs), (rows.ballot, rows.pair)
        each = [csr_array((wins / rows.copies[rows.ballot], places), shape) for wins in (rows.wins_a, rows.wins_b)]
        present = np.bincount(rows.ballot, minlength=shape[0]) > 0
        return _Units(each[0], each[1], rows.copies * present, rows.ballot, "ballot")
    unit = rows.pair + data.n_pairs * np.arange(3)[:, None]
    win, loss = eye_array(data.n_pairs, format="csr"), csr_array((data.n_pairs, data.n_pairs))
    stock = sum_by(unit.ravel(), rows.outcomes.ravel())
    return _Units(vstack([win, loss, win / 2]), vstack([loss, win, win / 2]), stock, unit, "vote")


def _challenges(result: Ranking, units: _Units) -> list[_Plan]:
    """A plan for each close challenger, from each unit's influence on the gap."""
    fit, graph, scores = result.fit, result.sample.graph, result.scores
    group = np.flatnonzero(main_group(result))
    wanted = int(np.clip(PLANNING_WORK // len(units.available), 3, MAX_CHALLENGERS))
    leader, *challengers = group[np.argsort(-scores[group], kind="stable")[: wanted + 1]]
    p, q = expit(graph.gaps(scores)), expit(-graph.gaps(scores))
    contrasts = np.zeros((graph.n, len(challengers)))
    contrasts[leader], contrasts[challengers, np.arange(len(challengers))] = 1, -1
    responses, quiet = fit.response(contrasts, 1e-3), _quiet(result, units)
    say = (fit.heard if fit.say is None else fit.say) * fit.sample.count / result.data.count  # of one vote

    plans: list[_Plan] = []
    for challenger, response in zip(challengers, responses.T, strict=True):
        report("Weighing the votes behind first place", len(plans) / len(challengers))
        pull = say * graph.gaps(response)
        gain = units.wins_a @ (pull * q) - units.wins_b @ (pull * p)
        order = np.flatnonzero((gain > 1e-9 * gain.max()) & (units.available > 0))
        order = order[np.argsort(-gain[order], kind="stable")]
        if len(order):
            order, amounts = _in_turns(order, gain, quiet, units.available)
            closed = np.cumsum(np.r_[0, gain[order] * amounts])
            # Influence grows as votes run out, so a gap beyond the linear reach may still be closed.
            lead = scores[leader] - scores[challenger]
            aim = min(lead, closed[-1] / 2)
            size = np.interp(aim, closed, np.cumsum(np.r_[0, amounts]))
            plans.append(_Plan(order, amounts, max(int(np.ceil(size)), 1), size * lead / aim))
    return plans


def _quiet(result: Ranking, units: _Units) -> Floats:
    """How many of each unit can go before the method takes their pair for a lie."""
    if units.name == "ballot" or not result.method.checks_pairs:
        return units.available
    share = -np.expm1(-QUIET_SIGMAS * np.sqrt(result.sample.noise + result.misfit**2))
    return np.ceil(np.tile(share, 3) * units.available)


def _in_turns(order: Ints, gain: Floats, quiet: Floats, available: Floats) -> tuple[Ints, Floats]:
    """The quiet part of every unit that counts for much, and only then the rest."""
    strong = order[gain[order] > gain[order[0]] / 4]
    amounts = available[order]
    amounts[: len(strong)] -= quiet[strong]
    return np.r_[strong, order], np.r_[quiet[strong], amounts]


def _withdrawal(result: Ranking, units: _Units) -> _Plan:
    """Remove the leader's wins, which influence cannot see where a single ballot holds them all."""
    leader = first_place(result)
    wins = units.wins_a @ leader[result.data.a] + units.wins_b @ leader[result.data.b]
    order = np.flatnonzero(wins * units.available)
    order = order[np.argsort(-wins[order], kind="stable")]
    size = int(units.available[order].sum())
    return _Plan(order, units.available[order], size, size)


def _search(
    result: Ranking, units: _Units, plan: _Plan, best: _Attempt | None, refits_left: int, reserve: int
) -> tuple[_Attempt | None, int]:
    """Find how much of the plan it takes, if that beats `best`, by secant steps on the leader's lead.

    The last `reserve` refits are used only while no set is known.
    """
    lead = _lead(result, result)
    most = int(min(plan.amounts.sum(), best.size - 1 if best else np.inf))
    size = min(plan.guess, most) if best is None else most
    failed, failed_lead, enough = 0, lead, None
    while refits_left > (reserve if enough or best else 0) and failed < size <= most:
        report("Refitting without the decisive votes")
        refits_left -= 1
        attempt = _attempt(result, units, plan, size)
        if attempt.changed:
            enough, most = attempt, size - 1
        elif attempt.refit is None:
            most = size - 1
        else:
            failed, failed_lead = size, attempt.lead
        if enough is None:
            closed = max((lead - failed_lead) / lead, 0.25)
            aim = most if refits_left == 1 else 1.1 * failed / closed if failed else most / 2
        else:
            fraction = failed_lead / (failed_lead - enough.lead) if np.isfinite(enough.lead) else 0.5
            aim = failed + fraction * (enough.size - failed)
        size = min(max(int(np.ceil(aim)), failed + 1), most)
    return enough or best, refits_left


def _attempt(result: Ranking, units: _Units, plan: _Plan, size: int) -> _Attempt:
    data, before = result.data, np.cumsum(plan.amounts) - plan.amounts
    taken = sum_by(plan.order, np.clip(size - before, 0, plan.amounts), len(units.stock))
    left = 1 - taken / np.maximum(units.stock, 1e-9)
    try:
        refit = result.refit(data.weighted((left * (left > 1e-9))[units.of_rows]))
    except InputError:  # too little is left for the method, so this set confirms nothing
        return _Attempt(size, np.nan, False, taken, None)
    changed = not np.array_equal(first_place(refit, main_group(result)), first_place(result))
    return _Attempt(size, _lead(result, refit), changed, taken, refit)


def _lead(result: Ranking, refit: Ranking) -> float:
    """The old leader's score in the refit, less the best of the rest; −∞ if it has left the group."""
    group, leader = main_group(refit, main_group(result)), first_place(result)
    if not (group & leader).any():
        return -np.inf
    return float(refit.scores[leader][0] - refit.scores[group & ~leader].max(initial=-np.inf))
