from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import robust_core as rc
from tests.helpers import AWKWARD_NAMES, METHODS, awkward_votes, counts, votes

amounts = st.sampled_from([0, 0, 0.5, 1, 2, 7, 300, 1e6, 1e9])
rows = st.lists(st.tuples(st.integers(0, 7), st.integers(1, 7), amounts, amounts), min_size=1, max_size=25)


@settings(max_examples=120)
@given(rows, st.booleans())
@pytest.mark.parametrize("method", METHODS)
def test_any_data_gets_a_finite_coherent_table(method, rows, exact):
    a, step, wins, losses = np.array(rows).T
    result = rc.rank(counts(8, a, (a + step) % 8, wins + (wins + losses == 0), losses, exact), method)
    table = result.table
    assert np.isfinite(table[["weight", "score", "low", "high"]]).all(axis=None)
    assert (table.low <= table.score).all() and (table.score <= table.high).all()
    assert np.allclose(table.groupby("group").weight.sum(), 1)
    assert np.allclose(table.groupby("group").score.mean(), 0)
    assert (result.groups[result.data.a] == result.groups[result.data.b]).all()


def test_the_tables_have_the_documented_columns():
    result = rc.rank(rc.simulate().data, "lp")
    assert list(result.table) == ["rank", "weight", "score", "low", "high", "group", "status", "rank_low", "rank_high"]
    assert list(result.pairs) == ["item_a", "item_b", "count", "observed", "expected", "pruned", "x"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "best"}, "Choose from: asr, hmm, lp"),
        ({"method": "hmm", "budget": 1}, "no option 'budget'"),
        ({"method": "lp", "buget": 1}, "no option 'buget'.*budget"),
        ({"method": "lp", "budget": "all"}, "budget must be a number"),
        ({"method": "lp", "max_cycle_length": 2}, "max_cycle_length"),
        ({"keep": [("A", "Z")]}, "never compared"),
        ({"keep": ("A", "B")}, "list of two names"),
        ({"drop": [("A", "B")]}, "nothing left"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(rc.InputError, match=message):
        rc.rank(votes("A>B x2, B>A"), **arguments)


def test_dropping_a_pair_ranks_as_if_it_were_never_compared():
    dropped = rc.rank(votes("A>B x2, B>A, B>C x2, C>B, C>A x9, A>C"), "hmm", drop=[("C", "A")])
    pd.testing.assert_frame_equal(dropped.table, rc.rank(votes("A>B x2, B>A, B>C x2, C>B"), "hmm").table)
    assert dropped.refit(dropped.data).pruned.sum() == 1


def test_dropping_a_bridge_splits_the_groups():
    result = rc.rank(votes("A>B x2, B>A, B>C, C>B, C>D x2, D>C"), drop=[("B", "C")])
    assert result.table.group.nunique() == 2
    assert result.pairs.expected.isna().sum() == 1


def test_a_pruned_pair_can_be_kept():
    pruned = rc.rank(awkward_votes().drop(columns="voter"))
    kept = pruned.overrule(keep=[AWKWARD_NAMES[:2]])
    assert (pruned.pruned.sum(), kept.pruned.sum()) == (1, 0)
    assert (pruned.table.index[0], kept.table.index[0]) == tuple(AWKWARD_NAMES[:2])


def test_a_notebook_shows_names_as_text():
    html = rc.rank(awkward_votes())._repr_html_()
    assert "<img" not in html and "&lt;img" in html


def test_the_listed_cycles_do_not_depend_on_earlier_calls():
    result = rc.rank(rc.simulate().data, "lp")
    first = result.cycles()
    result.cycles(first[0].items[:2])
    assert result.cycles() == first


def test_ranking_leaves_the_callers_thread_limits_alone():
    data = rc.simulate(n=100).data
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        list(pool.map(lambda method: rc.rank(data, method).table, ["asr", "hmm"] * 4))
        assert threadpool_info() == before
