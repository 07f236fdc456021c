import json
import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import robust_core as rc
from robust_core.diagnostics import audit
from robust_core.estimators import METHODS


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
    found = strict_json(audit(pd.DataFrame([(*pair, *rest) for pair, *rest in rows], columns=columns), method))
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
