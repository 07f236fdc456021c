import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import betaln, expit
from scipy.stats import betabinom

import robust_core as rc
from examples.own_methods import fans
from robust_core.estimators.voters import weigh_voters
from robust_core.estimators.voters.counts import Counts
from robust_core.estimators.voters.say import MOST_SAY
from robust_core.simulation.samples import TEAS, as_votes, rigged_arena, rigged_tasting, tasting

ARENA = {"n": 30, "graph": "complete", "votes": 6000}


def votes(voter, left, rights, winner, times):
    rights = np.resize(rights, times)
    return pd.DataFrame({"voter": voter, "left": left, "right": rights, "winner": winner})


def weigh(*frames, **options):
    return weigh_voters(rc.load(pd.concat(frames, ignore_index=True)), **options)


def shift_left(scenario):
    def shift(method):
        before, after = (rc.rank(data, method).scores[scenario.target] for data in (scenario.honest, scenario.data))
        return abs(after - before)

    return shift("consensus") / shift("hmm")


def crowd(seed, items=12, voters=60, size=4000, taste=0.5, experts=0.0, one_item_each=False):
    """Honest voters, drawn without the simulator."""
    rng = np.random.default_rng(seed)
    scores, activity = rng.normal(size=items), rng.lognormal(size=voters)
    voter = rng.choice(voters, size, p=activity / activity.sum())
    a = voter % items if one_item_each else rng.integers(items, size=size)
    b = (a + rng.integers(1, items, size=size)) % items
    seen = np.where(rng.random((voters, 1)) < experts, 100 * scores, scores + rng.normal(0, taste, (voters, items)))
    won = 1.0 * (rng.random(size) < expit(seen[voter, a] - seen[voter, b]))
    names = [*map(str, range(max(items, voters)))]
    return rc.Comparisons.from_rows(names[:items], a, b, won, 1 - won, voter=voter, voters=names)


def test_counts_are_beta_binomial_and_find_their_likeliest_shift():
    hits, size = np.array([0.0, 1, 3, 9, 40]), np.array([1.0, 1, 7, 9, 50])
    centre, variance = np.linspace(-1, 1, 5), np.linspace(0.2, 1, 5)

    def reference(shift):
        p = expit(centre + shift)
        one_order = np.log1p(size) + betaln(hits + 1, size - hits + 1)
        return betabinom.logpmf(hits, size, 1 / (variance * (1 - p)), 1 / (variance * p)) + one_order

    counts = Counts(hits, size - hits, centre, variance)
    assert counts.log_chance(0.3) == pytest.approx(reference(0.3))
    assert counts.best() == pytest.approx(max(reference(shift).sum() for shift in np.linspace(-2, 2, 201)), abs=0.05)


