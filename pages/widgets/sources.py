"""Where a visitor's data comes from. Uploads stay in that visitor's session."""

import io
import uuid
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

import robust_core as rc
from pages.widgets.frame import explain
from pages.widgets.pickers import Upload, show_pickers
from pages.widgets.sweeping import forget_jobs
from pages.widgets.work import remember
from robust_core.reading import ROLES, Question, Source, preview
from robust_core.reading.catalogue import CATALOGUE, fetch
from robust_core.simulation.samples import SAMPLES

OWN = "own"
MAX_ATTACKED_PAIRS = 125_000
TITLES = (
    {name: sample.title for name, sample in SAMPLES.items()}
    | {OWN: "My own data"}
    | {name: f"{entry.title} ↓" for name, entry in CATALOGUE.items()}
)
NUMBER = r"[-+−]?\d*[.,]?\d+([eE][-+]?\d+)?%?"
HEADINGS = {"columns": "Which columns are which?", "sheet": "Which sheet?", "encoding": "Which encoding?"}


def own_upload() -> Upload | None:
    return st.session_state.get("upload")


def identity(name: str) -> Hashable:
    """Changes whenever the data does."""
    upload = own_upload() if name == OWN else None
    return (upload.serial, repr(upload.options)) if upload else name


def credit(name: str) -> str:
    if entry := CATALOGUE.get(name):
        return f"{entry.description} Credit: {entry.credit}. Licence: {entry.licence}."
    return SAMPLES[name].description if name in SAMPLES else ""


def load_expression(name: str) -> str:
    """Python for this data, to put in a script."""
    if name in SAMPLES:
        return f"SAMPLES[{name!r}].make()"
    if upload := own_upload() if name == OWN else None:
        options = "".join(f", {key}={value!r}" for key, value in upload.options.items())
        return f"rc.load({upload.name!r}{options})"
    return f"fetch({name!r})"


def _source(name: str) -> Source:
    if name != OWN:
        return SAMPLES[name].make() if name in SAMPLES else fetch(name)
    if not (upload := own_upload()):
        raise rc.InputError("There is no upload in this visit yet. Add one on the Audit page.")
    stream = io.BytesIO(upload.content)
    stream.name = upload.name
    return stream


def _options(name: str) -> Mapping[str, Any]:
    return upload.options if name == OWN and (upload := own_upload()) else {}


def data(name: str, carry: Sequence[str] = ()) -> rc.Comparisons:
    if name in CATALOGUE:
        fetch(name)  # outside the memory, so that a failed download is tried again
    slot, key = "data with columns" if carry else "data", (identity(name), *carry)
    return remember(slot, key, lambda: rc.load(_source(name), carry=carry, **_options(name)))


def _head(name: str) -> pd.DataFrame:
    options = {key: _options(name).get(key) for key in ("sheet", "encoding")}
    return remember("preview", identity(name), lambda: preview(_source(name), 100, **options))


def _understood(name: str) -> dict[str, Any]:
    """The shape and the columns that were read, if the data is a table."""
    return getattr(data(name).notes[0], "facts", {})


def numeric_columns(name: str) -> list[str]:
    """The columns that could be carried, to judge by their first rows. None of them has a role."""
    roles = {} if name in SAMPLES else _understood(name).get("columns", {})
    if not {"item_a", "winner"} & roles.keys():
        return []
    head = _head(name).drop(columns=[column for columns in roles.values() for column in columns], errors="ignore")
    return [str(column) for column, cells in head.items() if cells.str.fullmatch(NUMBER).all()]


def as_truth(name: str) -> rc.Ranking:
    """As in the paper's section 4.2, ASR's weights count as the true ones."""
    if (pairs := (loaded := data(name)).n_pairs) > MAX_ATTACKED_PAIRS:
        limit = f"The app attacks at most {MAX_ATTACKED_PAIRS:,} pairs"
        raise rc.InputError(f"{limit}, and this data has {pairs:,}. Use rc.simulate.")
    return remember("truth", identity(name), lambda: rc.rank(loaded, "asr"))


def ask_for_upload() -> None:
    def keep(name: str, content: bytes) -> None:
        st.session_state.upload = Upload(name, content, uuid.uuid4().hex)

    def forget() -> None:
        for key in "upload", "memory":
            st.session_state.pop(key, None)
        forget_jobs()

    def take(*, pasted_first: bool) -> None:
        """What was just given or, if that was cleared, whatever the other box holds."""
        file, text = st.session_state.uploader, st.session_state.pasted.strip("\n")
        file = file if isinstance(file, io.BytesIO) else None  # a restart loses the file
        if text and (pasted_first or not file):
            keep("pasted.txt", text.encode())
        elif file:
            keep(file.name, file.getvalue())
        else:
            forget()

    left, right = st.columns(2)
    file = left.file_uploader(
        "Upload CSV, TSV, xlsx, Parquet, JSON or PrefLib", key="uploader", on_change=lambda: take(pasted_first=False)
    )
    text = right.text_area(
        "Or paste a table",
        placeholder="winner,loser\nAssam,Sencha",
        key="pasted",
        on_change=lambda: take(pasted_first=True),
        height=100,
    )
    if upload := own_upload():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"In use: {upload.name}. It stays in the server's memory for your visit, and nobody else sees it.")
            if not file and not text:  # the boxes are empty after a visit to another page
                st.button("Remove it", on_click=forget)


def in_pickers_words(question: rc.InputError) -> str:
    if not isinstance(question, Question) or question.facts.get("unknown_header"):
        return f"{question.args[0]}. Use the pickers below."
    return question.worded({role: f"“{label}”" for role, label in ROLES.items()}) + ", with the pickers below."


def explain_refusal(refusal: rc.InputError, upload: Upload | None) -> None:
    """Why the data was not read, and the pickers that may mend that."""
    if isinstance(refusal, Question):
        explain(in_pickers_words(refusal), HEADINGS[refusal.kind])
    else:
        explain(refusal, "This data cannot be read")
    if upload:
        ask_for_columns(upload, needed=isinstance(refusal, Question))


def ask_for_columns(upload: Upload, *, needed: bool) -> None:
    try:
        head = _head(OWN)
        facts: Mapping[Any, Any] = head.attrs
    except rc.InputError as refusal:
        if not isinstance(refusal, Question) and not upload.options:
            return
        head, facts = pd.DataFrame(), refusal.facts
    start = facts.get("suggested", {})
    with suppress(rc.InputError):
        start = _understood(OWN)
    if upload.shape:
        start = {"shape": upload.shape, "columns": upload.options["columns"]}

    show_pickers(upload, head, facts.get("sheets", ()), start, needed=needed)
