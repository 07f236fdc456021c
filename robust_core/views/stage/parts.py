"""What a frame is made of. Each kind of part is drawn by its namesake in controls.js or panels.js."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from robust_core._common.wording import number
from robust_core.views.graph_view import GraphView, asset, vis_network

Part = dict[str, Any]
Values = Mapping[str, Any]


class Frame(NamedTuple):
    picture: Part
    unfinished: bool = False  # slow work was left out, and a patient request will bring it


Show = Callable[[Values, bool], Frame]  # of the controls' values, and whether there is time for slow work


def script() -> str:
    """Defines `mountGraph` and `mountStage`."""
    # vis-network would register with a notebook's own module loader if it could see `define`.
    ours = map(asset, ("graph.js", "stage/controls.js", "stage/panels.js", "stage/stage.js"))
    return "\n".join([f"(function (define) {{{vis_network()}\n}})();", *ours])


def style() -> str:
    return asset("graph.css") + asset("stage/stage.css")


def as_json(value: Any) -> Any:
    return "inf" if value == math.inf else value


def group(name: str, *parts: Part | None) -> Part:
    """stage.css lays groups out by their names."""
    return {"kind": "group", "name": name, "parts": [part for part in parts if part]}


def fold(label: str, *parts: Part | None) -> Part:
    return group(label, *parts) | {"kind": "fold"}


def text(words: str, name: str = "text") -> Part | None:
    """Plain text, styled by its name: text, title, aside, warning or code."""
    return {"kind": "text", "name": name, "text": words} if words else None


def graph(view: GraphView, *, picks: bool = False) -> Part:
    """With `picks`, a click sets the value `focus`."""
    return {"kind": "graph", "view": view.payload, "picks": picks}


def button(label: str, *, disabled: bool = False, **sets: Any) -> Part:
    return {"kind": "button", "label": label, "sets": sets, "disabled": disabled}


def play(name: str, label: str, stops: Iterable[float], **sets: Any) -> Part:
    """A button that takes a value through these stops."""
    return {"kind": "play", "name": name, "label": label, "stops": list(stops), "sets": sets}


class Controls:
    """Makes the controls that show these values. Any of them takes `help` and `disabled`."""

    def __init__(self, values: Values) -> None:
        self.values = values

    def _control(self, kind: str, name: str, label: str, **more: Any) -> Part:
        return {"kind": kind, "name": name, "label": label, "value": as_json(self.values[name]), **more}

    def slider(self, name: str, label: str, stops: Iterable[Any], auto_at: float = -1, **more: Any) -> Part:
        """A slider over uneven stops, which may map to their texts. A word such as "auto" stands at `auto_at`."""

        def shown(stop: Any) -> str:
            if isinstance(stops, Mapping):
                return stops[stop]
            if not isinstance(stop, str):
                return number(stop)
            return stop if auto_at < 0 else f"{stop} ({number(auto_at)})"

        ordered = sorted({*stops, self.values[name]}, key=lambda stop: auto_at if isinstance(stop, str) else stop)
        return self._control("slider", name, label, options=[[as_json(stop), shown(stop)] for stop in ordered], **more)

    def select(self, name: str, label: str, texts: Mapping[Any, str], **more: Any) -> Part:
        """`sets` may map an option to the values that it stands for."""
        return self._control("select", name, label, options=list(texts.items()), **more)

    def pills(self, name: str, label: str, texts: Mapping[Any, str], **more: Any) -> Part:
        return self._control("pills", name, label, options=list(texts.items()), **more)

    def switch(self, name: str, label: str, **more: Any) -> Part:
        return self._control("switch", name, label, **more)

    def whole(self, name: str, label: str, most: int, **more: Any) -> Part:
        return self._control("whole", name, label, most=most, **more)
