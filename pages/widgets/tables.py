"""The one way that pages show a table, and offer it as CSV."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from robust_core.views import exports

# Streamlit's own button writes a name such as =1+1 as a formula. `client.disableDataExport` would hide it too, but
# with it every way to copy a cell, a link or a block of code.
WITHOUT_OWN_DOWNLOAD = """<style>
[data-testid="stDataFrame"] [data-testid="stElementToolbarButton"]:has([aria-label^="Download"]) { display: none; }
</style>"""


def show_table(table: pd.DataFrame, **options: Any) -> Any:
    """`st.dataframe` without the index, and without its own download."""
    st.html(WITHOUT_OWN_DOWNLOAD)
    return st.dataframe(table, hide_index=True, **options)  # noqa: TID251


def offer_csv(table: pd.DataFrame | Callable[[], pd.DataFrame], file: str, label: str, **options: Any) -> None:
    """A download button for the table's columns. A function is called only when the button is pressed."""

    def content() -> bytes:
        return exports.to_spreadsheet(table() if callable(table) else table)

    st.download_button(label, content, file, "text/csv", key=f"{label} {file}", on_click="ignore", **options)
