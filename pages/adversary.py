"""Tamper with a small graph by hand, and try to fool each method."""

from collections.abc import Callable

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.address import Address, free_text, labels, one_of
from pages.widgets.frame import chart, explain
from pages.widgets.graph import choose_cycle, show_graph
from robust_core import views
from robust_core.estimators import METHODS
from robust_core.teaching.game import ITEMS, MAX_BUDGET, VOTES, Game
from robust_core.views.graph_view import draw

address = Address("adversary", {"game": free_text(Game.deal().to_token()), "against": one_of("hmm", METHODS)})
state = st.session_state
st.title("Be the adversary", anchor=False)
try:
    game = Game.from_token(address["game"])
except rc.InputError as refusal:
    explain(refusal, "This game cannot be opened")
    st.button("Start a new game", on_click=lambda: address.update(game=address.defaults["game"]))
    st.stop()


def change(make: Callable[[], Game]) -> None:
    try:
        address.update(game=make().to_token())
    except rc.InputError as refusal:
        state.refusal = str(refusal)


def open_file() -> None:
    if state.saved_game:
        change(lambda: Game.from_json(state.saved_game.getvalue()))


def pick(items: list[int]) -> None:
    if len(items) == 2:
        state.first, state.second = items[::-1] if items[1] == game.target else items
    elif items and items[0] != state.first:
        state.second = items[0]


def deal() -> None:
    change(lambda: Game.deal(int(np.random.default_rng().integers(10**9)), game.budget))
    del state.first, state.second


target, data, honest = ITEMS[game.target], game.data, Game(game.board, game.target, game.budget).data
results = {method: rc.rank(data, method) for method in METHODS}
st.markdown(
    f"Lift **{target}** to first place. Click a pair to change or delete it, or an item to pair it with the first "
    f"one chosen. You have touched **{len(game.touched)} of {game.budget}** pairs."
)
left, right = st.columns([5, 4], gap="medium")

with right:
    with st.container(border=True):
        state.setdefault("first", game.target)
        state.setdefault(
            "second",
            int(np.argmax(np.where(np.arange(len(ITEMS)) == game.target, -np.inf, results["hmm"].scores))),
        )
        names = st.columns(2)
        first = names[0].selectbox("Item", range(len(ITEMS)), format_func=ITEMS.__getitem__, key="first")
        second = names[1].selectbox("Against", range(len(ITEMS)), format_func=ITEMS.__getitem__, key="second")
        wins = game.wins.get((min(first, second), max(first, second)))
        state.wins = VOTES // 2 if wins is None else wins if first < second else VOTES - wins
        st.slider(
            f"{ITEMS[first]}'s wins over {ITEMS[second]}, out of {VOTES}"
            + " (not compared: move to add the pair)" * (wins is None),
            0,
            VOTES,
            key="wins",
            on_change=lambda: change(lambda: game.play(first, second, state.wins)),
        )
        with st.container(horizontal=True):
            st.button(
                "Delete pair",
                disabled=wins is None,
                on_click=change,
                args=(lambda: game.play(first, second, None),),
            )
            st.button("Undo", disabled=not game.moves, on_click=change, args=(game.undo,))
            st.button("New board", on_click=deal)
        if message := state.pop("refusal", None):
            st.text(f"⚠ {message}")

    rows = [
        f"| {METHODS[method].label} | {result.ranks[game.target]} | {result.pruned.sum()} | "
        + (":green[**You win**]" if game.fools(result) else "Not linked" if result.groups.any() else "Holds")
        + " |"
        for method, result in results.items()
    ]
    with st.container(key="scoreboard"):
        st.markdown("\n".join([f"| Method | {target}'s place | Pairs pruned | |", "|:--|--:|--:|:--|", *rows]))
    against = address["against"]
    chart(
        views.weight_bars(ITEMS, rc.rank(honest, "hmm").weights, {against: results[against].weights}, 210),
        "weights",
    )

with left:
    address.buttons("against", "Playing against", labels(METHODS), label_visibility="collapsed")
    graph_place, result = st.container(), results[against]
    cycle = choose_cycle(results["lp"].cycles(), "The cycles that give you away", none="No cycle gives you away.")
    view = draw(
        data,
        pruned=result.pruned,
        corrupted=game.is_corrupted,
        before=honest,
        side=np.arange(len(ITEMS)) == game.target,
        side_label="Your item",
        scores=result.scores,
        lit_pairs=cycle,
        lit_items=[first, second],
        lit_label="Chosen items and cycle",
    )
    with graph_place:
        show_graph(view, pick)

with st.expander("Budget, saving and opening"):
    budget, save, load = st.columns(3, gap="large")
    state.budget = game.budget
    budget.slider(
        "Pairs you may touch",
        1,
        MAX_BUDGET,
        key="budget",
        on_change=lambda: change(lambda: game.with_budget(state.budget)),
    )
    save.caption("This page's address holds the whole game, so copying it saves it too.")
    save.download_button(
        "Save as a file", game.to_json(), "robust-rank-game.json", "application/json", on_click="ignore"
    )
    load.file_uploader("Open a saved game", key="saved_game", on_change=open_file, max_upload_size=1)
