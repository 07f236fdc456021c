"""A visitor's sweep, running in the background on the server's shared, low-priority workers."""

import threading
import time
from collections.abc import Hashable
from contextlib import suppress

import streamlit as st
from loky.process_executor import ShutdownExecutorError

from pages.widgets.frame import chart
from robust_core import InputError
from robust_core.experiments.pool import worker_pool
from robust_core.experiments.sweeps import Plan, Row
from robust_core.views.style import figure

MAX_DRAWS = 5000
IN_FLIGHT = 6  # few, so that visitors take turns and a stop is prompt
ABANDONED_SECONDS = 70  # browsers wake a hidden tab about once a minute


class Job:
    def __init__(self, key: Hashable, study: Plan) -> None:
        self.key, self.study = key, study
        self.finished: list[tuple[int, list[Row]]] = []
        self.stopped, self.last_seen = False, time.monotonic()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def _work(self) -> None:
        with suppress(ShutdownExecutorError):  # the server is stopping
            for draw in self.study.run(worker_pool(polite=True), IN_FLIGHT):
                if self.stopped or time.monotonic() > self.last_seen + ABANDONED_SECONDS:
                    return
                self.finished.append(draw)

    @property
    def running(self) -> bool:
        self.last_seen = time.monotonic()
        return self._thread.is_alive() and not self.stopped

    def stop(self) -> None:
        self.stopped = True


def warm_up() -> None:
    """Start the workers while the visitor is still choosing."""
    worker_pool(polite=True)


def blank_chart() -> None:
    """Lets the browser load Plotly before there is anything to draw."""
    chart(figure([], 400, xaxis={"visible": False}, yaxis={"visible": False}), "curves")


def job_for(key: Hashable, study: Plan) -> Job:
    """The visitor's one job, started afresh if it is for something else."""
    job = st.session_state.get("job")
    if job is None or job.key != key:
        forget_job()
        if study.draws > MAX_DRAWS:
            raise InputError(f"The app runs at most {MAX_DRAWS:,} draws, and this needs {study.draws:,}. Use rc.sweep.")
        job = st.session_state.job = Job(key, study)
    return job


def forget_job() -> None:
    if job := st.session_state.pop("job", None):
        job.stop()
