"""A page's state, kept in its address. A link lists every value, so it survives a change of defaults.

The address is the state, and the session only a copy. It is read on arrival, on Back and Forward, and when the server
comes back. Each move of the visitor's adds one entry to the history, and nothing else adds any. Streamlit would file
a query that is written on arrival under the page just left, so address.js fills in an arrival's address.
"""

import math
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from robust_core._common.wording import number
from robust_core.simulation.nature import MAX_SAMPLES
from robust_core.teaching.presets import AUTO

FORMAT_VERSION = "1"
HOME = "playground"  # the page with no path


_browser_half = st.components.v2.component("address", js=Path(__file__).with_suffix(".js").read_text("utf-8"))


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
        if not low <= value <= high or (whole and math.isfinite(value) and (value % 1 or value > MAX_SAMPLES)):
            raise ValueError
        return int(value) if whole and math.isfinite(value) else value

    return Field(parse(str(default)), parse, (low, high))


def one_of(default: Any, options: Collection[Any]) -> Field:
    return Field(default, lambda text: list(options)[[*map(str, options)].index(text)], options)


def switch(default: bool = False) -> Field:
    return one_of(default, [False, True])


def free_text(default: str = "") -> Field:
    return Field(default, str)


def query(values: Mapping[str, Any]) -> dict[str, str]:
    return {"v": FORMAT_VERSION} | {name: str(value) for name, value in values.items()}


def _tell_browser(key: str, page: str, **data: Any) -> None:
    _browser_half(key=f"{key}_{page}", data={"path": "" if page == HOME else page} | data)


def open_page(page: str, link: Mapping[str, str]) -> None:
    """In place of `st.switch_page`, which writes the next page's query over this page's entry in the history."""
    _tell_browser("unseen_open", page, query=link, open=True)


class Address:
    """The values of the page whose path is `page`, and the widgets that edit them. Make it once, at the top."""

    def __init__(self, page: str, fields: Mapping[str, Field]) -> None:
        self._page, self._fields, state, run = page, fields, st.session_state, get_script_run_ctx()
        self.defaults = {name: field.default for name, field in fields.items()}
        self.values: dict[str, Any] = state.setdefault(page, dict(self.defaults))
        self._drawn: dict[str, tuple[int, Any]] = state.setdefault("drawn", {})  # each widget's edition and value
        self._travelled = bool(run and run.is_history_navigation)
        if self._travelled or state.get("arrival", {}).get("page") != page:
            # Other reruns carry whatever query the browser had last heard of, which may be out of date.
            given = st.query_params.to_dict()
            state.link_warnings = self._read(given) if given else []  # the menu returns to the page as it was left
            state.arrival = {"page": page, "given": given, "query": query(self.values)}
        elif query(self.values) not in (state.arrival["query"], st.query_params.to_dict()):
            st.query_params.from_dict(query(self.values))  # a run that is cut short may never send its own
        _tell_browser("unseen", **state.arrival)
        with st.container(key="link_warnings_place"):
            for warning in state.link_warnings:
                st.warning(warning)

    def _read(self, given: Mapping[str, str]) -> list[str]:
        usable, warnings = self.parse(given), []
        self.values.update(self.defaults | usable)
        if given.get("v", FORMAT_VERSION) != FORMAT_VERSION:
            warnings.append("This link comes from a newer release, and may not show what its author saw.")
        if unusable := sorted((self._fields.keys() & given) - usable.keys()):
            warnings.append(f"The link has no usable value for {', '.join(unusable)}, so the default is shown.")
        return warnings

    def parse(self, texts: Mapping[str, Any]) -> dict[str, Any]:
        """Those of these values that a link could hold, as a link would give them."""
        usable = {}
        for name in self._fields.keys() & texts:
            with suppress(ValueError):
                usable[name] = self._fields[name].parse(str(texts[name]))
        return usable

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def update(self, **values: Any) -> None:
        """Make a visitor's move, from a callback or as the page runs. Unusable values are ignored."""
        before = dict(self.values)
        self.values.update(self.parse(values))
        if self.values != before:
            st.session_state.link_warnings = []
            st.query_params.from_dict(query(self.values))

    def widget(
        self,
        make: Callable[..., Any],
        name: str,
        label: str,
        *arguments: Any,
        resets: Iterable[str] = (),
        **options: Any,
    ) -> Any:
        """Draw `make` for one value. A move also returns the values named in `resets` to their defaults."""

        def move(to: Any) -> None:
            self.update(**{other: self.defaults[other] for other in resets}, **{name: to})

        return self.control(make, name, self[name], move, label, *arguments, **options)

    def control(
        self, make: Callable[..., Any], name: str, value: Any, move: Callable[[Any], None], *shape: Any, **options: Any
    ) -> Any:
        """Draw `make(*shape)` for a value that is worked out from the address. `move` is given the new one."""
        key, state = f"{self._page}_{name}", st.session_state
        if "format_func" in options:
            # The browser names a choice by its text, so other texts make another widget.
            key += f"_{zlib.crc32(repr([*map(options['format_func'], shape[1])]).encode())}"
        if make == st.selectbox:
            choices = list(shape[1])
            options["index"] = choices.index(value) if value in choices else 0
            value = choices[options["index"]]
        else:
            options["default" if make in (st.multiselect, st.segmented_control) else "value"] = value

        # A value that changed behind a widget gets a new widget. The old one could miss it, or send its own back.
        edition, known = self._drawn.get(key, (0, value))
        if known != value:
            edition += 1
        elif self._travelled and key not in self._drawn:
            state[key] = value  # a restarted server cannot know what the browser shows
        self._drawn[key], drawn_key = (edition, value), f"{key}_again{edition}" if edition else key

        def report(to: Any) -> None:
            move(to)
            self._drawn[key] = edition, to

        shown = make(*shape, key=drawn_key, on_change=lambda: report(state[drawn_key]), **options)
        if known == value != shown:  # the next move cut its callback short, or a restarted server had none
            report(shown)
            st.rerun()
        return value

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
        """While the address names none of `texts`, the first is chosen."""
        return self.widget(st.selectbox, name, label, list(texts), format_func=texts.get, **options)

    def buttons(self, name: str, label: str, texts: Mapping[Any, str], **options: Any) -> Any:
        """Markdown is live in these, so they are not for users' text."""
        return self.widget(
            st.segmented_control, name, label, list(texts), format_func=texts.get, required=True, **options
        )
