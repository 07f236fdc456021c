"""How results show themselves as HTML."""

from collections.abc import Iterable
from html import escape

import pandas as pd

MOST_ROWS = 20


def cut_note(table: pd.DataFrame, most: int) -> str:
    """The paragraph that goes below a table, if it has more than the `most` rows that are shown."""
    return f"<p>The first {most:,} of {len(table):,} rows.</p>" if len(table) > most else ""


def notebook_html(table: pd.DataFrame, sentences: Iterable[str]) -> str:
    """Sentences above a table's first rows. The classes keep Jupyter from reading names as LaTeX."""
    points = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    rows = table.head(MOST_ROWS).to_html(float_format="{:.4f}".format)
    return f'<div class="tex2jax_ignore mathjax_ignore"><ul>{points}</ul>{rows}{cut_note(table, MOST_ROWS)}</div>'
