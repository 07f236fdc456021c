import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import robust_core as rc
from robust_core.diagnostics import voters
from robust_core.simulation.samples import tasting
from robust_core.views.tables import voter_table


def crowd(seed, *, n_items=8, sizes=(60,) * 12, spread=1.0, tie_rate=0.0, lean=0.0, tamper=None):
    """Honest voters, each with their own readiness to tie. `tamper` rewrites the votes of voter 0."""
    rng = np.random.default_rng(seed)
    scores, voter = rng.normal(0, spread, n_items), np.repeat(np.arange(len(sizes)), sizes)
    first = rng.integers(n_items, size=len(voter))
    second = (first + rng.integers(1, n_items, len(voter))) % n_items
    won = (rng.random(len(voter)) < expit(scores[first] - scores[second] + lean)).astype(float)
    won[rng.random(len(voter)) < rng.uniform(0, 2 * tie_rate, len(sizes))[voter]] = 0.5
    if tamper:
        won = np.where(voter == 0, tamper(first, second, won), won)
    items, names = [f"i{i}" for i in range(n_items)], [f"v{i}" for i in range(len(sizes))]
    return rc.Comparisons.from_rows(items, first, second, won, 1 - won, voters=names, voter=voter, sided=True)


def varied_crowd(seed):
    rng = np.random.default_rng(seed)
    sizes = np.ceil(rng.lognormal(rng.uniform(0.5, 4), 1.3, rng.choice([2, 5, 20, 80]))).astype(int)
    n_items, tie_rate = rng.choice([2, 5, 15, 50]), rng.choice([0, 0.15, 0.4])
    return crowd(seed, n_items=n_items, sizes=sizes, spread=rng.uniform(0.3, 2), tie_rate=tie_rate)


def test_honest_crowds_are_rarely_flagged():
    flagged = [bool(voters(rc.rank(varied_crowd(seed), "hmm"), max_refits=0).flagged) for seed in range(100)]
    assert np.mean(flagged) <= 0.05


def test_a_lean_that_everyone_shares_singles_out_nobody():
    assert voters(rc.rank(crowd(0, sizes=(200,) * 10, lean=1.0))).flagged == ()


def test_one_voter_with_50_of_60_votes_decides(votes):
    view = voters(rc.rank(votes(", ".join([*(f"v{i}: B>A" for i in range(10)), "big: A>B x50"])), "hmm"))
    assert view.table.index[0] == "big"
    assert view.table.share["big"] == pytest.approx(50 / 60)
    assert view.table.decides_first.tolist() == [True] + [False] * 10
    assert "cast 50 of 60 votes on A and decides first place" in view.summary
    assert view.compare("big").loc["A", ["rank", "rank_without"]].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda first, second, won: 1.0, "shown first 100%"),
        (lambda first, second, won: 0.0, "shown first 0%"),
        (lambda first, second, won: np.where(first == 4, 1, np.where(second == 4, 0, won)), "voted for i4"),
        (lambda first, second, won: 1 - won, "sided with the others' ranking"),
    ],
    ids=["left", "right", "favourite", "contrary"],
)
def test_a_biased_voter_is_pointed_out(tamper, words):
    view = voters(rc.rank(crowd(0, sizes=(150,) + (60,) * 12, spread=1.5, tamper=tamper)))
    assert view.flagged == ("v0",)
    assert words in view.summary


def test_a_huge_voter_does_not_make_the_honest_look_guilty():
    data = crowd(0, sizes=(5000,) + (150,) * 8, spread=1.5, tamper=lambda first, second, won: 1 - won)
    assert voters(rc.rank(data)).flagged == ("v0",)


def test_estimates_are_close_to_real_refits():
    data = crowd(1, sizes=(40,) * 25)
    result = rc.rank(data, "hmm")
    table = voters(result, max_refits=0).table
    effects, agreements = [], []
    for name in table.index:
        scores = rc.rank(data.without_voters([name]), "hmm").scores
        effects.append(np.abs(scores - result.scores).max())
        own = data.rows.voter == data.rows.voters.index(name)
        favoured = (scores[data.a] > scores[data.b])[data.rows.pair[own]]
        agreements.append(np.mean(favoured == (data.rows.wins_a[own] == 1)))
    assert table.effect.to_numpy() == pytest.approx(effects, rel=0.3)
    assert np.abs(table.agreement - agreements).mean() < 0.01


@pytest.mark.parametrize("text", ["ann: A>B", "ann: A=B, bob: A=B", "ann: A>B x9, bob: C>D x9"])
def test_next_to_no_evidence_flags_nobody(votes, text):
    assert voters(rc.rank(votes(text))).flagged == ()


