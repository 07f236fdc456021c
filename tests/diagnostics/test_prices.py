import numpy as np
import pandas as pd
import pytest

import robust_core as rc
from benchmarks.suggestions import votes_to_settle
from robust_core.diagnostics import price, suggestions
from robust_core.simulation.samples import tasting


def with_wins(frame, item, wins):
    """So many more wins for the item, shared among its opponents as its comparisons are."""
    pairs = rc.load(frame).to_frame()
    count = (pairs.wins_a + pairs.wins_b) * ((pairs.item_a == item) | (pairs.item_b == item))
    for end in "ab":
        pairs[f"wins_{end}"] += wins * count / count.sum() * (pairs[f"item_{end}"] == item)
    return pairs


def test_two_items_are_priced_at_the_difference_in_wins(votes):
    assert price(rc.rank(votes("A>B x90, B>A x10"), "hmm"), "B").votes == pytest.approx(80, abs=1)


@pytest.mark.parametrize("method", ["hmm", "consensus"])
@pytest.mark.parametrize("item", ["Sencha", "Matcha", "Chamomile"])
def test_the_price_buys_the_place_and_much_less_does_not(method, item):
    frame = tasting().drop(columns="voter")
    found = price(rc.rank(frame, method), item)
    for place, cost in found.places.query("place < @found.place")[["place", "votes"]].to_numpy()[-3:]:
        more, fewer = (
            rc.rank(with_wins(frame, item, share * cost), method).table["rank"][item] for share in (1.2, 0.8)
        )
        assert more <= place < fewer


def test_the_leader_is_priced_at_what_its_nearest_rival_would_pay():
    result = rc.rank(tasting())
    assert price(result).votes == price(result, result.table.index[1]).votes


def test_what_is_called_unseen_is_about_where_the_audit_starts_to_see():
    frame = tasting().drop(columns="voter")
    found = rc.audit(frame).price("Matcha")
    assert not rc.audit(with_wins(frame, "Matcha", found.unseen / 3)).exposure
    assert rc.audit(with_wins(frame, "Matcha", 1.5 * found.unseen)).exposure
    without = rc.rank(with_wins(frame, "Matcha", -found.unseen)).table["rank"]["Matcha"]
    assert found.best < found.place < found.worst and abs(without - found.worst) <= 1


def test_nothing_found_comes_with_the_price():
    (clear,) = (finding for finding in rc.audit(tasting()).findings if "No sign of rigging" in finding)
    assert "false wins for Sencha" in clear and "pass unseen" in clear


def test_the_one_open_question_is_suggested_first():
    scores = pd.Series({"A": 2, "B": 1, "C": 0.99, "D": 0})
    pairs = [(a, b, 1 / (1 + np.exp(scores[b] - scores[a]))) for a in scores.index for b in scores.index if a < b]
    frame = pd.DataFrame([(a, b, 300 * p, 300 - 300 * p) for a, b, p in pairs])
    frame = frame.set_axis(["item_a", "item_b", "wins_a", "wins_b"], axis=1)
    first = suggestions(rc.rank(frame)).iloc[0]
    assert (first.item_a, first.item_b) == ("B", "C") and 0.4 < first.doubt < 0.5
    assert suggestions(rc.rank(frame[frame.ne("C").all(axis=1)])).empty


def test_suggestions_settle_the_top_sooner_than_chance():
    suggested, random = (sum(votes_to_settle(seed, 30, way) for seed in range(5)) for way in ("suggested", "random"))
    assert suggested < 0.7 * random


def test_an_item_that_has_left_the_log_is_not_suggested():
    frame = tasting().assign(date=pd.date_range("2001", periods=6000))
    frame = frame[(frame.index < 3000) | frame.ne("Oolong").all(axis=1)]
    dated, undated = (suggestions(rc.rank(each)).to_numpy() for each in (frame, frame.drop(columns="date")))
    assert "Oolong" in undated and "Oolong" not in dated
