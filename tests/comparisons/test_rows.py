import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import robust_core as rc
from robust_core.simulation.samples import tasting

GAMES = """date,home_team,away_team,home_score,away_score,tournament,neutral
2017-12-31,Elm,Ash,1,0,Cup,FALSE
2018-01-01,Ash,Elm,2,0,League,FALSE
2020-06-15,Oak,Ash,1,1,Cup,TRUE
2022-12-31,Elm,Oak,0,3,League,FALSE
2023-01-01,Yew,Ash,1,0,League,FALSE
"""


@pytest.fixture
def games():
    return rc.load(io.StringIO(GAMES))


def test_rows_keep_their_side_time_and_category(games):
    rows = games.rows
    assert rows.side.tolist() == [-1, 1, 0, 1, -1] and rows.ties.tolist() == [0, 0, 1, 0, 0]
    assert rows.time[2] == np.datetime64("2020-06-15") and rows.categories[rows.category[2]] == "Cup"


def test_rows_that_carry_only_a_side_are_counted_together():
    data = rc.load(tasting().drop(columns="voter"))
    assert len(data.rows) == 2 * data.n_pairs and data.rows.count.sum() == 6000


@pytest.mark.parametrize(
    ("choice", "count", "items"),
    [
        ({"since": 2018, "until": "2022"}, 3, ("Ash", "Elm", "Oak")),
        ({"until": "2018-01"}, 2, ("Ash", "Elm")),
        ({"since": pd.Timestamp("2022-12-31")}, 2, ("Ash", "Elm", "Oak", "Yew")),
        ({"category": "Cup", "since": "2018"}, 1, ("Ash", "Oak")),
        ({"category": ["Cup", "League"]}, 5, ("Ash", "Elm", "Oak", "Yew")),
    ],
)
def test_a_period_includes_both_ends_and_only_its_own_items(games, choice, count, items):
    chosen = games.select(**choice)
    assert (chosen.count.sum(), chosen.items) == (count, items)


@pytest.mark.parametrize(
    ("choice", "kind"),
    [
        ({"since": "01/02/2020"}, "time"),
        ({"until": ""}, "time"),
        ({"since": 2030}, "empty"),
        ({"category": "cup"}, "category"),
    ],
)
def test_a_bad_selection_is_refused(games, choice, kind):
    with pytest.raises(rc.InputError) as refusal:
        games.select(**choice)
    assert refusal.value.kind == kind


def test_selecting_needs_the_column():
    with pytest.raises(rc.InputError, match="no time column"):
        rc.load(tasting(50)).select(since=2020)


@given(st.lists(st.integers(0, 3), min_size=40, max_size=40).filter(any))
def test_whole_weights_are_repeated_rows(weights):
    frame = tasting(40)
    weighted = rc.load(frame).weighted(weights).without_unused_items()
    pd.testing.assert_frame_equal(weighted.to_frame(), rc.load(frame.loc[frame.index.repeat(weights)]).to_frame())


@pytest.mark.parametrize("weights", [[1, 1], [1, 1, 1, 1, -1], [1, 1, 1, 1, np.nan], list("abcde"), [0] * 5])
def test_bad_weights_are_refused(games, weights):
    with pytest.raises(rc.InputError):
        games.weighted(weights)


@pytest.mark.parametrize("attack", ["cut", "insertion", "rewire", "stuffing"])
def test_an_attack_on_real_votes_keeps_their_voters(attack):
    truth = rc.rank(tasting(), "asr")
    data = rc.simulate(truth=truth, p=0.7, gamma=0.3, attack=attack).data
    rows = data.rows
    assert set(np.array(rows.voters)[rows.voter]) >= set(truth.data.rows.voters)
    assert np.bincount(rows.pair, rows.wins_a) == pytest.approx(data.wins_a)
    assert np.bincount(rows.pair, rows.wins_b) == pytest.approx(data.wins_b)


def test_a_blank_voter_and_one_called_no_name_are_both_anonymous():
    votes = pd.DataFrame({"winner": [*"ABAB"], "loser": [*"BABA"], "voter": ["", "(no name)", "Cy", "7"]})
    audit = rc.audit(votes)
    assert audit.data.rows.anonymous.tolist() == [True, True, False, False] and audit.findings
    assert rc.rank(audit.data.without_voters(7), trust="Cy").data.count.sum() == 3
