"""Results as text for terminals and other programs."""

import json
from typing import Any

import pandas as pd

from robust_core.ranking import Ranking

FORMULA_START = r"^(?=\s*[=+\-@]|[\t\r])"


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can run as a spreadsheet formula: such text gains a leading apostrophe."""
    text = table.select_dtypes(["object", "string"])
    guarded = {str(name): text[name].astype(object).str.replace(FORMULA_START, "'", regex=True) for name in text}
    return table.assign(**guarded).to_csv(index=False, lineterminator="\r\n")


def to_json(result: dict[str, Any]) -> str:
    return json.dumps(result, indent=2, allow_nan=False)


def to_text(table: pd.DataFrame) -> str:
    """A ranking's table for a terminal. Control characters in names are shown as spaces."""
    names = table["item"].astype(object).str.replace(r"[\x00-\x1f\x7f-\x9f]", " ", regex=True)
    width = max(4, names.str.len().max())
    shown = table.drop(columns=["item"] if table.group.max() > 1 else ["item", "group"])
    shown.insert(1, "item".ljust(width), names.str.ljust(width))
    with pd.option_context("display.max_colwidth", None):
        return shown.to_string(index=False, float_format="{:z.4f}".format)


def pruned_pairs(result: Ranking, limit: int = 20) -> list[str]:
    """A line for each of the pruned pairs farthest from expectation."""
    if not result.pruned.any():
        return []
    pairs = result.pairs[result.pruned]
    worst = pairs.loc[(pairs.observed - pairs.expected).abs().sort_values(ascending=False).index[:limit]]
    lines = [
        f"Pruned: {pair.item_a} over {pair.item_b}, observed {pair.observed:.1%}, expected {pair.expected:.1%}."
        for pair in worst.itertuples()
    ]
    return lines + [f"--format json lists the other {len(pairs) - limit:,}."] * (len(pairs) > limit)
