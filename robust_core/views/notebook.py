"""The Playground in a notebook."""

import math
from collections.abc import Iterable
from typing import Any

from robust_core._common.defaults import SIMULATION
from robust_core._common.errors import InputError
from robust_core.estimators import MethodLike
from robust_core.simulation.attacks import AttackLike
from robust_core.views.stage import parts
from robust_core.views.stage.playground import Playground
from robust_core.views.stage.saving import save

RENDER = """
export default { render({ model, el }) {
  el.style.cssText = "color: var(--jp-ui-font-color1); --st-background-color: var(--jp-layout-color1, #fff)";
  // JupyterLab takes the arrow keys, unless the very element that has the focus says not to.
  el.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  const stage = mountStage(el, (request) => model.send(request));
  model.on("msg:custom", stage.show);
  requestAnimationFrame(() => stage.show({ ...model.get("first"), unfinished: true })); // the controls may have moved
  // A notebook marks a new theme on the body, while its outputs are hidden and so run no transition.
  const themes = new MutationObserver(() => el.querySelector(".rr-graph")?.dispatchEvent(new Event("transitionend")));
  themes.observe(document.body, { attributes: true });
  return () => (model.off("msg:custom", stage.show), themes.disconnect(), stage.destroy());
} };
"""


def explore(
    methods: Iterable[MethodLike] | MethodLike | None = None, attack: AttackLike = SIMULATION["attack"], **settings: Any
) -> Any:
    """The Playground as a widget. Needs the `notebook` extra.

    Args:
        methods: Names or functions; all the built-in ones by default.
        attack: A name or a function.
        settings: Where the controls start, such as `n=20`, `gamma=0.2` or `shown="consensus"`. With `truth`, a
            result of `rank`, its data is the honest data.
    """
    try:
        import anywidget
        import traitlets
    except ImportError:
        raise InputError('explore() needs the notebook extra. In the checkout: pip install ".[notebook]"') from None

    class Stage(anywidget.AnyWidget):
        _esm, _css = parts.script() + RENDER, parts.style()
        first = traitlets.Dict().tag(sync=True)  # so that a saved notebook has a picture

    playground = Playground(methods, attack)
    kept = dict(playground.start(settings))

    def answer(widget: Stage, request: dict[str, Any], buffers: Any) -> None:
        values = kept | request["values"]
        values["L"] = math.inf if values["L"] == "inf" else values["L"]
        if request["settled"]:
            kept.update(values)
        file = save(playground, values) if request.get("save") else None
        frame = playground.frame(values, bool(request.get("patient")))
        widget.send(frame._asdict() | {"answers": request["id"], "file": file})

    stage = Stage(first=playground.frame(kept, patient=True)._asdict())
    stage.on_msg(answer)
    return stage
