"""One draw with its results, and the parts that show them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from robust_core._common.wording import counted
from robust_core.comparisons import Mask
from robust_core.diagnostics import Identifiability, identifiability
from robust_core.estimators.lp.cover import cycle_search
from robust_core.estimators.sample import Sample
from robust_core.experiments.evaluation import Outcome
from robust_core.simulation import Scenario
from robust_core.teaching import presets
from robust_core.views import graph_view
from robust_core.views.stage import evidence, panels, parts
from robust_core.views.stage.bench import Bench, Draw
from robust_core.views.stage.parts import Controls, Part, Values, button, group, text

OTHER_DRAWS = 30
FAILING_CUT = "cut"
VERDICT_SECONDS = {False: 0.02, True: 1}  # by whether there is time


class Scene:
    """`unfinished` tells whether any part was put off."""

    def __init__(self, bench: Bench, draw: Draw, values: Values, patient: bool) -> None:
        self.bench, self.draw, self.values, self.patient = bench, draw, values, patient
        self.scenario, self.outcomes = bench.scenario(draw), bench.outcomes(draw, patient)
        self.unfinished = not all(self.outcomes.values())
        self.results = {n: o.ranking for n, o in self.outcomes.items() if isinstance(o, Outcome) and o.ranking}
        self.result = self.results.get(values["shown"])
        self.truth: Scenario | None = None if values["hide"] else self.scenario

    @property
    def crossing(self) -> Mask:
        """The pairs across the cut that the cut attacks use."""
        return self.scenario.half[self.scenario.data.a] != self.scenario.half[self.scenario.data.b]

    def error(self, method: str) -> str:
        outcome = self.outcomes[method]
        return f"{outcome.metrics['error']:.3f}" if isinstance(outcome, Outcome) else "…"

    def graph(self, lit: evidence.Lit = evidence.NOTHING, *, picks: bool = False, **drawing: Any) -> Part:
        scenario, keep = self.scenario, self.bench.keep
        honest = scenario.honest.a.tobytes(), scenario.honest.b.tobytes(), scenario.half.tobytes()
        places = keep("places", honest, partial(graph_view.scenario_places, scenario))
        test = {name: value for name, value in self.draw.lp_options if name not in ("threshold", "budget")}
        search = keep("cycles", self.draw, lambda: cycle_search(Sample.of(scenario.data), **test))
        drawing = {"height": 480, "shading": partial(evidence.inconsistent_shares, search)} | lit.drawing() | drawing
        if scenario.is_false is not None and self.result and not self.result.pruned.any():
            drawing["pruned"] = None  # false votes can be discounted with no pair pruned, so none counts as missed
        view = graph_view.graph(self.result or scenario, scenario, hide_truth=not self.truth, places=places, **drawing)
        return parts.graph(view, picks=picks)

    def focus(self) -> tuple[evidence.Lit, list[Part | None]]:
        values = self.values
        if values["focus"] == FAILING_CUT and self.truth and (cut := self.verdict()).side is not None:
            pairs = np.flatnonzero(cut.side[self.scenario.data.a] != cut.side[self.scenario.data.b])
            return evidence.Lit(pairs.tolist(), np.flatnonzero(cut.side).tolist(), "Failing cut"), []
        if not self.result:
            return evidence.NOTHING, []
        items = evidence.focused_items(values["focus"], self.scenario.data)
        found = evidence.examine(self.result, items, values["cycle"], self.truth, self.results.get("lp"))
        tamper = None
        if len(items) == 2:
            pair = evidence.focus_text(items)
            controls = Controls({"factor": values["factor"] if values["tampered"] == pair else 1})
            tamper = controls.slider("factor", "Tamper: multiply its odds by", presets.FACTORS, also={"tampered": pair})
        return found.lit, [text(found.facts), found.cycles.part(found.label), tamper]

    def notes(self) -> list[Part | None]:
        notes = [*self.scenario.notes, *(self.result.fit.notes if self.result else ())]
        pair = evidence.focused_items(self.values["tampered"], self.scenario.data)
        if self.truth and self.draw.factor != 1 and len(pair) == 2:
            names = " over ".join(self.scenario.data.names[pair])
            notes.append(f"The odds of {names} were multiplied by {self.draw.factor:g} by hand.")
        refusals = {self.bench.methods[name].label: why for name, why in self.outcomes.items() if isinstance(why, str)}
        warnings = (text(f"{label} has no answer. {why}", "warning") for label, why in refusals.items())
        return [*warnings, *(text(note, "aside") for note in notes)]

    def errors(self) -> list[Part]:
        seeds = range(1, OTHER_DRAWS + 1) if self.values["many"] else ()
        wanted = [self.draw.but(seed=self.values["seed"] + step) for step in seeds]
        others = self.bench.errors(wanted, self.patient)
        self.unfinished |= len(others) < len(wanted)
        label = f"{len(others)} of " * (len(others) < len(wanted)) + f"{OTHER_DRAWS} other draws"
        many = Controls(self.values).switch("many", label, help="Each is a tick beside this draw's bar.")
        return [panels.errors(self.bench, self.outcomes, others.values()), many]

    def curve(self, stops: Iterable[float]) -> Part:
        picture, unfinished = panels.curve(self.bench, self.draw, stops, self.patient)
        self.unfinished |= unfinished
        return picture

    def places(self, lit: evidence.Lit = evidence.NOTHING) -> Part:
        """The shown method's order beside the truth, and the plain fit's too where there is room."""
        names, shown = self.scenario.data.items, self.values["shown"]
        columns = [
            (self.bench.methods[n].label, n, self.results[n].scores) for n in ("hmm", shown) if n in self.results
        ]
        columns = columns[shown == "hmm" and len(columns) > 1 :]
        if self.truth:
            columns = columns[-1:] if max(map(len, names)) > 3 else columns
            columns.insert(len(columns) // 2, ("True", "", np.log(self.truth.weights)))
        marked = [self.truth.target] if self.truth and self.truth.target is not None else []
        return group("order", panels.places(names, columns, [*lit.items, *marked]) if columns else None)

    def verdict(self) -> Identifiability:
        """Theorem 1's. One that was found in time is kept; a hurried one that is undecided is tried again."""
        scenario = self.scenario

        def within(patient: bool) -> Identifiability:
            check = partial(identifiability, truth=scenario.truth, hint=scenario.side, seconds=VERDICT_SECONDS[patient])
            return self.bench.keep(("verdict", patient), scenario, partial(check, scenario.data, scenario.is_corrupted))

        found = within(False)
        if found.verdict != "undecided":
            return found
        self.unfinished |= not self.patient
        return within(True) if self.patient else replace(found, summary="")

    def rates(self) -> str:
        scenario = self.scenario
        if scenario.is_false is not None:
            false, cast = scenario.data.rows.count[scenario.is_false].sum(), scenario.data.rows.count.sum()
            accounts = counted(len(scenario.false_accounts), "account")
            return f"False: {false:,.0f} of {counted(cast, 'vote')}, from {accounts}."
        return (
            f"Corrupted: {scenario.rate:.1%} of all pairs, and {scenario.item_rates.max():.0%} of the worst-hit item's."
        )

    def verdict_part(self) -> Part:
        if self.scenario.is_false is not None:  # Theorem 1 is about pairs
            return group("verdict", text(self.rates()))
        found, showing = self.verdict(), self.values["focus"] == FAILING_CUT
        toggle = button("Hide the cut" if showing else "Show the cut", focus="" if showing else FAILING_CUT)
        guess = " So a method can only guess, by which weights look more ordinary." * (found.rival is not None)
        return group(
            "verdict", text(f"{self.rates()} {found.summary}{guess}"), toggle if found.verdict == "fails" else None
        )
