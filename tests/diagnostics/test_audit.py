import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import robust_core as rc
from robust_core import views
from robust_core.diagnostics import audit
from robust_core.estimators import METHODS
from robust_core.simulation.samples import SAMPLES
from robust_core.views.cards import card


def strict_json(report):
    return json.loads(json.dumps(report.to_dict(), allow_nan=False))


def test_a_stuffed_item_is_explained():
    frame = rc.simulate(n=20, p=0.8, L=200, gamma=0).data.to_frame()
    target = rc.rank(frame).table.index[8]
    rows = frame.index[(frame.item_a == target) | (frame.item_b == target)][:3]
    for row in rows:
        frame.loc[row, "wins_a" if frame.item_a[row] == target else "wins_b"] += 20_000
    report = audit(frame)
    row = report.leaderboard.loc[target]
    assert row["plain_rank"] == 1
    assert row["moved"] == 1 - row["rank"] < -5
    assert "better than its other results predict" in row["why"]
    assert sorted(report.suspect_pairs["count"]) == [20_200] * 3
    assert report.findings[0].startswith(f"A plain fit puts {target} first")


@pytest.mark.parametrize("L", [3, 1565, math.inf])
def test_the_dictionary_is_strict_json(L):
    report = audit(rc.simulate(n=12, L=L).data)
    found = strict_json(report)
    assert found["version"] == 1
    assert [row["item"] for row in found["leaderboard"]] == list(report.robust.table.index)
    assert len(found["suspect_pairs"]) == report.robust.pruned.sum()
    assert found["voters"] is None


VOTE = st.tuples(
    st.permutations("ABCDE").map(lambda items: items[:2]),
    st.sampled_from(["left", "right", "tie"]),
    st.sampled_from(["ann", "bob", "cy"]),
    st.sampled_from([1, 1, 2, 40]),
)


@settings(max_examples=40)
@given(st.lists(VOTE, min_size=1, max_size=12), st.sampled_from(list(METHODS)))
def test_any_small_data_can_be_audited(rows, method):
    columns = ["left", "right", "winner", "voter", "count"]
    frame = pd.DataFrame([(*pair, *rest) for pair, *rest in rows], columns=columns)
    report = audit(frame.assign(date=pd.date_range("2025", periods=len(frame)), category=frame.voter), method)
    found = strict_json(report)
    assert all(card(report, finding).figures for finding in report.findings)
    assert sum(voter["share"] for voter in found["voters"]["table"]) == pytest.approx(1)
    assert not any("nan" in sentence for sentence in found["findings"])


def test_voters_can_be_left_out_and_options_passed_on(votes):
    data = votes("ann: B>A x2, bob: B>A, bob: A>B, big: A>B x50")
    assert audit(data).leaderboard.index[0] == "A"
    report = audit(data, "lp", without_voters=["big"], max_cycle_length=3)
    assert report.leaderboard.index[0] == report.plain.table.index[0] == "B"
    assert report.robust.options == {"max_cycle_length": 3}
    with pytest.raises(rc.InputError, match="no voter named 'eve'"):
        audit(data, without_voters="eve")


def test_football_is_too_thin_to_call_clean(public_data):
    found = strict_json(audit(public_data / "international_football.csv.gz"))
    assert len(found["leaderboard"]) == 337
    assert all(row["score"] is not None for row in found["leaderboard"])
    assert found["detectability"]["thin"]
    assert found["weakest_cut"]["pairs_needed"] == 1
    assert found["fragility"]["new_leaders"] not in ([], found["fragility"]["leaders"])


def test_an_overruled_pair_does_not_pass_for_fragility(votes):
    data = votes("A>B x40, B>A x10, B>C x30, C>B x20, A>C x27, C>A x23")
    report = audit(data, "hmm", drop=[("A", "B")])
    assert (report.leaderboard.index[0], report.plain.table.index[0]) == ("B", "A")
    assert report.fragility.size > 1 and report.fragility.refit.pruned.sum() == 1


def test_overrules_are_named_apart_from_the_methods_findings():
    frame = rc.simulate(n=10, p=1, L=122, gamma=0).data.to_frame()
    frame.loc[0, ["wins_a", "wins_b"]] = 0, 122
    lie, honest = (tuple(frame.loc[row, ["item_a", "item_b"]]) for row in (0, 20))
    report = audit(frame, keep=[lie], drop=[honest])
    said = {finding.kind: finding for finding in report.findings}
    assert "1 pair of 45 stood out" in said["pruned"] and report.detectability.verdict == "suspect"
    assert "kept {} against {}".format(*lie) in said["overruled"]
    assert "pruned {} against {}".format(*honest) in said["overruled"]
    found = strict_json(report)
    assert found["overruled"] == {"kept": [list(lie)], "pruned": [list(honest)]}
    assert [(row["item_a"], row["item_b"], row["kept"]) for row in found["suspect_pairs"]] == [(*lie, True)]
    assert "pruned" not in [finding.kind for finding in audit(frame.drop(0), drop=[honest]).findings]


def test_files_hold_the_scale_that_was_asked_for(votes):
    report = audit(votes("A>B x10, B>A"), "hmm")
    board, found = report.leaderboard_on("elo"), report.to_dict("elo")
    assert list(board.elo) == list(board.plain_elo) == pytest.approx([1200, 800]) and "score" not in board
    assert (board.low < board.elo).all() and (board.elo < board.high).all()
    assert found["scale"]["name"] == "elo" and found["leaderboard"][0]["elo"] == pytest.approx(1200)
    assert found["prior"] == report.robust.prior


def test_findings_come_worst_first_and_each_has_a_picture():
    report = audit(SAMPLES["arena"].make())
    assert [finding.kind for finding in report.findings[:1]] == ["bloc"]
    assert {"burst", "categories", "price"} <= {finding.kind for finding in report.findings}
    levels = [["warning", "caution", "note"].index(finding.facts["level"]) for finding in report.findings]
    assert levels == sorted(levels)
    assert all(card(report, finding).figures for finding in report.findings)


def test_a_users_function_is_audited_and_reported():
    def win_rate(data):
        return np.bincount(data.a, data.observed, data.n_items) + np.bincount(data.b, 1 - data.observed, data.n_items)

    report = audit(SAMPLES["rigged"].make(), lambda data: win_rate(data) / 5)
    assert strict_json(report)["leaderboard"][0]["low"] is None
    assert report.findings[0].facts["voters"] == ("taster 41",) and report.findings[0].facts["item"] == "Rooibos"
    assert "Ranking audit of &lt;b&gt;.csv</h1>" in views.report(report, source="<b>.csv")


def test_a_contradiction_that_no_pair_is_blamed_for_comes_first(votes):
    findings = audit(votes("A>B x900, B>A x100, B>C x900, C>B x100, C>A x900, A>C x100")).findings
    assert findings[0].kind == "misfit" and not any("No sign of rigging" in finding for finding in findings)
