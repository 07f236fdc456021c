"""The default, on data that nobody attacked."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import robust_core as rc
from benchmarks import forecasts, honest, intervals
from robust_core.ranking import intervals as sandwich
from robust_core.simulation.samples import tasting
from tests.helpers import votes


@pytest.mark.parametrize("case", honest.CASES)
def test_it_does_not_lose_to_no_defence(case):
    errors = np.array([honest.errors(case, seed)[:2] for seed in range(15)])
    plain, robust = np.median(errors, axis=0)
    assert robust < (3 if "styles" in case else 1.3) * plain


def test_votes_at_random_are_not_taken_for_lies():
    results = [rc.rank(honest.random_tenth(np.random.default_rng(seed), 1000).data) for seed in range(10)]
    shares = [note.facts["share"] for result in results for note in result.notes if note.kind == "careless"]
    assert not any(result.pruned.any() for result in results)
    assert len(shares) >= 8 and shares == pytest.approx([0.1] * len(shares), abs=0.02)


def test_the_scores_are_the_most_probable_under_the_stated_prior():
    data = honest.chain(np.random.default_rng(1), games=5, step=0.5, reach=2).data
    result = rc.rank(data)
    prior = result.fit.prior

    def cost(scores):
        gap, r = scores[data.a] - scores[data.b], prior.likeness
        pull = (1 - r) * (1 - r**2) * np.sum((scores / np.where(scores < 0, prior.below, prior.above)) ** 2)
        return (
            data.wins_a @ np.logaddexp(0, -gap) + data.wins_b @ np.logaddexp(0, gap) + (pull + prior.ties @ gap**2) / 2
        )

    best = minimize(cost, np.zeros(data.n_items), tol=1e-9).x
    assert prior.likeness > 0.5 and result.scores == pytest.approx(best - best.mean(), abs=1e-3)


def test_the_priors_width_is_learned():
    scenario = rc.simulate(n=400, p=0.1, L=1, gamma=0, weights="lognormal")
    facts = rc.rank(scenario.data).prior.facts
    assert (facts["below"], facts["above"]) == pytest.approx((1, 1), abs=0.2)


def test_an_unbeaten_newcomer_is_marked_and_does_not_lead():
    newcomer = pd.DataFrame({"voter": "taster 1", "left": ["New"] * 2, "right": "Chai", "winner": "left"})
    table = rc.rank(pd.concat([tasting(), newcomer, newcomer.head(1).assign(left="Rare", winner="tie")])).table
    assert table["rank"]["New"] > 2
    assert table.status[table.status != "ok"].to_dict() == {"New": "unbounded", "Rare": "thin"}


def test_a_thin_season_is_forecast_better_than_by_a_coin():
    season = forecasts.league(np.random.default_rng(0))
    assert forecasts.log_loss(season, "consensus") < min(np.log(2), forecasts.log_loss(season, "hmm") - 0.03)


def test_a_follower_would_accept_the_footballs_top_five(public_data):
    recent = rc.load(public_data / "international_football.csv.gz").select(since=2018, until=2022)
    giants = {"Brazil", "France", "Argentina", "Belgium", "Spain", "Netherlands", "England", "Italy"}
    assert set(rc.rank(recent).table.index[:5]) <= giants


@pytest.mark.parametrize("case", ["Clean, L = 20", "Races: drivers in one", "Races: in all twenty"])
def test_intervals_and_rank_ranges_cover(case):
    scores, _, ranks = np.mean([intervals.covered(case, "consensus", seed) for seed in range(15)], axis=0)
    assert 0.9 < scores < 0.99 and ranks > 0.93


@pytest.mark.parametrize("method", ["hmm", "consensus"])
def test_a_barely_linked_item_does_not_widen_the_others(method):
    three = "A>B x500, B>A x400, B>C x500, C>B x400, A>C x550, C>A x350"
    before, after = (rc.rank(votes(text), method).table for text in (three, three + ", D>A, A>D"))
    assert (after.high - after.low)[before.index].to_numpy() == pytest.approx(before.high - before.low, rel=0.01)


def test_rank_ranges_count_the_intervals_that_lie_clear():
    table = rc.rank(votes("A>B x90, B>A x10, B>C x26, C>B x24, C>D x90, D>C x10, X>Y x3, Y>X"), "hmm").table
    ranges = table[["rank_low", "rank_high"]].T.to_dict("list")
    assert ranges == {"A": [1, 1], "B": [2, 3], "C": [2, 3], "D": [4, 4], "X": [1, 2], "Y": [1, 2]}


def test_row_order_does_not_change_estimated_intervals(monkeypatch):
    monkeypatch.setattr(sandwich, "EXACT_LIMIT", 0)
    first, second = (rc.rank(tasting(500).sample(frac=1, random_state=seed)).table for seed in (0, 1))
    pd.testing.assert_frame_equal(first, second, rtol=1e-6)


def test_compare_gives_the_gap_its_interval_and_the_chance():
    result = rc.rank(votes("A>B x30, B>A x10, X>Y"), "hmm")
    reach = 1.959964 * np.sqrt(1 / 30 + 1 / 10)
    assert result.compare("B", "A") == pytest.approx((-np.log(3), -np.log(3) - reach, -np.log(3) + reach, 0.25))
    assert result.table_on("elo").elo["A"] == pytest.approx(1000 + 200 * np.log10(3))
    for other in "X", "nobody":
        with pytest.raises(rc.InputError, match=other):
            result.compare("A", other)


def test_votes_with_no_voter_are_not_one_account():
    frame = tasting()
    frame.loc[frame.index >= 600, "voter"] = ""
    assert rc.rank(frame).row_weights[600:] == pytest.approx(1)


@pytest.mark.parametrize("method", ["hmm", "consensus"])
def test_weights_that_decay_to_nothing_leave_the_recent_votes_in_charge(method):
    rng = np.random.default_rng(0)
    age = rng.uniform(0, 3000, 4000)
    first = np.where(age < 20, rng.integers(5, size=4000), rng.integers(300, size=4000))
    second = np.where(age < 20, (first + rng.integers(1, 5, 4000)) % 5, (first + rng.integers(1, 300, 4000)) % 300)
    won, weight = np.where(age < 20, first < second, rng.random(4000) < 0.5), 0.5 ** (age / 5)
    result = rc.rank(
        rc.Comparisons.from_rows([*map(str, range(300))], first, second, won * weight, ~won * weight), method
    )
    assert result.fit.converged and np.abs(result.scores).max() < 50
    assert result.scores[0] > result.scores[4]
