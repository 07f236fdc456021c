import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import robust_core as rc
from robust_core import cli
from robust_core.estimators import METHODS
from robust_core.experiments import sweeps
from robust_core.simulation import ATTACKS
from tests.helpers import AWKWARD_NAMES, awkward_votes


@pytest.fixture
def run(run_command, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "votes.csv").write_text("winner,loser\nA,B\nA,B\nA,B\nB,A\n")
    awkward_votes().to_csv("awkward.csv", index=False)
    return run_command


def frame(outcome):
    code, out, err = outcome
    assert code == 0, err
    return pd.read_csv(io.StringIO(out))


def test_results_go_to_standard_output_and_notes_to_standard_error(run):
    code, out, err = run("rank", "votes.csv", "--method", "hmm")
    assert code == 0
    assert out.splitlines()[1].split()[:4] == ["1", "A", "0.7500", "0.5493"]
    assert "4 votes on 2 items" in err


def test_json_is_the_whole_audit_with_exact_names(run):
    audit = json.loads(run("rank", "awkward.csv", "--format", "json")[1])
    assert {row["item"] for row in audit["leaderboard"]} == set(AWKWARD_NAMES)
    assert audit["voters"]["table"][0]["voter"] == AWKWARD_NAMES[0]


def test_csv_holds_no_formula(run):
    rows = list(csv.DictReader(io.StringIO(run("rank", "awkward.csv", "--format", "csv")[1])))
    assert {row["item"] for row in rows} == {*AWKWARD_NAMES, "'=1+1"} - {"=1+1"}
    assert float(rows[-1]["score"]) < 0


def test_voters_and_pairs_can_be_overruled(run):
    def notes(*flags):
        return run("rank", "awkward.csv", "--method", "majority", *flags)[2]

    assert "Pruned 1 of" in notes() and "Pruned: " in notes()
    assert "Pruned 0 of" in notes("--without-voter", AWKWARD_NAMES[0])
    kept = notes("--keep", *AWKWARD_NAMES[:2])
    assert "1 kept" in kept and "Pruned: " not in kept


def test_columns_can_be_named(run):
    out = run("rank", "votes.csv", "--column", "winner=loser", "--column", "loser=winner", "--format", "csv")[1]
    assert list(pd.read_csv(io.StringIO(out))["item"]) == ["B", "A"]


@pytest.mark.parametrize("L", ["100", "inf"])
def test_simulated_data_reads_back(run, L):
    out = run("simulate", "--n", 12, "--L", L, "--seed", 2, "--truth", "truth.csv")[1]
    scenario = rc.simulate(n=12, L=float(L), seed=2)
    assert rc.rank(io.StringIO(out)).table.score.to_dict() == pytest.approx(
        rc.rank(scenario.data).table.score.to_dict()
    )
    assert list(pd.read_csv("truth.csv").weight) == pytest.approx(list(scenario.truth))


def test_a_sweep_prints_a_row_for_each_run(run):
    out = run("sweep", "--gamma", "0.1,0.2", "--L", "50,inf", "--trials", 2, "--methods", "asr,lp")[1]
    assert pd.read_csv(io.StringIO(out)).groupby(["gamma", "L", "method"]).error.count().tolist() == [2] * 8


@pytest.mark.parametrize(
    "arguments",
    [
        "rank missing.csv",
        "rank .",
        "rank votes.csv --method best",
        "rank votes.csv --format xml",
        "rank votes.csv --column winner",
        "rank votes.csv --option keep=1",
        "rank votes.csv --report votes.csv",
        "rank votes.csv --report no/such/folder.html",
        "simulate --n many",
        "sweep --gamma 2 --trials 1",
        "sweep --option budget=0.5",
        "sweep --methods hmm --option lp.budget=0.5",
        "sweep --option lp.nothing=1",
        "rank votes.csv --since 2020",
        "rank votes.csv --plugin votes.csv",
        pytest.param(f"rank {'x' * 300}", id="long input name"),
        pytest.param(f"rank votes.csv --report {'x' * 300}", id="long output name"),
        "shuffle",
    ],
)
def test_a_refusal_is_one_line_and_exit_2(run, arguments):
    code, out, err = run(*arguments.split())
    assert (code, out, len(err.splitlines())) == (2, "", 1)


