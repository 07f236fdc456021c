import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit

import robust_core as rc
from tests.helpers import votes

BOTH = pytest.mark.parametrize("method", ["hmm", "consensus"])


def battles(size, seed=0):
    """Weak models write long answers, and the judge likes those and the left one."""
    rng = np.random.default_rng(seed)
    scores, a = np.linspace(0.6, -0.6, 5), rng.integers(5, size=size)
    b = (a + rng.integers(1, 5, size)) % 5
    length_a, length_b = (rng.normal(300 + 100 * model, 150) for model in (a, b))
    won = rng.random(size) < expit(scores[a] - scores[b] + 0.4 + 0.005 * (length_a - length_b))
    winner = np.where(won, "left", "right")
    return pd.DataFrame({"left": a, "right": b, "winner": winner, "length_a": length_a, "length_b": length_b})


@BOTH
def test_planted_biases_and_the_true_order_are_recovered(method):
    frame = battles(8000)
    assert list(rc.rank(frame, method).table.index) == list("43210")
    result = rc.rank(frame, method, adjust=["side", ("length_a", "length_b")])
    assert list(result.table.index) == list("01234")
    assert ((result.effects.low < [0.4, 0.005]) & (result.effects.high > [0.4, 0.005])).all()
    assert result.pairs.expected.to_numpy() == pytest.approx(result.pairs.observed, abs=0.06)


def test_it_is_plain_logistic_regression():
    frame = battles(600)
    design = np.column_stack(
        [(np.eye(5)[frame.left] - np.eye(5)[frame.right])[:, 1:], np.ones(600), frame.length_a / 100]
    )
    sign = np.where(frame.winner == "left", 1, -1)
    best = minimize(lambda x: np.logaddexp(0, -sign * (design @ x)).sum(), np.zeros(6), tol=1e-9).x
    p = expit(design @ best)
    errors = np.sqrt(np.diag(np.linalg.inv(design.T * p * (1 - p) @ design)))
    result = rc.rank(frame, "hmm", adjust=["side", "length_a"])
    assert result.scores[1:] - result.scores[0] == pytest.approx(best[:4], abs=2e-3)
    assert result.effects.estimate.to_numpy() * [1, 100] == pytest.approx(best[4:], abs=2e-3)
    assert (result.effects.high - result.effects.estimate).to_numpy() * [1, 100] == pytest.approx(
        1.96 * errors[4:], rel=0.01
    )
    duel = result.compare("4", "0")
    assert duel.high - duel.gap == pytest.approx(1.96 * errors[3], rel=0.05)


def test_the_baseballs_home_effect_is_bradleyterry2s(public_data):
    result = rc.rank(public_data / "baseball_1987.csv", "hmm", adjust="side")
    estimate, _, high = result.effects.loc["side"]
    assert (estimate, (high - estimate) / 1.959964) == pytest.approx((0.3023, 0.1309), abs=1e-4)
    published = {"Boston": 1.1438, "Cleveland": 0.7047, "Detroit": 1.4754, "Milwaukee": 1.6196, "Toronto": 1.3271}
    assert {team: result.compare(team, "Baltimore").gap for team in published} == pytest.approx(published, abs=2e-4)


def test_neutral_grounds_give_no_advantage(public_data):
    effects = rc.rank(public_data / "international_football.csv.gz", "hmm", adjust=["side"]).effects
    assert effects.estimate["side"] == pytest.approx(0.572, abs=0.002)


def test_a_stuffed_pair_does_not_pass_for_an_effect():
    honest = battles(8000)
    stuffed = pd.concat(
        [honest, honest.iloc[[0] * 4000].assign(left=4, right=0, winner="left", length_a=0, length_b=0)]
    )
    adjust = ["side", ("length_a", "length_b")]
    result = rc.rank(stuffed, adjust=adjust)
    assert result.effects.estimate["side"] == pytest.approx(0.4, abs=0.06)
    assert result.overrule(keep=[("4", "0")]).effects.estimate["side"] > 0.5


@BOTH
def test_a_side_that_always_wins_has_a_finite_effect(method):
    assert 2 < rc.rank(votes("A>B x5, B>A x5, B>C x5, C>B x5"), method, adjust="side").effects.estimate["side"] < 20


@pytest.mark.parametrize(
    ("change", "adjust", "message"),
    [
        ({}, "size", "size"),
        ({"length_a": 0}, "length_a", "is 0 on every row"),
        ({"length_a": 1}, ["side", "length_a"], "cannot be told"),
        ({"length_a": lambda f: f.left, "length_b": lambda f: f.right}, [("length_a", "length_b")], "cannot be told"),
        ({}, [3], "adjust takes"),
    ],
)
def test_an_effect_that_cannot_be_fitted_is_refused(change, adjust, message):
    with pytest.raises(rc.InputError, match=message):
        rc.rank(battles(300).assign(**change), "hmm", adjust=adjust)


def test_winners_and_losers_have_no_side():
    with pytest.raises(rc.InputError, match="no first or home side"):
        rc.rank(pd.DataFrame({"winner": ["A", "B"], "loser": ["B", "A"]}), adjust="side")
