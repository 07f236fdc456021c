"""How results show themselves in a notebook."""

from collections.abc import Iterable
from html import escape

import pandas as pd

MOST_ROWS = 20


def notebook_html(table: pd.DataFrame, sentences: Iterable[str]) -> str:
    """Sentences above a table's first rows. The classes keep Jupyter from reading names as LaTeX."""
    points = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    rows = table.head(MOST_ROWS).to_html(float_format="{:.4f}".format)
    rows += f"<p>The first {MOST_ROWS} of {len(table):,} rows.</p>" * (len(table) > MOST_ROWS)
    return f'<div class="tex2jax_ignore mathjax_ignore"><ul>{points}</ul>{rows}</div>'
