"""Move the parameters, and watch the corrupted graph and each method's error."""

from functools import partial

import streamlit as st

from pages.widgets import setting, sources
from pages.widgets.address import Address
from pages.widgets.stage import show_stage
from robust_core.views.stage.playground import SOURCES, Playground, Source
from robust_core.views.stage.saving import save

AS_TRUE = "“True” is here a plain fit (ASR) of this data as it stands, with any rigging that it already holds."
address = Address("playground", setting.FIELDS)
if "playground_stage" not in st.session_state:
    real = {
        name: Source(title, f"{sources.credit(name)} {AS_TRUE}".strip(), partial(sources.as_truth, name))
        for name, title in sources.TITLES.items()
    }
    st.session_state.playground_stage = Playground(sources=SOURCES | real)
playground = st.session_state.playground_stage
show_stage(address, playground.frame, partial(save, playground))
