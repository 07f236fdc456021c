"""The stage as one offline HTML file, with a γ slider over stored frames."""

import json
from collections.abc import Iterable
from typing import Any

from robust_core._common import progress
from robust_core._common.defaults import SIMULATION
from robust_core._common.wording import number
from robust_core.estimators import MethodLike
from robust_core.simulation.attacks import AttackLike
from robust_core.teaching.presets import SIMULATED
from robust_core.views.graph_view import asset
from robust_core.views.stage import panels, parts
from robust_core.views.stage.parts import Controls, Values, group, text
from robust_core.views.stage.playground import Playground
from robust_core.views.stage.scene import Scene


def saved_page(
    methods: Iterable[MethodLike] | MethodLike | None = None, attack: AttackLike = SIMULATION["attack"], **settings: Any
) -> str:
    """One HTML page that needs no server, with the Playground's picture at each γ. It takes what `explore` does."""
    playground = Playground(methods, attack)
    return save(playground, playground.start(settings))


def save(playground: Playground, values: Values) -> str:
    stops = sorted({*panels.GAMMAS, values["gamma"]})
    frames: list[parts.Part] = []
    for gamma in stops:
        progress.report("Drawing the page's frames", len(frames) / len(stops))
        scene = playground.scene({**values, "gamma": gamma}, patient=True)
        frames.append(_picture(playground, scene, stops))
    stored = json.dumps({"stops": stops, "frames": frames, "first": values["gamma"]}, separators=(",", ":"))
    pieces = {"STYLE": parts.style(), "SCRIPT": parts.script(), "STORED": stored.replace("<", "\\u003c")}
    return "".join(pieces.get(piece, piece) for piece in asset("stage/saved.html").split("@@"))


def _picture(playground: Playground, scene: Scene, stops: list[float]) -> parts.Part:
    values, bench, scenario = scene.values, scene.bench, scene.scenario
    source, attack = playground.sources[values["data"]], playground.attacks[values["attack"]]
    names = ("n", "p", "L") if values["data"] == SIMULATED else ("p",)
    told = [f"{name} = {number(scenario.settings[name])}" for name in names if name in scenario.settings]
    told += [f"α = {number(values['alpha'])}"] * attack.uses_alpha + [f"seed {values['seed']}"]
    setting = f"The graph shows what {bench.methods[values['shown']].label} prunes. {', '.join(told)}. {source.credit}"
    controls = group(
        "sliders",
        parts.play("gamma", "Play γ upward", stops),
        Controls(values).slider("gamma", "Corruption rate, γ", stops),
    )
    score = [panels.pruned_counts(bench, scene.outcomes)]
    if scene.truth:
        score = [panels.errors(bench, scene.outcomes), scene.curve(stops), group("verdict", text(scene.rates()))]
    return group(
        "saved",
        group("head", text(f"{attack.label}. {attack.summary}"), controls),
        group("main", scene.graph(), group("evidence", text(setting, "aside"), *scene.notes())),
        group("score", *score, panels.glossary(bench)),
        scene.places(),
    )