def test_unnamed_voters_have_no_view(votes):
    assert voters(rc.rank(votes("A>B x3, B>A"))) is None


def test_a_spread_out_attack_on_llmfao_heads_the_list(public_data):
    frame = pd.read_csv(public_data / "llmfao_crowd.csv", dtype=str)[["left", "right", "winner", "worker"]]
    before = rc.rank(frame, "hmm").table
    target = before.index[40]
    stuffed = pd.DataFrame({"left": target, "right": before.index.drop(target).repeat(5), "winner": "left"})
    result = rc.rank(pd.concat([frame, stuffed.assign(worker="added")], ignore_index=True), "hmm")
    assert result.table["rank"][target] <= 3

    view = voters(result)
    assert view.flagged[0] == "added"
    assert view.table["item"]["added"] == view.table.most_moved["added"] == target
    after = rc.rank(result.data.without_voters(["added"]), "hmm").table
    pd.testing.assert_series_equal(after["score"], before["score"])


def test_named_voters_who_rank_are_not_flagged_for_the_dependence_in_a_ballot():
    flagged = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        utility = rng.normal(0, 0.7, 25) + rng.gumbel(size=(20, 25))
        rows = [(v, f"v{v}", place, f"i{i}") for v in range(20) for place, i in enumerate(np.argsort(-utility[v]), 1)]
        frame = pd.DataFrame(rows, columns=["ballot", "voter", "position", "item"])
        flagged.append(bool(voters(rc.rank(frame, "hmm"), max_refits=0).flagged))
    assert np.mean(flagged) <= 0.05


def test_honest_uneven_voters_are_seldom_accused():
    logs = (rc.simulate(n=20, graph="complete", attack="puppets", gamma=0, seed=seed).data for seed in range(60))
    views = [rc.audit(log).voters for log in logs]
    assert np.mean([bool(view.flagged or view.deciders) for view in views]) <= 0.05


def added(item, outcome, accounts, each):
    opponents = np.resize(["Assam", "Chai", "Oolong", "Mint", "Ceylon", "Sencha", "Jasmine"], accounts * each)
    names = np.repeat([f"new {number}" for number in range(accounts)], each)
    return pd.concat([tasting(), pd.DataFrame({"voter": names, "left": item, "right": opponents, "winner": outcome})])


@pytest.mark.parametrize("method", ["hmm", "consensus"])
@pytest.mark.parametrize(("item", "outcome", "votes"), [("Darjeeling", "tie", 600), ("Novel", "left", 300)])
def test_whoever_would_decide_first_place_is_named(method, item, outcome, votes):
    audit = rc.audit(added(item, outcome, 1, votes), method)
    assert any("“new 0”" in finding for finding in audit.findings[:2])
    assert audit.voters.table.index[0] == "new 0"


@pytest.mark.parametrize("method", ["hmm", "majority", "consensus"])
@pytest.mark.parametrize(("accounts", "each"), [(6, 150), (5, 30)])
def test_a_bloc_is_flagged_together_and_nobody_else(method, accounts, each):
    audit = rc.audit(added("Rooibos", "left", accounts, each), method)
    assert set(audit.voters.flagged) == {f"new {number}" for number in range(accounts)}
    finding = audit.findings[0]
    assert (finding.kind, finding.facts["item"]) == ("bloc", "Rooibos")
    honest, rigged = (rc.rank(data, "hmm").table["rank"]["Rooibos"] for data in (tasting(), audit.data))
    assert f"from place {honest} to {rigged}" in finding


@pytest.mark.parametrize("method", ["majority", "consensus"])
def test_a_stuffer_whose_votes_were_set_aside_still_heads_the_list(method):
    stuffed = pd.DataFrame({"voter": ["new"] * 500, "left": "Mint", "right": "Sencha", "winner": "left"})
    table = rc.audit(pd.concat([tasting(), stuffed]), method).voters.table
    assert table.index[0] == table.effect.idxmax() == "new"


def test_the_table_says_whether_a_voter_is_for_an_item_or_against_it():
    table = voter_table(rc.audit(added("Matcha", "right", 1, 100)).voters.table)
    assert table["Most unlike the others"]["new 0"] == "against Matcha"


def test_trusting_a_bloc_does_not_hide_it():
    audit = rc.audit(added("Rooibos", "left", 1, 300), trust=["new 0"])
    assert audit.findings[0].facts["voters"] == ("new 0",) and "counts them" in audit.findings[0]
    assert audit.voters.table.say["new 0"] == 1
