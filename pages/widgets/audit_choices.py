"""What a visitor decides about a data set: which rows to rank, what to allow for, and where to overrule the method."""

import ast
import itertools
import zlib
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import Any

import pandas as pd
import streamlit as st

import robust_core as rc
from pages.widgets.address import Address, Field
from robust_core._common.wording import listed
from robust_core.comparisons import Pair
from robust_core.diagnostics.patterns.bursts import without_period
from robust_core.estimators import Method

MAX_LISTED = 500
MAX_PAIRED_COLUMNS = 30
# A change may put another button under the pointer, so the second half of a double click must not reach it.
SINGLE_CLICKS = """<script>window.singleClicks ??= document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[class*=st-key-change]")) event.stopPropagation();
}, true) ?? true</script>"""

Change = tuple[str, str, tuple[Any, ...]]  # the data set, the action, and what it is done to


def several(each: Callable[[Any], bool]) -> Field:
    def parse(text: str) -> list[Any]:
        try:
            values = ast.literal_eval(text)
        except SyntaxError, TypeError, MemoryError, RecursionError:
            raise ValueError from None
        if not isinstance(values, list) or not all(map(each, values)):
            raise ValueError
        return values

    return Field([], parse)


def is_term(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) in (1, 2) and all(isinstance(name, str) for name in value)


def is_change(value: Any) -> bool:
    match value:
        case (str(), "keep" | "prune", (int(), int())) | (str(), "period", (int(), str(), str())):
            return True
        case (str(), "omit" | "trust", (_, *_) as voters):
            return all(isinstance(voter, int) for voter in voters)
    return False


class Changes:
    """The address holds those of every data set, by number, so that no link gives away an upload's names."""

    def __init__(self, address: Address, name: str, data: rc.Comparisons) -> None:
        self._address, self.data = address, data
        self._key = f"{name}-{zlib.crc32(repr((data.items, tuple(data.rows.voters))).encode()):x}"

    @property
    def made(self) -> list[Change]:
        return [change for change in self._address["changes"] if change[0] == self._key]

    def _named(self, change: Change) -> list[str]:
        """Its voters or items; none if this data has no such."""
        _, action, values = change
        names = self.data.rows.voters if action in ("omit", "trust") else self.data.items
        numbers = [value for value in values if isinstance(value, int)]
        return [names[number] for number in numbers] if all(0 <= number < len(names) for number in numbers) else []

    def voters(self, action: str) -> list[str]:
        return [name for change in self.made if change[1] == action for name in self._named(change)]

    def pairs(self, action: str, data: rc.Comparisons) -> list[Pair]:
        """Less any that went with the rows that are left out."""
        named = (self._named(change) for change in self.made if change[1] == action)
        return data.compared([(names[0], names[1]) for names in named if names])

    def remaining(self) -> rc.Comparisons:
        data = self.data.without_voters(self.voters("omit"))
        for change in self.made:
            if change[1] == "period" and (item := self._named(change)):
                data = without_period(data, item[0], *change[2][1:])
        return data

    def button(
        self, label: str, action: str | None, names: Sequence[str], *period: str, key: str = "", **more: Any
    ) -> None:
        """Replaces any earlier change to the same voters, pair or period. `more` also goes into the address."""
        known = self.data.rows.voters if action in ("omit", "trust") else self.data.items
        values = (*pd.Index(known).get_indexer(pd.Index(names)).tolist(), *period)
        alike = ("omit", "trust") if known is not self.data.items else ("keep", "prune", "period")

        def change() -> None:
            same = [(self._key, other, values) for other in alike]
            others = [change for change in self._address["changes"] if change not in same]
            self._address.update(changes=others + [(self._key, action, values)] * bool(action), **more)

        st.button(label, key=f"change {label} {key} {zlib.crc32(repr((values, more)).encode())}", on_click=change)

    def show(self) -> None:
        def undo(changes: list[Change]) -> None:
            self._address.update(changes=[change for change in self._address["changes"] if change not in changes])

        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(SINGLE_CLICKS, unsafe_allow_javascript=True, width="content")
            if made := [change for change in self.made if self._named(change)]:
                st.text(f"Your changes: {'; '.join(map(self._describe, made))}.")
                if len(made) > 1:
                    st.button("Undo the last", key="change last", on_click=undo, args=(made[-1:],))
                st.button("Undo my changes", key="change all", on_click=undo, args=(self.made,))

    def _describe(self, change: Change) -> str:
        (_, action, values), names = change, self._named(change)
        if action == "period":
            return f"left out {names[0]}'s results of {' to '.join(dict.fromkeys(values[1:]))}"
        if action in ("keep", "prune"):
            return f"{'kept' if action == 'keep' else 'pruned'} {names[0]} against {names[1]}"
        return f"{'left out' if action == 'omit' else 'trusted'} {listed(names)}"


def ask_for_rows(address: Address, data: rc.Comparisons) -> dict[str, Any]:
    """The keywords of `data.select`."""
    chosen: dict[str, Any] = {}
    if data.rows.time is not None:
        times, hint = pd.DatetimeIndex(data.rows.time), "A year, a month or a day: 2022, 2022-11 or 2022-11-20."
        for name, label, end in ("since", "From", times.min()), ("until", "To", times.max()):
            text = address.widget(st.text_input, name, label, placeholder=str(end)[:10], help=hint, width=120)
            chosen[name] = text.strip() or None
    if data.rows.category is not None:
        names = sorted({*data.rows.categories, *address["category"]})
        options: dict[str, Any] = {"format_func": str, "placeholder": "All", "wrap": True, "width": 220}
        chosen["category"] = address.widget(st.multiselect, "category", "Categories", names, **options) or None
    return chosen


def ask_for_effects(address: Address, data: rc.Comparisons, columns: list[str], method: Method) -> list[Any]:
    """The terms of `adjust`. Pairs of columns are offered by how alike their names are."""
    pairs = list(itertools.combinations(columns[:MAX_PAIRED_COLUMNS], 2))
    pairs.sort(key=lambda pair: -SequenceMatcher(None, *pair).ratio())
    terms = [*[("side",)] * (data.rows.side is not None), *((column,) for column in columns), *pairs]
    if not terms or data.exact:
        return []
    chosen = address.widget(
        st.multiselect,
        "adjust",
        "Allow for",
        list(dict.fromkeys([*terms, *address["adjust"]])),
        format_func=lambda term: "Home or first side" if term == ("side",) else " − ".join(term),
        placeholder="Nothing",
        wrap=True,
        disabled=not method.takes("adjust"),
        width=220,
        help="With HMM or Consensus: the side, a column that speaks for the first item, or two columns' difference.",
    )
    return chosen if method.takes("adjust") else []


def pick_name(address: Address, field: str, label: str, offered: Sequence[str], known: Sequence[str]) -> str:
    """One of `offered`, which the address holds as its place in `known`. A long list gains a search."""
    names, chosen = pd.Index(offered), [*known[max(address[field], 0) : address[field] + 1]]
    if len(names) > MAX_LISTED:
        wanted = st.text_input(f"Search all {len(names):,}", key=f"search {field}", type="search").strip()
        found = names[names.str.contains(wanted, case=False, regex=False)]
        if found.empty:
            st.caption("No name has that in it.")
        elif wanted:
            names, chosen = found[found.str.len().argsort(kind="stable")], [name for name in chosen if name in found]
    names = pd.Index(list(dict.fromkeys([*names[:MAX_LISTED], *(name for name in chosen if name in names)])))
    numbers = pd.Index(known).get_indexer(names).tolist()
    return known[address.pick(field, label, dict(zip(numbers, names, strict=True)))]
