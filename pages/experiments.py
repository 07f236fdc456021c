"""Redo the paper's experiments in a click, or sweep any parameter."""

import pandas as pd
import streamlit as st

import robust_core as rc
from pages.widgets import custom_sweep, setting, sources, sweeping
from pages.widgets.address import HOME, Address, one_of, open_page
from pages.widgets.frame import chart, explain
from pages.widgets.work import working
from robust_core import views
from robust_core.estimators import METHODS
from robust_core.experiments.evaluation import METRICS, label_of
from robust_core.experiments.studies import STUDIES
from robust_core.experiments.sweeps import PARAMETERS, Plan, tidy
from robust_core.views import exports

NONE, CUSTOM, USUAL = "none", "custom", "usual"
LP_SECONDS = 10
REFRESH_SECONDS = 0.5

address = Address(
    "experiments",
    {
        "study": one_of(NONE, [NONE, *STUDIES, CUSTOM]),
        "data": one_of("dublin_north", sources.TITLES),
        "metric": one_of(USUAL, [USUAL, *METRICS]),
        "average": one_of("mean", ["mean", "median"]),
    }
    | custom_sweep.FIELDS,
)
st.title("Experiments", anchor=False)
cards = {name: (design.title, design.question) for name, design in STUDIES.items()}
cards[CUSTOM] = "Your own sweep", "Sweep any parameter, or two of them as a heat map."
for column, (name, (title, question)) in zip(st.columns(len(cards)), cards.items(), strict=True):
    column.button(
        title,
        type="primary" if name == address["study"] else "secondary",
        width="stretch",
        on_click=address.update,
        kwargs={"study": name, "metric": USUAL},
    )
    if address["study"] == NONE:
        column.caption(question)
sweeping.warm_up()
if address["study"] == NONE:
    st.info("Choose an experiment. Its curves fill in as the trials finish, and you can stop it at any time.")
    sweeping.blank_chart()
    st.stop()

st.text(cards[address["study"]][1])
try:
    design = STUDIES.get(address["study"]) or custom_sweep.ask_for_design(address)
    truth = None
    if design.needs_data:
        if address.pick("data", "Honest data", sources.TITLES, width=360) == sources.OWN:
            sources.ask_for_upload()
        if credit := sources.credit(address["data"]):
            st.text(credit)
        with working():
            truth = setting.truth(address)
    study = Plan.of(**design.arguments, truth=truth, options={"lp": {"seconds": LP_SECONDS}})
    names = [method.name for method in study.methods]
    job = sweeping.job_for((repr(design.arguments), truth and sources.identity(address["data"])), study)
except rc.InputError as refusal:
    explain(refusal, "This experiment cannot run")
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    address.pick("metric", "Measure", METRICS | {USUAL: f"Usual: {METRICS[design.metric]}"}, width=280)
    average = address.buttons("average", "Average", {"mean": "Mean", "median": "Median"})
    method = st.selectbox(
        "Method to look into",
        names,
        names.index("lp") if "lp" in names else 0,
        format_func=label_of,
        width=180,
    )
metric = design.metric if address["metric"] == USUAL else address["metric"]
was_running = job.running


def open_trial(row: pd.Series) -> None:
    settings = {name: row[name] for name in [*PARAMETERS, "seed"] if name in row}
    shown = {"shown": method} if method in METHODS else {}
    data = address["data"] if design.needs_data else setting.SIMULATED
    open_page(HOME, setting.playground_query(**settings, **shown, data=data))


@st.fragment(run_every=REFRESH_SECONDS if was_running else None)
def results() -> None:
    if was_running and not job.running:
        st.rerun()
    table, done = tidy(job.finished[:]), len(job.finished)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        state = "Running" if was_running else "Finished" if done == study.draws else "Stopped"
        st.progress(done / study.draws, f"{state}: {done:,} of {study.draws:,} draws")
        if was_running:
            st.button("Stop", on_click=job.stop)
        elif done < study.draws and st.button("Run again"):
            sweeping.forget_job()
            st.rerun()
    if table.empty:
        sweeping.blank_chart()
        return

    if design.heat and design.second:
        figure = views.phase_diagram(table, design.x, design.second, metric, method=method, average=average)
    else:
        figure = views.curves(table, design.x, metric, average=average, panel=design.second)
    chart(figure, "curves")
    if len(failures := table.failure[table.failure != ""]):
        explain(
            failures.iloc[0],
            f"{len(failures):,} of {len(table):,} runs failed. They are in the table; the first:",
        )
    if was_running:
        return

    if design.reading and done == study.draws and failures.empty:
        st.info(design.reading(table))
    st.caption(
        "Shaded bands hold the middle half of the trials. " * (not design.heat)
        + f"Below is each trial of {label_of(method)}: click one to open that very draw in the Playground."
    )
    dots = chart(
        views.trial_dots(table, design.x, metric, method=method),
        "trials",
        on_select="rerun",
        selection_mode="points",
    )
    if dots.selection.points:
        open_trial(table.loc[dots.selection.points[0]["customdata"]])
    with st.container(horizontal=True):
        st.download_button("Table (CSV)", lambda: exports.to_csv(table), "sweep.csv", "text/csv", on_click="ignore")
        st.download_button("Figure (HTML)", lambda: figure.to_html(), "sweep.html", "text/html", on_click="ignore")
    with st.expander("The Python that reproduces this"):
        load = sources.load_expression(address["data"]) if design.needs_data else ""
        st.code(design._replace(metric=metric).code(load, method, average))


results()
