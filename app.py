"""Navigation. Run with `streamlit run app.py` or `robust-rank app`."""

import streamlit as st

from pages.widgets.charts import library_route
from pages.widgets.frame import LESSONS, set_up
from robust_core._common import blas

blas.limit_process()


def main() -> None:
    set_up()
    tools = [
        st.Page("pages/playground.py", title="Playground", default=True),
        st.Page("pages/adversary.py", title="Be the adversary"),
        st.Page("pages/experiments.py", title="Experiments"),
        st.Page("pages/audit.py", title="Audit"),
    ]
    lessons = [st.Page(lesson.path, title=f"{place}. {lesson.title}") for place, lesson in enumerate(LESSONS, 1)]
    st.navigation({"": tools, "Lessons": lessons}, position="top").run()


# With st.App, a deep link on a fresh server goes through `main` and not straight to a script in pages/.
app = st.App(main, routes=[library_route()])