def test_the_command_starts_without_the_heavy_libraries():
    check = "import sys, robust_core.cli; print({'numpy', 'pandas', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_the_irish_candidates_are_printed_by_name(run, public_data):
    code, out, _ = run("rank", public_data / "irish_dublin_north.soi", "--method", "lp")
    assert code == 0 and len(out.splitlines()) == 13 and "Trevor Sargent G.P." in out


def test_rows_can_be_selected_by_time_and_category(run):
    rows = ["A,B,2020-05-01,cup"] * 3 + ["B,A,2021-05-01,cup", "C,A,2021-06-01,league", "D,A,2022-01-01,cup"]
    Path("dated.csv").write_text("\n".join(["winner,loser,date,category", *rows]))

    def order(*flags):
        return "".join(frame(run("rank", "dated.csv", "--format", "csv", *flags))["item"])

    assert order("--until", "2020") == "AB"
    assert order("--since", "2021", "--until", "2021-05") == "BA"
    assert order("--category", "league") == "CA"


def test_the_order_of_day_and_month_can_be_given(run):
    Path("dated.csv").write_text("winner,loser,date\nA,B,01/02/2020\nB,A,02/01/2020\n")
    flags = "rank", "dated.csv", "--format=csv", "--since=2020-02"
    assert [frame(run(*flags, order))["item"][0] for order in ("--day-first", "--month-first")] == ["A", "B"]
    assert run(*flags)[0] == 2


def test_a_sheet_and_an_encoding_can_be_named(run):
    votes = pd.DataFrame({"winner": ["Łukasz"], "loser": ["B"]})
    votes.to_csv("polish.csv", index=False, encoding="cp1250")
    with pd.ExcelWriter("book.xlsx") as book:
        votes.assign(winner="C").to_excel(book, sheet_name="one", index=False)
        votes.to_excel(book, sheet_name="two", index=False)
    for flags in ("polish.csv", "--encoding=cp1250"), ("book.xlsx", "--sheet=two"):
        assert frame(run("rank", *flags, "--format=csv"))["item"][0] == "Łukasz"


@pytest.mark.parametrize(("scale", "of_the_best"), [("score", "0.5493"), ("weight", "0.7500"), ("elo", "1095.4")])
def test_a_table_names_its_scale(run, scale, of_the_best):
    _, out, err = run("rank", "votes.csv", "--method=hmm", "--scale", scale)
    header, best = (line.split() for line in out.splitlines()[:2])
    assert (header[header.index("low") - 1], best[header.index("low") - 1]) == (scale, of_the_best)
    assert err.startswith(f"The columns {scale}, low and high")


def test_json_and_the_report_are_on_the_chosen_scale(run):
    out = run("rank", "votes.csv", "--method=hmm", "--scale=elo", "--format=json", "--report=report.html")[1]
    assert json.loads(out)["leaderboard"][0]["elo"] == pytest.approx(1095.4, abs=0.1)
    report = Path("report.html").read_text(encoding="utf-8")
    assert "Elo points" in report and "votes.csv" in report


def test_effects_are_adjusted_for_and_printed(run):
    rng = np.random.default_rng(0)
    first, (a, b, rest) = rng.integers(4, size=40_000), rng.normal(size=(3, 40_000))
    won = rng.logistic(size=40_000) < 0.5 + (a - b) - rest
    sides = {"model_a": first, "model_b": (first + rng.integers(1, 4, 40_000)) % 4}
    log = pd.DataFrame(sides).assign(winner=np.where(won, "model_a", "model_b"), len_a=a, len_b=b, rest=rest)
    log.to_csv("log.csv", index=False)
    err = run("rank", "log.csv", "--adjust=side", "--adjust=len_a,len_b", "--adjust=rest")[2]
    effects = re.findall(r"Adjusted for .*: (\S+) in log-odds", err)
    assert [*map(float, effects)] == pytest.approx([0.5, 1, -1], abs=0.1)


