"""The shape of a lesson: one idea, something to move, a prediction, and a way onward."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pages.widgets.address import Address, Field
from pages.widgets.frame import LESSONS
from pages.widgets.setting import PLAYGROUND, playground_query


class LessonPage:
    def __init__(self, name: str, fields: Mapping[str, Field], idea: str) -> None:
        self.address = Address(name, fields)
        self._name, self._place = name, [lesson.name for lesson in LESSONS].index(name)
        st.title(f"{self._place + 1}. {LESSONS[self._place].title}", anchor=False)
        left, self.picture = st.columns([2, 3], gap="large")
        self.text = left.container(key="lesson")
        self.text.markdown(idea)
        self.controls = self.text.container()

    def predict(self, question: str, answers: Sequence[str], right: int, why: str) -> None:
        """Ask first. The explanation appears only once the reader has committed to an answer."""
        with self.text.container(border=True):
            guess = st.radio(f"**Predict.** {question}", answers, index=None, key=f"{self._name}_guess")
            if guess == answers[right]:
                st.success(f"**Correct.** {why}")
            elif guess:
                st.warning(f"**Not quite.** {why}")

    def end(self, **settings: Any) -> None:
        with st.container(horizontal=True, gap="medium"):
            st.page_link(PLAYGROUND, label="Explore this in the Playground", query_params=playground_query(**settings))
            if self._place + 1 < len(LESSONS):
                st.page_link(LESSONS[self._place + 1].path, label="**Next lesson →**")
            else:
                st.page_link("pages/adversary.py", label="**Now be the adversary →**")
