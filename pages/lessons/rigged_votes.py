"""Lesson: why a test of pairs cannot see rigged votes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.lesson import LessonPage
from robust_core._common.wording import counted
from robust_core.teaching.presets import PRESETS
from robust_core.views.stage import panels
from robust_core.views.stage.evidence import Lit
from robust_core.views.stage.parts import Controls, Part, Values, group, text
from robust_core.views.stage.scene import Scene

SETTING: dict[str, Any] = dict(PRESETS["puppets"].settings)

page = LessonPage(
    "rigged_votes",
    {"gamma": ranged(0.02, 0.0, 0.5)},
    """
On a public leaderboard nobody rewrites a pair. An attacker opens accounts, the **puppets**, and has them vote for
one item, the **target**, whichever rival the site shows it with.

So far every defence has tested **pairs**. But a log of votes also says **who** cast each one, and Consensus
reads that too.
""",
)


def picture(scene: Scene, values: Values) -> Iterator[Part | None]:
    scenario, target = scene.scenario, scene.scenario.target
    yield Controls(values).slider("gamma", "The attacker's budget, γ", [step / 100 for step in range(31)])
    if target is None or not all(scene.outcomes.values()):
        return
    lp, consensus, true = scene.results["lp"], scene.results["consensus"], np.log(scenario.weights)
    told = (
        f"{scene.rates()} Item {scenario.data.items[target]} is truly in place {1 + np.sum(true > true[target])}, "
        f"and the honest votes alone put it in place {rc.rank(scenario.honest, 'hmm').ranks[target]}. "
        f"The LP puts it in place {lp.ranks[target]}, and Consensus in place {consensus.ranks[target]}. "
    )
    if values["guess"] is not None:
        cycles, pruned = counted(len(lp.cycles()), "inconsistent cycle"), counted(lp.pruned.sum(), "pair")
        told += f"The LP finds {cycles}, and prunes {pruned}."
    yield text(told)
    columns = [("LP", "lp", lp.scores), ("True", "", true), ("Consensus", "consensus", consensus.scores)]
    graph = scene.graph(Lit((), [target], "Target"), side=None, height=400)
    puppet = consensus.discounted.voter.isin(scenario.false_accounts)
    discounted = f"Consensus discounts {puppet.sum()} of {counted(len(scenario.false_accounts), 'puppet')}"
    wronged = f", and by mistake {counted((~puppet).sum(), 'honest account')}" * (not puppet.all())
    drawn = group("drawn", graph, text(f"{discounted}{wronged}."))
    yield group("beside", panels.places(scenario.data.items, columns, [target]), drawn)


page.predict(
    "Raise γ until the puppets lift the target to first place. What will the test of cycles make of it?",
    ["It prunes the target's pairs", "It prunes the wrong pairs", "It sees little or nothing"],
    2,
    lambda: (
        "The false votes are spread over all the target's pairs, so they raise its odds against every rival by much "
        "the same factor. A cycle enters the target once and leaves it once, and the factor cancels. It is lesson 2's "
        "perfect crime, on the cut around one item. The evidence is in the accounts: theirs never see it lose."
    ),
)
page.stage(["lp", "consensus"], lambda values: SETTING | {"gamma": values["gamma"]}, picture)
