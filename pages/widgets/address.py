"""A page's state, kept in its address. A link lists every value, so it survives a change of defaults."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

import streamlit as st

from robust_core._common.wording import number

FORMAT_VERSION = "1"
AUTO = "auto"


class Field(NamedTuple):
    default: Any
    parse: Callable[[str], Any]  # raises ValueError
    options: Collection[Any] = ()  # the choices, or the two ends of a range


def ranged(default: Any, low: float, high: float, *, whole: bool = False) -> Field:
    """A number. With a default of AUTO, that is allowed too."""

    def parse(text: str) -> Any:
        if text == default == AUTO:
            return AUTO
        value = float(text)
        if not low <= value <= high or (whole and math.isfinite(value) and value % 1):
            raise ValueError
        return int(value) if whole and math.isfinite(value) else value

    return Field(default, parse, (low, high))


def one_of(default: Any, options: Collection[Any]) -> Field:
    return Field(default, lambda text: list(options)[[*map(str, options)].index(text)], options)


def switch(default: bool = False) -> Field:
    return one_of(default, [False, True])


def free_text(default: str = "") -> Field:
    return Field(default, str)


def query(values: Mapping[str, Any]) -> dict[str, str]:
    return {"v": FORMAT_VERSION} | {name: str(value) for name, value in values.items()}


class Address:
    """Values that live in the address, last for the visit, and are edited by the widgets made here."""

    def __init__(self, page: str, fields: Mapping[str, Field]) -> None:
        self._page, self._fields = page, fields
        self.defaults = {name: field.default for name, field in fields.items()}
        self.values: dict[str, Any] = st.session_state.setdefault(page, dict(self.defaults))
        given = st.query_params.to_dict()
        if given and given != query(self.values) and not st.session_state.get("edited"):
            self._read(given)
        st.session_state.edited = False
        if given != query(self.values):
            st.query_params.from_dict(query(self.values))

    def _read(self, given: Mapping[str, str]) -> None:
        self.values.update(self.defaults)
        unusable = []
        for name in self._fields.keys() & given:
            try:
                self.values[name] = self._fields[name].parse(given[name])
            except ValueError:
                unusable.append(name)
        if given.get("v", FORMAT_VERSION) != FORMAT_VERSION:
            st.warning("This link comes from a newer release, and may not show what its author saw.")
        if unusable:
            st.warning(f"The link has no usable value for {', '.join(sorted(unusable))}, so the default is shown.")

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def update(self, **values: Any) -> None:
        """Change values, from a callback or just before a rerun."""
        self.values.update(values)
        st.session_state.edited = True

    def widget(self, make: Callable[..., Any], name: str, label: str, *arguments: Any, **options: Any) -> Any:
        key = f"{self._page}_{name}"
        if key in st.session_state and st.session_state[key] != self[name]:
            st.session_state[key] = self[name]
        # A value set in the state is sent once, and a quick rerun loses it. So it is the widget's default too.
        if make == st.selectbox:
            options["index"] = arguments[0].index(self[name])
        else:
            options["default" if make in (st.multiselect, st.pills, st.segmented_control) else "value"] = self[name]
        make(
            label,
            *arguments,
            key=key,
            on_change=lambda: self.update(**{name: st.session_state[key]}),
            **options,
        )
        return self[name]

    def slider(self, name: str, label: str, step: float = 1, **options: Any) -> Any:
        return self.widget(st.slider, name, label, *self._fields[name].options, step=step, format="%g", **options)

    def scale(self, name: str, label: str, stops: Iterable[Any], auto_at: float = -1, **options: Any) -> Any:
        """A slider over uneven stops. AUTO, if it is one of them, stands where `auto_at` would."""
        stops = sorted({*stops, self[name]}, key=lambda stop: auto_at if stop == AUTO else stop)
        texts = {stop: number(stop) for stop in stops if stop != AUTO}
        if self[name] != AUTO and [*texts.values()].count(texts[self[name]]) > 1:
            texts[self[name]] = repr(self[name])  # Streamlit tells stops apart by their text
        texts[AUTO] = AUTO if auto_at < 0 else f"{AUTO} ({number(auto_at)})"
        return self.widget(st.select_slider, name, label, stops, format_func=texts.get, **options)

    def pick(self, name: str, label: str, texts: Mapping[Any, str], **options: Any) -> Any:
        return self.widget(st.selectbox, name, label, list(texts), format_func=texts.get, **options)

    def buttons(self, name: str, label: str, texts: Mapping[Any, str], **options: Any) -> Any:
        """Markdown is live in these, so they are not for users' text."""
        return self.widget(
            st.segmented_control, name, label, list(texts), format_func=texts.get, required=True, **options
        )


def labels(registry: Mapping[str, Any]) -> dict[str, str]:
    return {name: entry.label for name, entry in registry.items()}
