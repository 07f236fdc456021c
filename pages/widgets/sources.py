"""Where a visitor's data comes from. Uploads stay in that visitor's session."""

import io
import re
import uuid
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import streamlit as st

import robust_core as rc
from pages.widgets.sweeping import forget_job
from pages.widgets.work import remember
from robust_core.reading import ROLES, SHAPES, Source, preview
from robust_core.reading.catalogue import CATALOGUE, fetch
from robust_core.simulation.samples import SAMPLES

OWN = "own"
TITLES = (
    {name: sample.title for name, sample in SAMPLES.items()}
    | {OWN: "My own data"}
    | {name: f"{entry.title} ↓" for name, entry in CATALOGUE.items()}
)


class Upload(NamedTuple):
    name: str
    content: bytes
    serial: str
    columns: Mapping[str, list[str]] | None = None
    unranked_last: bool = False


def own_upload() -> Upload | None:
    return st.session_state.get("upload")


def identity(name: str) -> Hashable:
    """Changes whenever the data does."""
    upload = own_upload() if name == OWN else None
    return (upload.serial, repr(upload.columns), upload.unranked_last) if upload else name


def credit(name: str) -> str:
    if entry := CATALOGUE.get(name):
        return f"{entry.description} Credit: {entry.credit}. Licence: {entry.licence}."
    return SAMPLES[name].description if name in SAMPLES else ""


def load_expression(name: str) -> str:
    """Python for this data, to put in a script."""
    if name in SAMPLES:
        return f"SAMPLES[{name!r}].make()"
    if upload := own_upload() if name == OWN else None:
        options = f", columns={upload.columns!r}" * bool(upload.columns) + ', unranked="last"' * upload.unranked_last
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


def data(name: str) -> rc.Comparisons:
    upload = own_upload() if name == OWN else None
    if name in CATALOGUE:
        fetch(name)  # outside the memory, so that a failed download is tried again
    if upload is None:
        return remember("data", name, lambda: rc.load(_source(name)))
    return remember(
        "data",
        identity(name),
        lambda: rc.load(_source(name), columns=upload.columns, unranked="last" if upload.unranked_last else "skip"),
    )


def as_truth(name: str) -> rc.Ranking:
    """As in the paper's section 4.2, ASR's weights count as the true ones."""
    loaded = data(name)
    return remember("truth", identity(name), lambda: rc.rank(loaded, "asr"))


def ask_for_upload() -> None:
    def keep(name: str, content: bytes) -> None:
        st.session_state.upload = Upload(name, content, uuid.uuid4().hex)

    def forget() -> None:
        for key in "upload", "memory":
            st.session_state.pop(key, None)
        forget_job()

    def take(*, pasted_first: bool) -> None:
        """What was just given or, if that was cleared, whatever the other box holds."""
        file, text = st.session_state.uploader, st.session_state.pasted.strip("\n")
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
    """A question about columns, less the advice for programs. Quoted text is the user's own."""
    sentence = re.sub(r"(?<= hold)\. Choose columns for .*", "", question.args[0])
    codes = "|".join(role for role in ROLES if "_" in role)
    pattern = rf"""('.*?'|".*?")|\b({codes})\b"""
    return re.sub(pattern, lambda found: found[1] or f"“{ROLES[found[2]]}”", sentence) + ". Use the pickers below."


def ask_for_columns(upload: Upload, *, needed: bool) -> None:
    with st.expander("Choose how to read it", expanded=needed):
        try:
            head = remember("preview", upload.serial, lambda: preview(_source(OWN)))
        except rc.InputError:
            return
        columns = None
        if not head.empty:
            st.dataframe(head, hide_index=True)
            shape = SHAPES[st.selectbox("Each row holds", list(SHAPES), format_func=lambda name: SHAPES[name].label)]
            roles, places = (*shape.roles, *shape.optional), st.columns(4)
            columns = {
                role: places[index % 4].multiselect(
                    ROLES[role] + " (optional)" * (role in shape.optional),
                    [*map(str, head)],
                    key=f"{upload.serial}_{role}",
                )
                for index, role in enumerate(roles)
            }
        last = st.checkbox("In rankings, the items that a ballot omits come last", upload.unranked_last)
        if st.button("Read it this way", type="primary"):
            chosen = {role: names for role, names in (columns or {}).items() if names}
            st.session_state.upload = upload._replace(columns=chosen or None, unranked_last=last)
            st.rerun()
