"""The shape of a lesson: one idea, a stage with something to move, a prediction, and a way onward."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from pages.widgets.address import Address, Field, one_of
from pages.widgets.frame import LESSONS
from pages.widgets.setting import PLAYGROUND, playground_query
from pages.widgets.stage import show_stage
from robust_core.views.stage.parts import Frame, Part, Values, group
from robust_core.views.stage.playground import Playground
from robust_core.views.stage.scene import Scene


class LessonPage:
    def __init__(self, name: str, fields: Mapping[str, Field], idea: str) -> None:
        self.address = Address(name, {**fields, "guess": one_of(None, [None, 0, 1, 2])})
        self._name, self._place = name, [lesson.name for lesson in LESSONS].index(name)
        st.title(f"{self._place + 1}. {LESSONS[self._place].title}", anchor=False)
        left, self._picture = st.columns([1, 2], gap="large")
        self._text = left.container(key="lesson")
        self._text.markdown(idea)

    def predict(self, question: str, answers: Sequence[str], right: int, why: Callable[[], str]) -> None:
        """Ask first. The explanation appears only once the reader has committed to an answer."""
        guess, key = self.address["guess"], f"{self._name}_guess"
        st.session_state[key] = guess = guess if guess in range(len(answers)) else None
        with self._text.container(border=True):
            st.radio(
                f"**Predict.** {question}",
                range(len(answers)),
                format_func=answers.__getitem__,
                index=guess,
                key=key,
                on_change=lambda: self.address.update(guess=st.session_state[key]),
            )
            if guess == right:
                st.success(f"**Correct.** {why()}")
            elif guess is not None:
                st.warning(f"**Not quite.** {why()}")

    def stage(
        self,
        methods: Iterable[str],
        settings: Callable[[Values], Mapping[str, Any]],
        picture: Callable[[Scene, Values], Iterable[Part | None]],
    ) -> None:
        """`settings` turns the lesson's values into the Playground's, for this stage and for the link alike."""
        if st.session_state.get("lesson_stage", ("",))[0] != self._name:
            st.session_state.lesson_stage = self._name, Playground(methods)
        playground: Playground = st.session_state.lesson_stage[1]

        def show(values: Values, patient: bool) -> Frame:
            scene = playground.scene(settings(values), patient)
            return Frame(group("lesson", *picture(scene, values)), scene.unfinished)

        with self._picture:
            show_stage(self.address, show)
        with st.container(horizontal=True, gap="medium"):
            link = playground_query(**settings(self.address.values))
            st.page_link(PLAYGROUND, label="Explore this in the Playground", query_params=link)
            if self._place + 1 < len(LESSONS):
                st.page_link(LESSONS[self._place + 1].path, label="**Next lesson →**")
            else:
                st.page_link("pages/adversary.py", label="**Now be the adversary →**")
