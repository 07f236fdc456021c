import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import robust_core as rc
from robust_core.teaching.game import Game

# As a user saved them. These must open in every later release.
FILE_VERSION_1 = '{"version":1,"board":[[0,1,60],[0,2,70],[1,2,55]],"target":2,"budget":2,"moves":[[0,2,5],[1,2,null]]}'
LINK_VERSION_1 = "eJyrVipLLSrOzM9TsjLUUUrKTyxKUbKKjjbQMdQxM4jVATKMdMxBDEMgw9Q0NlZHqSSxKD21RMnKCKi-NAXGzM0vSy2GaAUqhGrIK83JiY2tBQDNER1E"  # noqa: E501


@pytest.mark.parametrize("game", [Game.from_json(FILE_VERSION_1), Game.from_token(LINK_VERSION_1)])
def test_version_1_opens_whole(game):
    assert (game.wins, game.target, game.budget) == ({(0, 1): 60, (0, 2): 5}, 2, 2)
    assert game.undo().wins[1, 2] == 55


def test_a_game_restores_exactly():
    game = Game.deal(3).play(5, 1, 90).play(0, 2, None)
    assert Game.from_json(game.to_json()) == Game.from_token(game.to_token()) == game
    assert game.wins[1, 5] == 10


def test_the_budget_counts_pairs_not_moves():
    game = Game.deal(budget=1).play(0, 1, 3).play(0, 1, 4)
    with pytest.raises(rc.InputError, match="budget"):
        game.play(0, 2, 3)
    assert not game.undo().undo().touched
    assert game.with_budget(2).play(0, 2, 3).with_budget(1).moves == game.moves


def test_crude_lies_beat_hmm_but_not_consensus():
    game = Game.deal()
    for rival in rc.rank(game.data, "hmm").scores.argsort()[-2:].tolist():
        game = game.play(game.target, rival, 100)
    assert game.fools(rc.rank(game.data, "hmm"))
    assert not game.fools(rc.rank(game.data, "consensus"))


@pytest.mark.parametrize("token", ["", "é", LINK_VERSION_1[:-3], LINK_VERSION_1[:20] + "AA" + LINK_VERSION_1[22:]])
def test_a_damaged_link_is_refused(token):
    with pytest.raises(rc.InputError, match="damaged"):
        Game.from_token(token)


def test_a_newer_game_asks_for_an_upgrade():
    with pytest.raises(rc.InputError, match="newer release"):
        Game.from_json('{"version": 2}')


@given(
    st.sampled_from(["version", "board", "target", "budget", "moves", "waiting", "against"]),
    st.recursive(
        st.none() | st.integers(-1, 9) | st.floats() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=3)
    ),
)
def test_a_mangled_file_is_refused_or_playable(key, value):
    try:
        game = Game.from_json(json.dumps(json.loads(FILE_VERSION_1) | {key: value}))
    except rc.InputError:
        return
    assert len(rc.rank(game.data).table) == 8


def test_moves_wait_for_a_larger_budget_through_saving_and_other_moves():
    game = Game.deal(budget=3).play(0, 2, 1).play(0, 3, 2).play(0, 4, 3)
    lowered = Game.from_token(game.with_budget(1).to_token())
    assert lowered.touched == {(0, 2)}
    assert lowered.with_budget(2).with_budget(3) == game
    assert lowered.undo().play(0, 3, 9).with_budget(3).moves == ((0, 3, 9), (0, 4, 3))


def test_a_slide_is_one_move_and_none_if_it_ends_where_it_began():
    start = Game.deal().play(0, 2, 1)
    assert start.slide(3, 0, 10).slide(3, 0, 11).slide(0, 3, 12).moves == ((0, 2, 1), (0, 3, 12))
    assert start.slide(6, 7, 10).slide(6, 7, start.wins[6, 7]) == start
    assert start.play(0, 3, None).slide(0, 3, 5).undo() == start.play(0, 3, None)


def test_an_attack_makes_its_largest_changes_within_the_budget():
    def reverse_all(honest, truth, gamma, rng):
        return replace(honest, wins_a=honest.wins_b, wins_b=honest.wins_a)

    board = Game.from_json(FILE_VERSION_1)
    board = replace(board, board=(*board.board, *((0, item, 50) for item in range(3, 8))))
    assert board.played_by(reverse_all).moves == ((0, 2, 30), (0, 1, 40))
    with pytest.raises(rc.InputError, match="as it was"):
        board.played_by(lambda honest, truth, gamma, rng: honest)


def test_a_file_over_its_own_budget_is_refused_as_a_file():
    with pytest.raises(rc.InputError, match="saved game touches more than its own budget of 1 pair"):
        Game.from_json(FILE_VERSION_1.replace('"budget":2', '"budget":1'))
