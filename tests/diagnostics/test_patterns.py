import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import robust_core as rc
from benchmarks.bursts import changing
from robust_core import views
from robust_core.simulation.samples import TEAS, tasting

ARENA = {"n": 20, "votes": 4000, "graph": "complete", "attack": "burst"}


def kinds(audit):
    return [finding.kind for finding in audit.findings]


def matches(seed, *, home=0.0, bonus=0.0, size=6000):
    """Eight teams; t7, the worst, gains `bonus` in the cup."""
    rng = np.random.default_rng(seed)
    first = rng.integers(8, size=size)
    second, cup = (first + rng.integers(1, 8, size)) % 8, rng.random(size) < 0.3
    gap = (second - first) / 4 + home + bonus * cup * ((first == 7) * 1 - (second == 7))
    return pd.DataFrame(
        {
            "left": [f"t{team}" for team in first],
            "right": [f"t{team}" for team in second],
            "winner": np.where(rng.random(size) < expit(gap), "left", "right"),
            "category": np.where(cup, "cup", rng.choice(["league", "friendly"], size)),
        }
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_burst_is_dated_and_can_be_left_out(seed):
    scenario = rc.simulate(**ARENA, false_votes=80, drift=0.5, seed=seed)
    data, audit = scenario.data, rc.audit(scenario.data)
    (burst,) = audit.bursts
    day = str(data.rows.time[scenario.is_false][0].astype("datetime64[D]"))
    assert burst.item == data.items[scenario.target] and burst.since <= day <= burst.until
    assert "burst" in kinds(audit)[:2] and audit.data.count.sum() == 4080

    rest = rc.audit(burst.left_out(data))
    assert rest.data.count.sum() == 4080 - burst.votes and burst.votes < 130
    assert not rest.bursts and "overruled" in kinds(rest)


def test_a_burst_is_found_in_a_log_of_one_day_with_undated_rows():
    frame = matches(0).assign(time=pd.date_range("2025-03-01", periods=6000, freq="14s").astype(str))
    frame.loc[::50, "time"] = ""
    false = frame[frame.left == "t6"].head(150).assign(winner="left", time="2025-03-01 14:30:00")
    (burst,) = rc.audit(pd.concat([frame, false])).bursts
    assert (burst.item, burst.since, burst.until) == ("t6", "2025-03-01 14:00", "2025-03-01 14:59")
    assert burst.left_out(rc.load(pd.concat([frame, false]))).count.sum() == 6150 - burst.votes


@pytest.mark.parametrize("change", ["wanders", "jumps", "launches"])
def test_honest_changes_of_form_are_seldom_bursts(change):
    assert np.mean([bool(rc.audit(changing(seed, 15, 8000, change), "hmm").bursts) for seed in range(40)]) <= 0.05


def test_single_votes_spread_over_time_show_in_how_often_the_item_is_met():
    scenario = rc.simulate(**ARENA | {"attack": "puppets"}, false_votes=200, accounts=200)
    audit = rc.audit(scenario.data)
    assert [each.item for each in audit.exposure] == [scenario.data.items[scenario.target]]
    assert "one_offs" in kinds(audit)


def test_popular_items_are_not_called_overexposed():
    popularity, alarms = 1 / np.arange(1, 41), []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        first, second = rng.choice(40, (2, 5000), p=popularity / popularity.sum())
        frame = pd.DataFrame({"winner": first, "loser": second})[first != second]
        alarms.append(bool(rc.audit(frame, "hmm").exposure))
    assert np.mean(alarms) <= 0.05


def test_a_team_that_shines_in_the_cup_is_named():
    audit = rc.audit(matches(0, bonus=1.5))
    worst = audit.categories.iloc[0]
    assert (worst["item"], worst.category) == ("t7", "cup")
    assert worst.score - worst.score_elsewhere == pytest.approx(1.5, abs=0.4)
    assert "categories" in kinds(audit)
    assert not any(rc.audit(matches(seed), "hmm").categories.differs.any() for seed in range(10))


@pytest.mark.parametrize("method", ["consensus", "asr"])
def test_a_home_advantage_is_reported_unasked(method):
    frame = matches(1, home=0.8)
    frame = frame[(frame.right != "t2") & (frame.left != "t1") | (frame.index % 10 == 0)]  # t2 is mostly at home
    side = rc.audit(frame, method).side_effect
    assert side.low < 0.8 < side.high
    assert list(side.adjusted.table.index[:3]) == ["t0", "t1", "t2"] != list(side.before.table.index[:3])
    assert rc.audit(frame, adjust=["side"]).side_effect is None
    assert rc.audit(matches(1)).side_effect is None


def test_honest_football_is_no_scandal(public_data):
    audit = rc.audit(public_data / "international_football.csv.gz")
    assert "warning" not in [finding.facts["level"] for finding in audit.findings]
    assert audit.side_effect.estimate == pytest.approx(0.57, abs=0.03)


@pytest.mark.parametrize("seed", range(4))
def test_accounts_of_one_vote_that_push_an_item_are_reported(seed):
    setting = ARENA | {"attack": "puppets", "voters": 1500, "seed": seed}
    scenario = rc.simulate(**setting, false_votes=200, accounts=200)
    audit = rc.audit(scenario.data)
    assert audit.one_offs.item == scenario.data.items[scenario.target]
    assert set(audit.one_offs.voters) >= set(scenario.false_accounts) and "one_offs" in kinds(audit)
    assert "Voters on one item alone" in views.report(audit)
    assert rc.audit(scenario.honest).one_offs is None


@pytest.mark.parametrize("voter", ["", "fan {}"])
def test_votes_with_no_name_or_by_half_hearted_devotees_are_reported(voter):
    rights, winners = np.resize(TEAS[:-1], 400), np.resize(["left", "left", "right"], 400)
    added = pd.DataFrame({"left": TEAS[-1], "right": rights, "winner": winners})
    found = rc.audit(pd.concat([tasting(), added.assign(voter=[voter.format(n % 100) for n in range(400)])])).one_offs
    assert (found.item, found.votes, found.wins) == (TEAS[-1], 400, 267)
    assert len(found.voters) == (100 if voter else 1)


@pytest.mark.parametrize("method", ["hmm", "consensus"])
def test_a_bloc_is_not_reported_again_as_devotees_of_its_opponent(method):
    puppets = {"left": TEAS[-1], "right": TEAS[0], "winner": "left", "voter": [f"p{n % 20}" for n in range(300)]}
    audit = rc.audit(pd.concat([tasting(), pd.DataFrame(puppets)]), method)
    assert len(audit.voters.blocs) == 1 and audit.one_offs is None
