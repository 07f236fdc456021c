"""The work behind one visitor's pictures: kept while it is still wanted, and put off while a hand is moving."""

import math
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from robust_core._common import progress
from robust_core._common.errors import InputError
from robust_core.estimators import Method
from robust_core.experiments.evaluation import LIVE_OPTIONS, Outcome, evaluate
from robust_core.simulation import Scenario, simulate

Items = tuple[tuple[str, Any], ...]

HURRIED_SECONDS = 0.12  # of the processor, for each method while a hand is moving
BATCH_SECONDS = 0.4  # of further draws, between two pictures
MOST_ERRORS = 300


@dataclass(frozen=True)
class Draw:
    """All that decides a scenario and the methods' results on it."""

    settings: Items  # of `simulate`
    lp_options: Items = ()
    tampered: tuple[int, ...] = ()  # two items, whose odds are then multiplied by `factor`
    factor: float = 1

    @classmethod
    def of(cls, **settings: Any) -> Draw:
        return cls(tuple(settings.items()))

    def but(self, **settings: Any) -> Draw:
        return replace(self, settings=tuple((dict(self.settings) | settings).items()))

    def scenario(self) -> Scenario:
        drawn = simulate(**dict(self.settings))
        if self.factor == 1 or len(self.tampered) != 2:
            return drawn
        data = drawn.data
        chosen = (data.a == self.tampered[0]) & (data.b == self.tampered[1])
        if not chosen.any():
            return drawn
        total = data.wins_a + data.wins_b
        wins = total * self.factor * data.wins_a / (self.factor * data.wins_a + data.wins_b)
        wins = np.minimum(wins if data.exact else wins.round(), total)
        counts, rows = np.where(chosen, [wins, total - wins], [data.wins_a, data.wins_b]), data.rows
        share = (counts[0] / total)[rows.pair]  # each of the pair's voters gets an equal part, and all stay known
        told = np.where(chosen[rows.pair], rows.count * [share, 1 - share], [rows.wins_a, rows.wins_b])
        rows = replace(rows, wins_a=told[0], wins_b=told[1], ties=rows.ties * ~chosen[rows.pair])
        changed = replace(data, wins_a=counts[0], wins_b=counts[1], rows=rows)
        return replace(drawn, data=changed, is_corrupted=drawn.is_corrupted | chosen, is_false=None)

    def evaluate(self, scenario: Scenario, method: Method) -> Outcome | str:
        """The method's outcome, or why it has none."""
        options = {"lp": LIVE_OPTIONS["lp"] | dict(self.lp_options)}.get(method.name) if method.built_in else None
        try:
            return evaluate(scenario, method, options)
        except InputError as refusal:
            return str(refusal)


class _PutOff(BaseException):
    """Not an Exception, so that it passes through a user's function."""


class Bench:
    def __init__(self, methods: Iterable[Method]) -> None:
        self.methods = {method.name: method for method in methods}
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}
        self._errors: dict[Draw, Mapping[str, float]] = {}

    def keep[T](self, slot: Hashable, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, reused while `key` stays the same. A slot holds one value."""
        kept = self._kept.get(slot)
        if kept is None or kept[0] != key:
            kept = self._kept[slot] = key, compute()
        return kept[1]

    def scenario(self, draw: Draw) -> Scenario:
        self.keep("truth", dict(draw.settings).get("truth"), self._errors.clear)  # its draws would keep old data alive
        return self.keep("scenario", replace(draw, lp_options=()), draw.scenario)

    def outcomes(self, draw: Draw, patient: bool) -> dict[str, Outcome | str | None]:
        """For each method its outcome, its refusal, or None if it was put off."""
        scenario = self.scenario(draw)

        def run(method: Method) -> Outcome | str | None:
            began, spent, allowed = time.monotonic(), time.thread_time(), math.inf if patient else HURRIED_SECONDS

            def check(task: str, done: float | None) -> None:
                if time.monotonic() - began > allowed and time.thread_time() - spent > allowed:  # the first is cheaper
                    raise _PutOff

            try:
                with progress.listen(check):
                    return self.keep(("outcome", method.name), draw, lambda: draw.evaluate(scenario, method))
            except _PutOff:
                return None

        outcomes = {name: run(method) for name, method in self.methods.items()}
        if all(outcomes.values()):
            self._record(draw, outcomes)
        return outcomes

    def errors(self, draws: list[Draw], patient: bool) -> dict[Draw, Mapping[str, float]]:
        """The methods' errors on those of the draws that are done. Each patient call does some more."""
        deadline = time.monotonic() + BATCH_SECONDS
        known = {draw: errors for draw in draws if (errors := self._errors.get(draw)) is not None}
        for draw in (draw for draw in draws if patient and draw not in known):
            progress.report("Running more draws", len(known) / len(draws))
            try:
                scenario = draw.scenario()
            except InputError:  # such as a graph that never came out connected
                known[draw] = self._record(draw, {})
                continue
            known[draw] = self._record(draw, {name: draw.evaluate(scenario, m) for name, m in self.methods.items()})
            if time.monotonic() > deadline:
                break
        return {draw: known[draw] for draw in draws if draw in known}

    def _record(self, draw: Draw, outcomes: Mapping[str, Outcome | str | None]) -> Mapping[str, float]:
        errors = {name: each.metrics["error"] for name, each in outcomes.items() if isinstance(each, Outcome)}
        self._errors = dict([*self._errors.items(), (draw, errors)][-MOST_ERRORS:])
        return errors
