"""What the cycles say: about every pair at a glance, and about the pair or item that a visitor chose."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from robust_core._common.wording import number
from robust_core.comparisons import Comparisons, Floats, Ints
from robust_core.estimators.lp.cycle_listing import Cycle
from robust_core.estimators.lp.cycles import ROUNDING, CycleSearch, Paths
from robust_core.ranking import Ranking
from robust_core.simulation import Scenario
from robust_core.views.stage.parts import Controls, Part, group, text
from robust_core.views.tables import cycle_sentence

MOST_PATHS = 100_000  # beyond these, a pair's share is taken from a sample of its cycles
SHADED_LENGTHS = 3, 4
ALL = "all"
LABELLED_ITEMS = 12  # among so few, a chosen cycle has room for its odds


class Lit(NamedTuple):
    pairs: Sequence[int] = ()
    items: Sequence[int] = ()
    label: str = "Chosen"
    edge_labels: Sequence[str] | None = None

    def drawing(self) -> dict[str, Any]:
        return {
            "lit_pairs": self.pairs,
            "lit_items": self.items,
            "lit_label": self.label,
            "edge_labels": self.edge_labels,
        }


NOTHING = Lit()


def inconsistent_shares(search: CycleSearch, pairs: Ints) -> Floats:
    """For each of these pairs, the share of the short cycles through it that are inconsistent."""
    test, arcs, rng = search.test, search.arcs, np.random.default_rng(0)
    most = np.where(arcs.sign > 0, test.high[arcs.pair], -test.low[arcs.pair])
    firsts, nothing = np.flatnonzero((arcs.sign > 0) & np.isin(arcs.pair, pairs)), np.zeros(len(most))
    paths = Paths(firsts[None], nothing[firsts], nothing[firsts])
    through, failing = np.zeros((2, len(test.low)))
    for length in (length for length in SHADED_LENGTHS if length <= test.max_length):
        if len(paths.cost) > max(room := MOST_PATHS * search.n // len(most), len(firsts)):
            paths = paths.take(rng.random(len(paths.cost)) < room / len(paths.cost))
        paths = search.extend(paths, nothing, np.inf)
        cycles = search.close(paths, nothing).arcs
        excess = np.maximum(test.least[cycles].sum(axis=0), -most[cycles].sum(axis=0))
        through += np.bincount(arcs.pair[cycles[0]], minlength=len(through))
        failing += np.bincount(arcs.pair[cycles[0]], excess > test.slack[length] + ROUNDING, len(through))
    return (failing / np.maximum(through, 1))[pairs]


def focus_text(items: Sequence[int]) -> str:
    return "-".join(map(str, items))


def named_items(focus: str) -> list[int]:
    return sorted(int(part) for part in focus.split("-")[:2] if part.isdecimal() and len(part) < 9)


def focused_items(focus: str, data: Comparisons) -> list[int]:
    """The item or the compared pair that `focus` names, if this data has it."""
    items = named_items(focus)
    if not items or items[-1] >= data.n_items:
        return []
    return items if len(items) == 1 or ((data.a == items[0]) & (data.b == items[1])).any() else []


class Choice(NamedTuple):
    """One of some listed cycles, or all of them. A cycle goes by its pairs, so it stays chosen as its odds move."""

    texts: dict[str, str]
    chosen: str
    sentence: str
    pairs: list[int]
    odds: list[str] | None = None  # a label for each of the data's pairs, where the chosen cycle's are to be drawn

    @classmethod
    def of(cls, cycles: Sequence[Cycle], wanted: str, none: str, data: Comparisons) -> Choice:
        if not cycles:
            return cls({}, "", none, [])
        listed = {focus_text(sorted(cycle.pairs)): cycle for cycle in cycles}
        texts = {
            key: f"{'✗' if cycle.inconsistent else '✓'}  {cycle.route}   (product {number(cycle.product)})"
            for key, cycle in listed.items()
        }
        if len(cycles) > 1:
            texts[ALL] = f"All {len(cycles)} listed"
        chosen = wanted if wanted in texts else next(iter(texts))
        if chosen == ALL:
            sentence = f"Inconsistent: {sum(cycle.inconsistent for cycle in cycles)} of the {len(cycles)} listed."
            return cls(texts, ALL, sentence, [pair for cycle in cycles for pair in cycle.pairs])
        cycle, labelled = listed[chosen], data.n_items <= LABELLED_ITEMS
        sentence, pairs = cycle_sentence(cycle, as_drawn=labelled), list(cycle.pairs)
        if not data.exact and not (data.wins_a * data.wins_b)[pairs].all():
            sentence += " A side with no wins counts as having half of one."
        if not labelled:
            return cls(texts, chosen, sentence, pairs)
        odds = dict(zip(pairs, map(number, cycle.pair_odds), strict=True))
        sentence += " A line shows one item's odds against the other, so walking it the other way divides by them."
        return cls(texts, chosen, sentence, pairs, [odds.get(pair, "") for pair in range(data.n_pairs)])

    def part(self, label: str) -> Part:
        picker = Controls({"cycle": self.chosen}).select("cycle", label, self.texts) if self.texts else None
        return group("cycles", picker, text(self.sentence))


class Evidence(NamedTuple):
    facts: str
    label: str  # of the list of cycles
    cycles: Choice
    lit: Lit


def examine(
    result: Ranking, items: Sequence[int], cycle: str, truth: Scenario | None = None, lp: Ranking | None = None
) -> Evidence:
    """The evidence on an item or a pair, or with neither the worst cycles. `lp` supplies x(e) and the cycle test."""
    data, tester = result.data, lp or result
    if len(items) == 1:
        pairs = np.flatnonzero((data.a == items[0]) | (data.b == items[0]))
        lit = Lit(pairs.tolist(), items, "Chosen item")
        return Evidence(_item_facts(result, items[0], pairs, truth), "", Choice.of([], "", "", data), lit)
    if not items:
        choice = Choice.of(tester.cycles(), cycle, "No cycle strays beyond noise. Click a pair to inspect it.", data)
        ends = [] if choice.chosen == ALL else np.union1d(data.a[choice.pairs], data.b[choice.pairs]).tolist()
        label = "Inconsistent cycles, worst first. Click a pair or an item to inspect it."
        return Evidence("", label, choice, Lit(choice.pairs, ends, "Chosen cycle", choice.odds))
    names = data.items[items[0]], data.items[items[1]]
    pair = int(data.find_pairs([names])[0])
    choice = Choice.of(tester.cycles(names), cycle, "No short cycle passes through it.", data)
    lit = Lit([pair, *choice.pairs], items, "Chosen pair and cycle", choice.odds)
    return Evidence(
        _pair_facts(result, pair, truth, (tester if truth else result).x), "Cycles through this pair", choice, lit
    )


def _pair_facts(result: Ranking, pair: int, truth: Scenario | None, x: Floats | None) -> str:
    data = result.data
    wins, losses = data.wins_a[pair], data.wins_b[pair]
    odds = f"odds {number(wins / losses)}" if wins and losses else "no wins for one side"
    if not data.exact:
        halves = f"odds {number((wins or 0.5) / (losses or 0.5))} with half a win for the 0"
        odds = f"{wins:,.10g} to {losses:,.10g}, {odds if wins and losses else halves}"
    facts = [f"observed {data.observed[pair]:.1%} ({odds})", f"expected {result.pairs.expected[pair]:.1%}"]
    if truth:
        facts.append(f"true {truth.true_p[pair]:.1%}")
    if x is not None:
        facts.append(f"blame x(e) = {x[pair]:.2f}")
    fate = f"{'pruned' if result.pruned[pair] else 'kept'} by {result.method.label}"
    honesty = "It is" if not truth else "Corrupted, and" if truth.is_corrupted[pair] else "Honest, and"
    return f"{data.items[data.a[pair]]} over {data.items[data.b[pair]]}: {', '.join(facts)}. {honesty} {fate}."


def _item_facts(result: Ranking, item: int, pairs: Ints, truth: Scenario | None) -> str:
    facts = f"{result.data.items[item]}: place {result.ranks[item]}, weight {number(result.weights[item])}"
    if truth:
        true = truth.weights
        facts += f"; truly place {1 + np.sum(true > true[item])}, weight {number(true[item])}"
    facts += f".\nOf its {len(pairs)} pairs, {result.pruned[pairs].sum()} pruned"
    if truth:
        facts += f" and {truth.is_corrupted[pairs].sum()} corrupted"
    return f"{facts}. Status: {result.status[item]}."
