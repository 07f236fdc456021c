"""The pair or item that a visitor clicked, and the evidence on it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.address import Address
from pages.widgets.graph import choose_cycle
from robust_core._common.wording import number


class Lit(NamedTuple):
    pairs: Sequence[int] = ()
    items: Sequence[int] = ()
    label: str = "Chosen"

    def drawing(self) -> dict[str, Any]:
        return {"lit_pairs": self.pairs, "lit_items": self.items, "lit_label": self.label}


def focus_text(items: Sequence[int]) -> str:
    return "-".join(map(str, items))


def focus_on_point(address: Address, chart_key: str) -> None:
    """Streamlit keeps the callback of every figure that a visit has seen, so this one must not hold a page's data."""
    points = st.session_state[chart_key].selection.points
    address.update(focus=focus_text([point["point_index"] for point in points[:1]]))


def focused_items(focus: str, data: rc.Comparisons) -> list[int]:
    """The item or the compared pair that `focus` names, if this data has it."""
    items = sorted(int(part) for part in focus.split("-")[:2] if part.isdecimal() and len(part) < 9)
    if not items or items[-1] >= data.n_items:
        return []
    return items if len(items) == 1 or ((data.a == items[0]) & (data.b == items[1])).any() else []


def inspect(result: rc.Ranking, items: Sequence[int], truth: rc.Scenario | None, lp: rc.Ranking | None = None) -> Lit:
    """Describe the focus, or with none list the worst cycles. `lp` supplies x(e) and the cycle test."""
    data, tester = result.data, lp or result
    if len(items) == 1:
        return _item(result, items[0], truth)
    if not items:
        label = "Inconsistent cycles, worst first. Click a pair or an item to inspect it."
        pairs = choose_cycle(
            tester.cycles(), label, none="No cycle strays beyond noise and misfit. Click a pair to inspect it."
        )
        return Lit(pairs, np.union1d(data.a[pairs], data.b[pairs]).tolist() if len(pairs) < 9 else (), "Chosen cycle")

    names = data.items[items[0]], data.items[items[1]]
    pair = int(data.find_pairs([names])[0])
    facts = [f"observed {data.observed[pair]:.1%}"]
    if not data.exact:
        facts[0] += f" ({data.wins_a[pair]:,g} of {data.count[pair]:,g})"
    facts.append(f"expected {result.pairs.expected[pair]:.1%}")
    if truth:
        facts.append(f"true {truth.true_p[pair]:.1%}")
    if tester.x is not None:
        facts.append(f"x(e) = {tester.x[pair]:.2f}")
    fate = f"{'pruned' if result.pruned[pair] else 'kept'} by {result.method.label}"
    honesty = "It is" if not truth else "Corrupted, and" if truth.is_corrupted[pair] else "Honest, and"
    st.text(f"{names[0]} over {names[1]}: {', '.join(facts)}. {honesty} {fate}.")
    pairs = choose_cycle(tester.cycles(names), "Cycles through this pair", none="No short cycle passes through it.")
    return Lit([pair, *pairs], items, "Chosen pair and cycle")


def _item(result: rc.Ranking, item: int, truth: rc.Scenario | None) -> Lit:
    data = result.data
    pairs = np.flatnonzero((data.a == item) | (data.b == item))
    text = f"{data.items[item]}: place {result.ranks[item]}, weight {number(result.weights[item])}"
    if truth:
        text += f"; truly place {1 + np.sum(truth.weights > truth.weights[item])}, weight {number(truth.weights[item])}"
    text += f".\nOf its {len(pairs)} pairs, {result.pruned[pairs].sum()} pruned"
    if truth:
        text += f" and {truth.is_corrupted[pairs].sum()} corrupted"
    st.text(f"{text}. Status: {result.status[item]}.")
    return Lit(pairs.tolist(), [item], "Chosen item")
