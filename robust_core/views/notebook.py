"""The Playground's sliders in a notebook."""

from typing import Any

from robust_core._common.errors import InputError
from robust_core._common.wording import number
from robust_core.estimators import METHODS
from robust_core.experiments.evaluation import CONTENDERS, evaluate
from robust_core.simulation import ATTACKS, GRAPHS, default_density, simulate
from robust_core.teaching.presets import ALPHAS, MAX_ITEMS, MIN_ITEMS, SAMPLE_SIZES, densities
from robust_core.views.graph_view import asset, graph, vis_network
from robust_core.views.scenario_figures import comparison

LP_SECONDS = 5
RENDER = """
export default { render({ model, el }) {
  el.style.cssText = "color: var(--jp-ui-font-color1); --st-background-color: var(--jp-layout-color1)";
  const view = mountGraph(el, () => {});
  const update = () => requestAnimationFrame(() => view.update(model.get("payload")));
  model.on("change:payload", update);
  update();
  return view.destroy;
} };
"""


def explore() -> Any:
    """Sliders for n, p, L, α and γ over a live graph and the methods' errors. Needs the `notebook` extra."""
    try:
        import anywidget
        import ipywidgets as ui
        import traitlets
    except ImportError:
        raise InputError('explore() needs the notebook extra. In the checkout: pip install ".[notebook]"') from None
    import plotly.graph_objects as go

    class LiveGraph(anywidget.AnyWidget):
        # The library would register with a notebook's own module loader if it could see `define`.
        _esm = f"(function (define) {{{vis_network()}\n}})();\n{asset('graph.js')}{RENDER}"
        _css = asset("graph.css")
        payload = traitlets.Dict().tag(sync=True)

    def labelled(values: Any) -> list[tuple[str, float]]:
        return [(number(value), value) for value in values]

    def named(registry: Any) -> list[tuple[str, str]]:
        return [(entry.label, name) for name, entry in registry.items()]

    on_release = {"continuous_update": False}
    controls = {
        "n": ui.IntSlider(50, MIN_ITEMS, MAX_ITEMS, description="Items n", **on_release),
        "p": ui.SelectionSlider(
            options=labelled(densities(50)), value=default_density(50), description="Density p", **on_release
        ),
        "L": ui.SelectionSlider(options=labelled(SAMPLE_SIZES), value=1565, description="Samples L", **on_release),
        "alpha": ui.SelectionSlider(options=labelled(ALPHAS), value=0.02, description="Claim α", **on_release),
        "gamma": ui.FloatSlider(0.1, min=0, max=0.5, step=0.01, description="Lies γ", **on_release),
        "seed": ui.BoundedIntText(0, min=0, max=10**9, description="Seed"),
        "attack": ui.Dropdown(options=named(ATTACKS), description="Attack"),
        "graph": ui.Dropdown(options=named(GRAPHS), description="Graph"),
    }
    shown = ui.Dropdown(options=named(METHODS), value="lp", description="Pruning by")
    picture = LiveGraph(layout={"flex": "3 1 400px", "margin": "0 20px 0 0"})
    chart, message = go.FigureWidget(), ui.Label()
    adjusting = False

    def refresh(change: Any = None) -> None:
        nonlocal adjusting
        if adjusting:
            return
        if change and change.owner is controls["n"]:
            adjusting = True
            controls["p"].options = labelled(densities(change.new))
            controls["p"].value = default_density(change.new)
            adjusting = False
        message.value, outcomes = "", {}
        try:
            scenario = simulate(**{name: control.value for name, control in controls.items()})
        except InputError as refusal:
            message.value = str(refusal)
            return
        for method in CONTENDERS:
            try:
                outcomes[method] = evaluate(scenario, method, {"seconds": LP_SECONDS} if method == "lp" else {})
            except InputError as refusal:
                message.value = str(refusal)
        result = outcomes[shown.value].ranking if shown.value in outcomes else None
        picture.payload = graph(result or scenario, scenario).payload
        fresh = comparison(scenario, outcomes, shown=shown.value)
        chart.data = []
        chart.add_traces(fresh.data)
        chart.layout = fresh.layout.update(width=380)

    for control in [*controls.values(), shown]:
        control.observe(refresh, "value")
    refresh()
    wrap = {"flex_flow": "row wrap"}
    return ui.VBox([ui.Box([*controls.values(), shown], layout=wrap), message, ui.Box([picture, chart], layout=wrap)])
