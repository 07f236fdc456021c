"""Lesson: Figure 1's cut attack leaves no trace."""

import numpy as np

import robust_core as rc
from pages.widgets.address import ranged
from pages.widgets.frame import chart
from pages.widgets.graph import show_graph
from pages.widgets.lesson import LessonPage
from robust_core import views
from robust_core.simulation import five_items

PLACES = np.array([[-130.0, -110], [-300, 110], [130, 110], [130, -110], [320, 0]])

page = LessonPage(
    "perfect_crime",
    {"alpha": ranged(0.6, 0.05, 0.95)},
    """
An adversary wants items 1 and 2, the set **S**, to look strong. It invents weights in which S holds a share α of
the total, with the ratios inside each side left alone. Then it rewrites only the pairs that **cross the cut**
between S and the rest, to match.

These are the weights of the paper's Figure 1. Each line shows how often the lower-numbered item wins.
""",
)
with page.controls:
    alpha = page.address.slider("alpha", "Weight claimed for S, α", 0.05)
scenario = five_items(alpha=alpha)
result = rc.rank(scenario.data, "lp")
page.controls.markdown(
    f"S truly holds {scenario.weights[:2].sum():.0%} of the weight. It seems to hold {result.weights[:2].sum():.0%}."
)

with page.picture:
    show_graph(
        views.graph(
            scenario,
            places=PLACES,
            scores=result.scores,
            edge_labels=[f"{p:.0%}" for p in scenario.data.observed],
            height=340,
        )
    )
    chart(views.weight_bars(scenario.data.items, scenario.weights, {"lp": result.weights}), "weights")

misfit = (result.pairs.observed - result.pairs.expected).abs().max()
page.predict(
    "Given only the corrupted graph, can a clever enough algorithm notice the attack?",
    ["Yes, the lie will not fit the other pairs", "Only if α is extreme", "No, never"],
    2,
    f"The false weights explain every pair perfectly: the largest mismatch is {misfit:.1%}. An honest world with "
    "those weights would give this very graph, so nothing can tell the two apart. A defence needs some honest "
    "pairs across the cut.",
)
page.end(attack="whole_cut", alpha=alpha, n=10, p=0.5, L=float("inf"))
