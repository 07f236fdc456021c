"""The Playground: from its controls' values to its picture."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from robust_core._common.defaults import SIMULATION
from robust_core._common.errors import InputError, choose, one_or_many, require_number
from robust_core._common.wording import labels
from robust_core.estimators import MethodLike
from robust_core.experiments.evaluation import CONTENDERS, ORACLE, as_contender, name_of
from robust_core.ranking import Ranking, rank
from robust_core.simulation import ATTACKS, as_attack, five_items
from robust_core.simulation.attacks import AttackLike
from robust_core.simulation.nature import require_ranking
from robust_core.teaching import presets
from robust_core.teaching.presets import AUTO, FIGURE_1, LP_OPTIONS, PRESETS, SIMULATED
from robust_core.views.stage import evidence, knobs, panels, parts
from robust_core.views.stage.bench import Bench, Draw
from robust_core.views.stage.parts import Controls, Frame, Part, Values, group, text
from robust_core.views.stage.scene import Scene


class Source(NamedTuple):
    """Honest data that can be attacked."""

    title: str
    credit: str
    truth: Callable[[], Ranking | None]


@cache
def _figure_1() -> Ranking:
    return rank(five_items().honest, "asr")


SOURCES = {
    SIMULATED: Source("Simulated", "", lambda: None),
    FIGURE_1: Source("The paper's Figure 1", "The five items of the paper's Figure 1.", _figure_1),
}


class Playground:
    def __init__(
        self,
        methods: Iterable[MethodLike] | MethodLike | None = None,
        attack: AttackLike = SIMULATION["attack"],
        sources: Mapping[str, Source] = SOURCES,
    ) -> None:
        contenders = [*map(as_contender, one_or_many(CONTENDERS if methods is None else methods))]
        self.bench, attack, self.sources = Bench(contenders), as_attack(attack), sources
        self.attacks = ATTACKS | {attack.name: attack}
        self.rankers = {name: method for name, method in self.bench.methods.items() if name != ORACLE}
        if not self.rankers or len(self.bench.methods) < len(contenders):
            raise InputError("methods must have different names, and hold one besides the oracle.", "parameter")
        own = [name for name, method in self.rankers.items() if not method.built_in]
        shown = (own or ["lp" if "lp" in self.rankers else [*self.rankers][-1]])[0]
        self.defaults = presets.PLAYGROUND | {"attack": attack.name, "shown": shown}

    def start(self, settings: Values) -> Values:
        """The defaults with these settings, or a refusal if they cannot be drawn. `truth` is as in `simulate`."""
        settings = dict(settings)
        if (truth := settings.pop("truth", None)) is not None:
            require_ranking(truth)
            self.sources, settings["data"] = {**self.sources, "own": Source("My own data", "", lambda: truth)}, "own"
        for name in settings:
            choose("setting", name, self.defaults)
        values = self.defaults | {name: value for name, value in settings.items() if value is not None}
        values |= {"shown": name_of(values["shown"]), "target": str(values["target"])}
        choose("method", values["shown"], self.rankers)
        choose("data", values["data"], self.sources)
        require_number("n", values["n"], presets.MIN_ITEMS, presets.MAX_ITEMS, whole=True)
        draw = self.draw(values)
        self.bench.scenario(draw.but(target=values["target"]) if values["target"] else draw)
        return values

    def draw(self, values: Values) -> Draw:
        attack, truth = self.attacks[values["attack"]], self.sources[values["data"]].truth()
        settings = {name: values[name] for name in (*SIMULATION, "p") if values[name] != AUTO}
        items = truth.data.items if truth else map(str, range(1, values["n"] + 1))
        if attack.takes_target and values["target"] in items:
            settings["target"] = values["target"]
        lp_options = tuple((name, values[name]) for name in LP_OPTIONS if values[name] != AUTO)
        draw = Draw.of(**settings | {"attack": attack, "truth": truth})
        tampered = tuple(evidence.named_items(values["tampered"]))
        return replace(draw, lp_options=lp_options, tampered=tampered, factor=values["factor"])

    def scene(self, values: Values, patient: bool) -> Scene:
        values = self.defaults | dict(values)
        if values["shown"] not in self.rankers:  # a preset's method may not be among a notebook's
            values["shown"] = self.defaults["shown"]
        return Scene(self.bench, self.draw(values), values, patient)

    def frame(self, values: Values, patient: bool) -> Frame:
        attack, preset = self.attacks[values["attack"]], PRESETS.get(presets.preset_of(values))
        headline = preset.look_at if preset else self.sources[values["data"]].credit or attack.summary
        try:
            scene = self.scene(values, patient)
            honest, columns, unfinished = scene.scenario.honest, self._columns(scene), scene.unfinished
            if not (preset or values["hide"] or scene.scenario.rate):
                headline = f"The attack has corrupted nothing yet. {headline}"
        except InputError as refusal:
            honest, unfinished = None, False
            columns = [group("main", text(f"This setting cannot be drawn. {refusal}", "warning"))]
        titles = {name: source.title for name, source in self.sources.items()}
        controls = group(
            "controls",
            group("preset", knobs.preset_picker(values)),
            knobs.sliders(values, attack, honest),
            knobs.pickers(values, self.attacks, titles, honest.items if honest else ()),
            group("saving", {"kind": "save", "label": "Save as a page"}) if honest else None,
        )
        return Frame(group("playground", group("head", text(headline)), controls, *columns), unfinished)

    def _columns(self, scene: Scene) -> list[Part]:
        controls, hide = Controls(scene.values), scene.values["hide"]
        tools = group(
            "tools",
            controls.pills("shown", "Whose pruning is drawn", labels(self.rankers)),
            controls.switch("hide", "Hide the truth", help="Show only what the methods see."),
        )
        lit, facts = scene.focus()
        main = group("main", tools, scene.graph(lit, picks=True), group("evidence", *facts, *scene.notes()))
        if hide:
            score = [panels.pruned_counts(self.bench, scene.outcomes)]
        else:
            growth = [] if scene.values["attack"] == "whole_cut" else [_growth(scene, controls)]
            score = [*scene.errors(), *growth, scene.verdict_part()]
        return [main, group("score", *score, panels.glossary(self.bench)), scene.places(lit)]


def _growth(scene: Scene, controls: Controls) -> Part:
    play = parts.play("gamma", "Play γ upward", panels.GAMMAS, curve=True)
    curve = scene.curve(panels.GAMMAS) if scene.values["curve"] else None
    return group("growth", group("tools", play, controls.switch("curve", "Curves")), curve)
