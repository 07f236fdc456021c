"""Redo the paper's experiments in a click, or sweep any parameter."""

import zlib

import pandas as pd
import streamlit as st

import robust_core as rc
from pages.widgets import custom_sweep, setting, sources, sweeping
from pages.widgets.address import HOME, Address, free_text, one_of, open_page, ranged
from pages.widgets.charts import chart
from pages.widgets.frame import explain
from pages.widgets.tables import offer_csv
from pages.widgets.work import working
from robust_core import views
from robust_core.estimators import METHODS
from robust_core.experiments.evaluation import CONTENDERS, METRICS, label_of
from robust_core.experiments.plugins import PLUGGED_ATTACKS, PLUGGED_METHODS
from robust_core.experiments.studies import STUDIES, Study
from robust_core.experiments.sweeps import PARAMETERS
from robust_core.teaching.presets import SIMULATED

NONE, CUSTOM, USUAL = "none", "custom", "usual"
REFRESH_SECONDS = 0.5

address = Address(
    "experiments",
    {
        "study": one_of(NONE, [NONE, *STUDIES, CUSTOM]),
        "data": one_of("dublin_north", sources.TITLES),
        "metric": one_of(USUAL, [USUAL, *METRICS]),
        "average": one_of("mean", ["mean", "median"]),
    }
    | custom_sweep.FIELDS
    | {
        "method": one_of("lp", CONTENDERS),
        "kept": ranged(STUDIES["figure5"].arguments["p"], 0.05, 1),
        "own_attack": one_of("", ["", *PLUGGED_ATTACKS]),
        "stopped": free_text(),  # after how many draws, and of which sweep
    },
)


def ready_made(study: Study) -> Study:
    """With the server's plug-ins, and the visitor's choice of data."""
    study = study.with_arguments(methods=[*study.arguments["methods"], *PLUGGED_METHODS])
    with st.container(horizontal=True, gap="medium"):
        if study.needs_data:
            address.pick("data", "Honest data", sources.TITLES, width=360)
            study = study.with_arguments(p=address.slider("kept", "Share of pairs kept, p", 0.05, width=240))
        if PLUGGED_ATTACKS and "accounts" not in study.arguments:
            attacks = {"": "The experiment's own"} | {name: name for name in PLUGGED_ATTACKS}
            if attack := address.pick("own_attack", "Attack", attacks, width=280):
                study = study.with_arguments(attack=attack)._replace(reading=None)
    return study


def honest_data() -> rc.Ranking:
    if credit := sources.credit(address["data"]):
        st.text(credit)
    if address["data"] == sources.OWN:
        sources.ask_for_upload()
        if not (upload := sources.own_upload()):
            st.stop()
        try:
            with working():
                sources.data(sources.OWN)
        except rc.InputError as refusal:
            sources.explain_refusal(refusal, upload)
            st.stop()
        sources.ask_for_columns(upload, needed=False)
    with working():
        return sources.as_truth(address["data"])


st.title("Experiments", anchor=False)
cards = {name: (study.title, study.question) for name, study in STUDIES.items()}
cards[CUSTOM] = "Your own sweep", "Sweep any parameter, or two of them as a heat map."
columns = st.container(key="studies").columns(len(cards))
for column, (name, (title, question)) in zip(columns, cards.items(), strict=True):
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
    study = custom_sweep.ask_for_study(address) if address["study"] == CUSTOM else ready_made(STUDIES[address["study"]])
    plan = study.plan(honest_data() if study.needs_data else None)
    identity = repr((study.arguments, study.needs_data and sources.identity(address["data"])))
    job = sweeping.job_for(identity, plan)
except rc.InputError as refusal:
    explain(refusal, "This experiment cannot run")
    st.stop()

mark = f"of{zlib.crc32(identity.encode()):x}"
stopped = address["stopped"].removesuffix(mark)
job.wanted = min(int(stopped[:9]), plan.draws) if stopped.isdecimal() else plan.draws
was_running = job.go_on()

with st.container(horizontal=True, vertical_alignment="bottom"):
    address.pick("metric", "Measure", METRICS | {USUAL: f"Usual: {METRICS[study.metric]}"}, width=280)
    average = address.buttons("average", "Average", {"mean": "Mean", "median": "Median"})
    method = address.pick("method", "Method to look into", {m.name: label_of(m.name) for m in plan.methods}, width=180)
metric = study.metric if address["metric"] == USUAL else address["metric"]


def show_trials(table: pd.DataFrame) -> None:
    settings = [name for name in [*PARAMETERS, "seed"] if name in table]
    opens = setting.FIELDS.keys() >= set(settings)
    st.caption("Each trial of the method to look into." + " Click one to open that draw in the Playground." * opens)
    figure = views.trial_dots(table, study.x, metric, method=method)
    if (row := chart(figure, "trials", clickable=opens)) in table.index:
        trial = table.loc[row, settings].to_dict() | ({"shown": method} if method in METHODS else {})
        open_page(HOME, setting.playground_query(**trial, data=address["data"] if study.needs_data else SIMULATED))


@st.fragment(run_every=REFRESH_SECONDS if was_running else None)
def results() -> None:
    if was_running and not job.go_on():
        st.rerun()
    done = min(job.done, job.wanted)
    table = job.table(done)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        state = "Running" if was_running else "Finished" if done == plan.draws else "Stopped"
        st.progress(done / plan.draws, f"{state}: {done:,} of {plan.draws:,} draws")
        if was_running and st.button("Stop"):
            address.update(stopped=f"{done}{mark}")
            st.rerun()
        if state == "Stopped" and st.button("Go on"):
            address.update(stopped="")
            st.rerun()
    if table.empty:
        sweeping.blank_chart()
        return

    if study.heat and study.second:
        figure = views.phase_diagram(table, study.x, study.second, metric, method=method, average=average)
    else:
        figure = views.curves(table, study.x, metric, average=average, panel=study.second)
    chart(figure, "curves")
    if len(failed := table[table.failure != ""]):
        heading = f"{len(failed):,} of {len(table):,} runs failed. The table has them all."
        explain("\n".join(failed.groupby("method", sort=False).failure.first().unique()), heading)
    if was_running:
        return

    if study.reading and done == plan.draws and failed.method.isin(PLUGGED_METHODS).all():
        st.info(study.reading(table, average))
    show_trials(table)
    with st.container(horizontal=True):
        offer_csv(table, "sweep.csv", "Table (CSV)")
        st.download_button("Figure (HTML)", lambda: figure.to_html(), "sweep.html", "text/html", on_click="ignore")
    with st.expander("The Python that reproduces this"):
        load = sources.load_expression(address["data"]) if study.needs_data else ""
        st.code(study._replace(metric=metric).code(load, method, average, done))


results()
