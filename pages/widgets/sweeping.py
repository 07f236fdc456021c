"""A visitor's sweeps, running in the background on the server's shared, low-priority workers."""

import threading
from collections.abc import Hashable
from contextlib import suppress

import pandas as pd
import streamlit as st
from loky.process_executor import ShutdownExecutorError
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.charts import chart
from robust_core import InputError
from robust_core.experiments.pool import worker_pool
from robust_core.experiments.sweeps import Plan, Row, tidy
from robust_core.views.style import figure

MAX_DRAWS = 5000
KEPT_DRAWS = 2 * MAX_DRAWS  # of all of a visitor's sweeps
KEPT_JOBS = 20
IN_FLIGHT = 6  # few, so that visitors take turns and a stop is prompt


class Job:
    """The first `done` draws of a plan. It works toward `wanted` while its visitor has any page of the app open."""

    def __init__(self, plan: Plan) -> None:
        run = get_script_run_ctx()
        assert run
        self.plan, self.done, self.wanted = plan, 0, 0
        self._finished: dict[int, list[Row]] = {}
        self._visit, self._server, self._thread = run.session_id, runtime.get_instance(), threading.Thread()

    def go_on(self) -> bool:
        """Start work if any is left and none is under way. Is any left?"""
        if (left := self.done < self.wanted) and not self._thread.is_alive():
            self._thread = threading.Thread(target=self._work, daemon=True)
            self._thread.start()
        return left

    def _work(self) -> None:
        with suppress(ShutdownExecutorError):  # the server is stopping
            for number, rows in self.plan.run(worker_pool(polite=True), IN_FLIGHT, skip=self._finished):
                self._finished[number] = rows
                while self.done in self._finished:
                    self.done += 1
                if self.done >= self.wanted or not self._server.is_active_session(self._visit):
                    return

    def table(self, draws: int) -> pd.DataFrame:
        return tidy((number, self._finished[number]) for number in range(draws))


def warm_up() -> None:
    """Start the workers while the visitor is still choosing."""
    worker_pool(polite=True)


def blank_chart() -> None:
    """Lets the browser load Plotly before there is anything to draw."""
    chart(figure([], 400, xaxis={"visible": False}, yaxis={"visible": False}), "curves")


def job_for(key: Hashable, plan: Plan) -> Job:
    """The visitor's job for this plan. Their others pause, and the latest keep their draws."""
    if plan.draws > MAX_DRAWS:
        raise InputError(f"The app runs at most {MAX_DRAWS:,} draws, and this needs {plan.draws:,}. Use rc.sweep.")
    jobs: dict[Hashable, Job] = st.session_state.setdefault("jobs", {})
    for other in jobs.keys() - {key}:
        jobs[other].wanted = 0
    jobs[key] = jobs.pop(key) if key in jobs else Job(plan)  # the last is the latest
    while len(jobs) > KEPT_JOBS or sum(job.done for job in jobs.values()) > KEPT_DRAWS:
        del jobs[next(iter(jobs))]
    return jobs[key]


def forget_jobs() -> None:
    for job in st.session_state.pop("jobs", {}).values():
        job.wanted = 0
