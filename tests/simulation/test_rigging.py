import math

import numpy as np
import pytest

import robust_core as rc
from robust_core.simulation import ATTACKS
from robust_core.simulation.samples import tasting

ON_VOTES = [name for name, attack in ATTACKS.items() if attack.on_votes]


def votes(scenario, which):
    rows = scenario.data.rows.take(which)
    return list(zip(rows.pair, rows.wins_a, rows.voter, strict=True))


def shares_of_target(scenario):
    rows = scenario.data.rows.take(scenario.is_false)
    first, second = (end[rows.pair] == scenario.target for end in (scenario.data.a, scenario.data.b))
    assert (first | second).all()
    return np.where(first, rows.wins_a, rows.wins_b)


def test_an_honest_log_has_uneven_voters_and_the_true_gaps():
    scenario = rc.simulate(n=12, graph="complete", weights="lognormal", votes=200_000, gamma=0, attack="puppets")
    rows = scenario.data.rows
    busiest = np.sort(np.bincount(rows.voter))[::-1]
    assert len(rows) == 200_000 and len(busiest) == 8000 and busiest[-1] >= 1
    assert busiest[:800].sum() > len(rows) / 2
    assert 0.1 < rows.ties.mean() < 0.3
    assert 59 <= np.ptp(rows.time) / np.timedelta64(1, "D") <= 60
    assert scenario.error(rc.rank(scenario.data, "hmm").scores) < 0.05


def test_drift_changes_form_over_the_log():
    def change(drift):
        data = rc.simulate(n=8, graph="complete", votes=40_000, drift=drift, gamma=0, attack="puppets").data
        early, late = (rc.rank(data.select(since=m, until=m), "hmm").scores for m in ("2025-01", "2025-02"))
        return np.std(late - early)

    assert change(1) > 3 * change(0)


@pytest.mark.parametrize("attack", ON_VOTES)
@pytest.mark.parametrize("real", [False, True])
def test_an_attack_spends_its_budget_and_leaves_the_honest_votes(attack, real):
    truth = rc.rank(tasting(), "hmm") if real else None
    scenario = rc.simulate(attack=attack, false_votes=60, accounts=7, cover=2, truth=truth)
    data, theirs = scenario.data, scenario.data.rows.cast_by(scenario.false_accounts)
    assert scenario.is_false.sum() == 60 and theirs.sum() == 180 and theirs[scenario.is_false].all()
    assert len(set(data.rows.voter[theirs])) == len(scenario.false_accounts) == 7
    assert data.without_voters(scenario.false_accounts).to_frame().equals(scenario.honest.to_frame())
    assert data.weighted(np.ones(len(data.rows))).to_frame().equals(data.to_frame())


@pytest.mark.parametrize("attack", ON_VOTES)
def test_a_higher_gamma_only_adds_votes(attack):
    none, low, high = (rc.simulate(attack=attack, gamma=gamma, L=math.inf) for gamma in (0, 0.1, 0.2))
    few, many = votes(low, low.is_false), votes(high, high.is_false)
    assert not none.is_false.any() and len(many) == 2 * len(few) and many[: len(few)] == few


@pytest.mark.parametrize(
    ("attack", "share"),
    [("stuffer", 1), ("puppets", 1), ("burst", 1), ("detractors", 0), ("bait", 0), ("stuffed_ties", 0.5)],
)
def test_false_votes_give_the_target_what_the_attack_says(attack, share):
    scenario = rc.simulate(attack=attack, target=17)
    assert scenario.data.items[scenario.target] == "17" and set(shares_of_target(scenario)) == {share}


def test_a_burst_is_one_day_of_single_votes():
    scenario = rc.simulate(attack="burst")
    rows = scenario.data.rows.take(scenario.is_false)
    assert len(set(rows.voter)) == len(rows) and len(set(rows.time.astype("datetime64[D]"))) == 1


def test_omnipresent_rigging_mostly_avoids_the_target_and_still_lifts_it():
    scenario = rc.simulate(attack="omnipresent", graph="complete", gamma=0.2)
    data, target = scenario.data, scenario.target
    assert ((data.a == target) | (data.b == target))[data.rows.pair[scenario.is_false]].mean() < 0.1
    before, after = (rc.rank(each, "hmm").scores for each in (scenario.honest, data))
    assert (after > after[target]).sum() < (before > before[target]).sum() - 5


def test_results_without_voters_are_dealt_to_some():
    truth = rc.rank(tasting().drop(columns="voter"), "hmm")
    scenario = rc.simulate(truth=truth, attack="puppets")
    assert scenario.honest.to_frame().equals(truth.data.to_frame()) and len(scenario.honest.rows.voters) == 240


@pytest.mark.parametrize(
    "setting",
    [
        {"attack": "cut", "accounts": 3},
        {"attack": "lazy", "target": 3},
        {"attack": "puppets", "accounts": 0},
        {"attack": "puppets", "false_votes": 1.5},
        {"attack": "puppets", "cover": -1},
        {"votes": 10},
        {"votes": 1000, "voters": 1001},
    ],
    ids=str,
)
def test_a_senseless_budget_is_refused(setting):
    with pytest.raises(rc.InputError):
        rc.simulate(**setting)


def test_exact_probabilities_have_no_votes_to_attack():
    with pytest.raises(rc.InputError, match="needs a log"):
        rc.simulate(truth=rc.rank(rc.simulate(L=math.inf).data, "hmm"), attack="puppets")
