"""An upload, and the pickers that say how to read it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.widgets.tables import show_table
from robust_core.reading import ROLES, SHAPES

ENCODINGS = {
    None: "Automatic",
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
DATE_ORDERS = {None: "Automatic", True: "Day first: 31/12", False: "Month first: 12/31"}


class Upload(NamedTuple):
    name: str
    content: bytes
    serial: str
    options: Mapping[str, Any] = {}  # keywords of `load`
    shape: str | None = None  # in which the columns were chosen


def show_pickers(
    upload: Upload, head: pd.DataFrame, sheets: Sequence[str], start: Mapping[str, Any], *, needed: bool
) -> None:
    """`start` holds the shape and columns that are in use, so that an optional picker left empty is off."""
    with st.expander("Choose how to read it", expanded=needed):
        with st.container(horizontal=True):
            if not upload.content.startswith((b"PK", b"PAR1")):
                _pick(upload, "encoding", "Encoding", ENCODINGS)
            if len(sheets) > 1:
                _pick(upload, "sheet", "Sheet", {None: "Automatic"} | {sheet: sheet for sheet in sheets})
            if start.get("columns", {}).get("time"):
                _pick(upload, "day_first", "Order of dates", DATE_ORDERS)
        shape, columns = (None, {}) if head.empty else _pick_columns(upload, head, start)
        if head.empty and needed:
            return
        is_ballots = shape in (None, "rankings", "choices", "ranks")
        last = is_ballots and st.checkbox("The items that a ballot omits come last", "unranked" in upload.options)
        if st.button("Read it this way", type="primary"):
            shape = shape if any(columns.values()) else None
            _set(upload._replace(shape=shape), columns=columns if shape else None, unranked="last" if last else None)
            st.rerun()


def _set(upload: Upload, **changes: Any) -> None:
    options = {key: value for key, value in {**upload.options, **changes}.items() if value is not None}
    st.session_state.upload = upload._replace(options=options)


def _pick(upload: Upload, option: str, label: str, choices: Mapping[Any, str]) -> None:
    def apply() -> None:
        value = [*choices][st.session_state[key]]
        if option == "day_first":
            _set(upload, day_first=value)
        else:  # the header may be another now
            _set(upload._replace(shape=None), columns=None, **{option: value})

    key, labels = f"{upload.serial} {option}", [*choices.values()]
    now = [*choices].index(upload.options.get(option))
    st.selectbox(label, range(len(labels)), now, labels.__getitem__, key=key, on_change=apply, width=240)


def _pick_columns(upload: Upload, head: pd.DataFrame, start: Mapping[str, Any]) -> tuple[str, dict[str, list[str]]]:
    show_table(head.head())
    key, names = f"{upload.serial} {upload.options}", [*map(str, head)]
    now = [*SHAPES].index(start.get("shape", "winner_loser"))
    name = st.selectbox("Each row holds", [*SHAPES], now, lambda name: SHAPES[name].label, key=f"{key} shape")
    columns = {}
    for roles, optional in (SHAPES[name].roles, False), (SHAPES[name].optional, True):
        if optional:
            st.caption("Optional")
        for at, role in enumerate(roles):
            if at % 4 == 0:
                places = st.columns(4, vertical_alignment="bottom")
            default = [column for column in start.get("columns", {}).get(role, ()) if column in names]
            hint = "Not used" if optional else "Choose a column"
            chosen = places[at % 4].multiselect(ROLES[role], names, default, key=f"{key} {role}", placeholder=hint)
            if chosen or optional:
                columns[role] = chosen
    return name, columns
