"""Results as text for terminals and other programs."""

import csv
import json
import re
from typing import Any, Literal

import pandas as pd

from robust_core._common.wording import counted, listed
from robust_core.ranking import Ranking
from robust_core.ranking.scales import SCALES

FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
OTHER_SEPARATOR = re.compile(r"[;\t]")
WIDEST_TEXT = 100
MOST_LINES = 20


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can run as a spreadsheet formula: such text gains a leading apostrophe."""
    quoting: Literal[0, 2] = csv.QUOTE_MINIMAL

    def guard(cell: Any) -> Any:
        nonlocal quoting
        if not isinstance(cell, str):
            return cell
        if OTHER_SEPARATOR.search(cell):  # a spreadsheet may split there too, and start a cell with what follows
            quoting = csv.QUOTE_NONNUMERIC
        return f"'{cell}" if FORMULA_START.match(cell) else cell

    guarded = table.apply(lambda column: column.astype(object).map(guard) if column.dtype.kind in "OU" else column)
    guarded.columns = pd.Index(map(guard, table.columns))
    return guarded.to_csv(index=False, lineterminator="\r\n", quoting=quoting)


def to_spreadsheet(table: pd.DataFrame) -> bytes:
    """`to_csv` with a byte-order mark, without which a spreadsheet reads it in the system's own encoding."""
    return to_csv(table).encode("utf-8-sig")


def to_json(result: dict[str, Any]) -> str:
    return json.dumps(result, indent=2, allow_nan=False)


def to_text(table: pd.DataFrame, scale: str) -> str:
    """A ranking's table for a terminal. Control characters in names are shown as spaces, and long names are cut."""
    names = table["item"].astype(object).str.replace(r"[\x00-\x1f\x7f-\x9f]", " ", regex=True)
    names = names.where(names.str.len() <= WIDEST_TEXT, names.str[: WIDEST_TEXT - 1] + "…")
    width = max(4, names.str.len().max())
    shown = table.drop(columns=["item"] if table.group.max() > 1 else ["item", "group"])
    shown.insert(1, "item".ljust(width), names.str.ljust(width))
    with pd.option_context("display.max_colwidth", None):
        tenths = dict.fromkeys(["elo", "low", "high"] * (scale == "elo"), "{:z.1f}".format)
        return shown.to_string(index=False, float_format="{:z.4f}".format, formatters=tenths)


def scale_line(scale: str) -> str:
    return f"The columns {scale}, low and high are on the scale {SCALES[scale].label!r}: {SCALES[scale].meaning}."


def set_aside(result: Ranking) -> list[str]:
    """A line for each bloc of discounted accounts, and for each pruned pair, farthest from expectation first."""
    lines = []
    for _, bloc in result.discounted.groupby("bloc", sort=False):
        accounts = listed(bloc.voter.tolist(), MOST_LINES)
        lines.append(f"Discounted: {counted(bloc.votes.sum(), 'vote')} from {accounts}.")
    if result.own_fit.pruned.any():
        pairs = result.pairs[result.pruned & result.own_fit.pruned]
        worst = pairs.loc[(pairs.observed - pairs.expected).abs().sort_values(ascending=False).index[:MOST_LINES]]
        lines += [
            f"Pruned: {pair.item_a} over {pair.item_b}, observed {pair.observed:.1%}, expected {pair.expected:.1%}."
            for pair in worst.itertuples()
        ]
        lines += [f"--format json lists the other {len(pairs) - MOST_LINES:,}."] * (len(pairs) > MOST_LINES)
    return lines