def test_a_rigged_log_reads_back_whole_and_its_accounts_can_be_trusted(run):
    flags = "--n 12 --graph complete --attack stuffer --false-votes 150 --votes 3000 --voters 90"
    Path("log.csv").write_text(run("simulate", *flags.split())[1])
    scenario = rc.simulate(12, graph="complete", attack="stuffer", false_votes=150, votes=3000, voters=90)
    (stuffer,), target = scenario.false_accounts, scenario.data.items[scenario.target]
    assert pd.read_csv("log.csv").query("corrupted").voter.tolist() == [stuffer] * 150
    read, made = (rc.rank(data, adjust="side").table.score.to_dict() for data in ("log.csv", scenario.data))
    assert read == pytest.approx(made, abs=1e-4)

    doubted, trusted = (run("rank", "log.csv", "--format=csv", *more) for more in ((), ("--trust-voter", stuffer)))
    assert f"votes from {stuffer}" in doubted[2] and f"votes from {stuffer}" not in trusted[2]
    scores = [frame(outcome).set_index("item").score[int(target)] for outcome in (doubted, trusted)]
    assert scores[0] < scores[1]


def test_every_parameter_of_a_simulation_has_a_flag():
    assert set(cli.simulating.PARAMETERS) == set(sweeps.PARAMETERS)


def test_one_huge_name_does_not_pad_every_row(run):
    names = ["x" * 100_000, *map("item{}".format, range(199))]
    pd.DataFrame({"winner": names, "loser": names[1:] + names[:1]}).to_csv("huge.csv", index=False)
    code, out, err = run("rank", "huge.csv", "--audit")
    assert code == 0 and len(out) < 50_000 and len(err) < 20_000 and "xx…" in out and "item198" in out


PLUGIN = """
import numpy as np

def _net(data):
    lead = data.wins_a - data.wins_b
    return np.bincount(data.a, lead, data.n_items) - np.bincount(data.b, lead, data.n_items)

def backwards(data, strength=1):
    return -strength * np.sign(_net(data))

def mirror(honest, truth, gamma, rng, times=1):
    return honest.to_frame().assign(wins_a=times * honest.wins_b, wins_b=times * honest.wins_a)
"""


@pytest.fixture
def plugin(run):
    """The flags that load a plug-in. The registries forget it afterwards."""
    Path("mine.py").write_text(PLUGIN)
    with patch.dict(METHODS), patch.dict(ATTACKS):
        yield "--plugin", "mine.py"


def test_a_plugins_method_ranks(run, plugin):
    table = frame(run("rank", "votes.csv", "--method", "backwards", "--option", "strength=2", "--format=csv", *plugin))
    assert dict(zip(table["item"], table.score, strict=True)) == {"B": 2, "A": -2}


def test_a_plugins_attack_simulates(run, plugin):
    honest = frame(run("simulate", "--n", 8, "--gamma", 0))
    assert list(frame(run("simulate", "--n", 8, "--attack", "mirror", *plugin)).wins_a) == list(honest.wins_b)


def test_a_plugins_attack_takes_its_options(run, plugin):
    flags = "--n", 8, "--L", 10, "--attack", "mirror"
    assert {*frame(run("simulate", *flags, "--option", "times=3", *plugin)).eval("wins_a + wins_b")} == {30}
    table = frame(run("sweep", *flags, "--trials", 1, "--methods", "hmm", "--option", "mirror.times=2,3"))
    assert list(table.attack) == ["mirror(times=2)", "mirror(times=3)"]
    assert "has no options" in run("simulate", "--option", "times=3")[2]


def test_a_plugin_and_its_options_are_swept_in_the_workers(run, plugin):
    flags = "--n 10 --trials 3 --attack mirror --methods hmm,backwards --option backwards.strength=-1,1"
    agreement = frame(run("sweep", *flags.split(), *plugin)).groupby(["method", "strength"]).rank_agreement
    assert agreement.count().tolist() == [3] * 4
    assert np.sign(agreement.mean()).tolist() == [-1, 1, -1, -1]


@pytest.mark.parametrize("arguments", ["rank votes.csv --report mine.py", "simulate --truth ./mine.py"])
def test_a_plugin_is_an_input(run, plugin, arguments):
    assert run(*arguments.split(), *plugin)[0] == 2
    assert Path("mine.py").read_text() == PLUGIN
