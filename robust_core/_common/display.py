"""How results show themselves in a notebook."""

from collections.abc import Iterable
from html import escape

import pandas as pd


def notebook_html(table: pd.DataFrame, sentences: Iterable[str]) -> str:
    """Sentences above a table's first rows. The classes keep Jupyter from reading names as LaTeX."""
    points = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    rows = table.to_html(max_rows=20, float_format="{:.4f}".format)
    return f'<div class="tex2jax_ignore mathjax_ignore"><ul>{points}</ul>{rows}</div>'