@pytest.mark.parametrize(
    ("attack", "accounts", "cover", "kind"),
    [
        ("stuffer", 1, 0, "for"),
        ("stuffed_ties", 1, 0, "ties"),
        ("puppets", 28, 0, "for"),
        ("puppets", 14, 3, "for"),
        ("detractors", 28, 3, "against"),
        ("puppets", 47, 0, "for"),
        ("bait", 14, 0, "against"),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_bloc_is_named_and_undone(attack, accounts, cover, kind, seed):
    scenario = rc.simulate(**ARENA, attack=attack, false_votes=140, accounts=accounts, cover=cover, seed=seed)
    (bloc,) = weigh_voters(scenario.data).blocs
    assert (bloc.item, bloc.kind) == (scenario.data.items[scenario.target], kind)
    assert len({*bloc.voters} ^ {*scenario.false_accounts}) <= accounts / 5
    assert shift_left(scenario) < 0.25


def test_omnipresent_rigging_is_found_by_its_rivals():
    scenario = rc.simulate(attack="omnipresent", graph="complete", seed=1)
    (bloc,) = weigh_voters(scenario.data).blocs
    assert (bloc.item, bloc.kind) == (scenario.data.items[scenario.target], "rivals")
    assert (scenario.truth[list(bloc.rivals)] > scenario.weights[scenario.target]).mean() > 0.8
    assert shift_left(scenario) < 0.5


@pytest.mark.parametrize(("accounts", "each"), [(6, 100), (5, 30)])
def test_stuffers_neither_hide_one_another_nor_taint_the_honest(accounts, each):
    names = [f"puppet {number}" for number in range(accounts)]
    weighing = weigh(tasting(), *(votes(name, "Mint", TEAS[:8], "left", each) for name in names))
    assert sorted(weighing.discounted.voter) == names
    assert (weighing.weights[:6000] == 1).all() and (
        (weighing.weights[6000:] > 0) & (weighing.weights[6000:] < 1e-6)
    ).all()


def test_two_blocs_on_two_items_are_both_found():
    up, down = votes("up", "Mint", TEAS[1:8], "left", 200), votes("down", "Darjeeling", TEAS[1:8], "tie", 600)
    found = {(bloc.item, bloc.kind, bloc.voters) for bloc in weigh(tasting(), up, down).blocs}
    assert found == {("Mint", "for", ("up",)), ("Darjeeling", "ties", ("down",))}


def test_the_only_voter_on_a_new_item_is_limited_and_named():
    weighing = weigh(tasting(), votes("maker", "New", TEAS, "left", 300))
    assert weighing.discounted.empty and weighing.weights[6000:].sum() == pytest.approx(MOST_SAY)
    assert [(note.kind, note.facts["voters"]) for note in weighing.notes] == [("limited", ["maker"])]


def test_no_account_has_unbounded_say_even_where_it_is_not_condemned():
    def say(times):
        lukewarm = votes("busy", "Mint", TEAS[6:11], np.resize(["left", "right"], times), times)
        weighing = weigh(tasting(), lukewarm)
        assert weighing.discounted.empty
        return weighing.weights[6000:].sum()

    assert say(100_000) <= say(1000) * 1.001 < 60


def test_new_accounts_cannot_lower_the_say_of_the_others():
    scenario = rc.simulate(n=7, graph="complete", votes=3000, voters=18, attack="burst", false_votes=500)
    before, after = (weigh_voters(data).weights for data in (scenario.honest, scenario.data))
    assert before.min() < 1 and (after[: len(before)] >= before).all()


@pytest.mark.parametrize("accounts", [600, 60])
def test_a_flood_for_the_worst_item_does_not_frame_the_honest(accounts):
    for seed in range(5):
        worst = rc.simulate(**ARENA, seed=seed).truth.idxmin()
        flood = {"attack": "puppets", "target": worst, "false_votes": 600, "accounts": accounts, "cover": 2}
        scenario = rc.simulate(**ARENA, **flood, seed=seed)
        assert all(bloc.kind == "for" for bloc in weigh_voters(scenario.data).blocs)
        assert shift_left(scenario) < 1.1


def test_a_burst_of_single_votes_is_left_for_the_audit():
    assert weigh_voters(rc.simulate(**ARENA, attack="burst", false_votes=300).data).discounted.empty


@pytest.mark.parametrize("kind", [{}, {"taste": 1.5}, {"experts": 0.3}, {"one_item_each": True}], ids=str)
def test_honest_crowds_are_seldom_accused(kind):
    assert sum(bool(weigh_voters(crowd(seed, **kind)).blocs) for seed in range(40)) <= 2


def test_the_limit_on_say_makes_honest_logs_more_accurate():
    def error(seed):
        scenario = rc.simulate(n=10, graph="complete", votes=5000, voters=40, attack="puppets", gamma=0, seed=seed)
        weighed = scenario.data.weighted(weigh_voters(scenario.data).weights)
        return [scenario.error(rc.rank(data, "hmm").scores) for data in (scenario.data, weighed)]

    plain, weighed = np.mean([error(seed) for seed in range(20)], axis=0)
    assert weighed < plain


@pytest.mark.parametrize("loyalty", [1, 0.95])
def test_a_camp_of_opinion_is_no_bloc(loyalty):
    voter = np.arange(90).repeat(25)
    for_a = (np.random.default_rng(0).random(len(voter)) < loyalty) == (voter < 60)
    assert not weigh(votes(voter, "A", ["B"], np.where(for_a, "left", "right"), len(voter))).blocs


def test_one_or_two_voters_are_no_crowd():
    one, other = votes("one", "A", ["B", "C"], "left", 500), votes("other", "A", ["B", "C"], "right", 500)
    for weighing in weigh(one), weigh(one, other):
        assert (weighing.weights == 1).all() and not weighing.notes


def test_there_is_nothing_to_weigh_without_voters_or_in_an_election():
    ballots = pd.DataFrame({"voter": np.arange(30).repeat(3), "item": [*"ABC"] * 30, "rank": [1, 2, 3] * 30})
    for data in tasting().drop(columns="voter"), ballots, rc.simulate(L=math.inf).data:
        assert weigh_voters(rc.load(data)) is None


def test_trust_overrules_the_evidence_for_those_accounts_alone():
    frames = tasting(), *(votes(name, "Mint", TEAS[:8], "left", 100) for name in ("ann", "bob"))
    weighing = weigh(*frames, trust=["ann"])
    assert list(weighing.discounted.voter) == ["bob"] and (weighing.weights[:6100] == 1).all()
    assert [note.kind for note in weighing.notes] == ["discounted", "trusted"]
    with pytest.raises(rc.InputError, match="nobody"):
        weigh(*frames, trust=["nobody"])


@pytest.mark.parametrize("attack", ["puppets", "omnipresent"])
def test_names_order_and_counting_change_nothing(attack):
    log = as_votes(rc.simulate(**ARENA, attack=attack).data).drop(columns="time")
    weights = weigh(log).weights
    assert weights.min() < 1e-6

    other = log.sample(frac=1, random_state=0)
    for column in "voter", "model_a", "model_b":
        other[column] = "x" + other[column].str[::-1]
    assert weigh(other).weights == pytest.approx(weights[other.index])

    counted = log.value_counts().reset_index()
    assert weigh(counted).weights @ counted["count"] == pytest.approx(weights.sum())


@pytest.mark.parametrize("seed", range(60))
def test_any_small_log_gets_weights_in_range_without_a_warning(seed):
    rng = np.random.default_rng(seed)
    n, voters, size = rng.integers(2, 9), rng.integers(1, 15), rng.integers(1, 200)
    a = rng.integers(n, size=size)
    won = rng.choice(rng.choice([0, 0.5, 1, 0.9], 2), size)
    count = rng.choice(rng.choice([1e-3, 1, 7, 1e9], 2), size)
    data = rc.Comparisons.from_rows(
        [*"ABCDEFGHI"],
        a,
        (a + rng.integers(1, n, size=size)) % n,
        won * count,
        (1 - won) * count,
        ties=(won == 0.5) * count,
        voter=rng.integers(voters, size=size),
        voters=[*map(str, range(15))],
    )
    with np.errstate(all="raise", under="ignore"):
        weights = weigh_voters(data).weights
    assert ((weights > 0) & (weights <= 1)).all()


def test_the_sample_arena_has_the_bloc_that_it_describes():
    (bloc,) = weigh(rigged_arena()).blocs
    assert (bloc.kind, len(bloc.voters)) == ("for", 42)


def test_a_stuffer_on_a_few_pairs_is_for_its_item_and_not_against_an_opponent():
    (bloc,) = weigh(rigged_tasting()).blocs
    assert (bloc.item, bloc.kind, bloc.votes) == ("Rooibos", "for", 600)


def test_real_logs_are_left_alone_and_their_stuffer_is_not(public_data):
    for name in "llmfao_crowd.csv", "tone_mapping.csv":
        truth = rc.rank(public_data / name, "hmm")
        assert weigh_voters(truth.data).discounted.empty
        assert shift_left(rc.simulate(truth=truth, attack="stuffer", false_votes=120)) < 0.05


def test_a_flood_larger_than_the_log_does_not_frame_its_observers(public_data):
    truth = rc.rank(public_data / "tone_mapping.csv", "hmm")
    flood = {"attack": "puppets", "target": "hateren06", "false_votes": 600, "accounts": 600, "cover": 4}
    for seed in range(5):
        scenario = rc.simulate(truth=truth, **flood, seed=seed)
        assert {*weigh_voters(scenario.data).discounted.voter} <= {*scenario.false_accounts}


def test_blocs_for_and_against_one_item_are_both_found():
    fans = (votes(f"fan {number}", "Chai", TEAS[:8], "left", 20) for number in range(10))
    foes = (votes(f"foe {number}", "Chai", TEAS[:8], "right", 20) for number in range(4))
    assert {(bloc.kind, len(bloc.voters)) for bloc in weigh(tasting(), *fans, *foes).blocs} == {
        ("for", 10),
        ("against", 4),
    }


@pytest.mark.parametrize("seed", range(5))
def test_a_flood_of_five_false_votes_for_each_honest_one_is_undone(seed):
    assert shift_left(rc.simulate(attack="puppets", graph="complete", false_votes=2000, seed=seed)) < 0.05


@pytest.mark.parametrize("seed", range(4))
def test_puppets_that_vote_against_their_item_now_and_then_are_undone(seed):
    target = rc.simulate(**ARENA, seed=seed).truth.idxmin()
    scenario = rc.simulate(**ARENA, attack=fans, target=target, gamma=0.03, seed=seed)
    assert {*rc.rank(scenario.data).discounted.voter} == {*scenario.false_accounts}
    assert shift_left(scenario) < 0.1
