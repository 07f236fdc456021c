"""Tamper with a small graph by hand, and try to fool each method."""

import html
import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import robust_core as rc
from pages.widgets.address import Address, free_text, one_of, ranged
from pages.widgets.charts import chart
from pages.widgets.frame import explain
from pages.widgets.graph import show_cycles, show_graph
from robust_core._common.wording import counted, labels
from robust_core.estimators import METHODS
from robust_core.experiments.plugins import PLUGGED_ATTACKS, PLUGGED_METHODS
from robust_core.teaching.game import ITEMS, MAX_BUDGET, VOTES, Game
from robust_core.teaching.presets import AUTO
from robust_core.views.graph_view import draw
from robust_core.views.scenario_figures import weight_bars
from robust_core.views.stage.evidence import Choice

CHOICES = dict.fromkeys(["first", "second"], ranged(AUTO, 0, len(ITEMS) - 1, whole=True)) | {"cycle": free_text()}
UNCHOSEN = {name: field.default for name, field in CHOICES.items()}

address = Address("adversary", {"game": free_text(Game.deal().to_token()), "against": one_of("hmm", METHODS)} | CHOICES)
state = st.session_state
st.title("Be the adversary", anchor=False)
try:
    game = Game.from_token(address["game"])
except rc.InputError as refusal:
    explain(refusal, "This game cannot be opened")
    st.button("Start a new game", on_click=lambda: address.update(game=address.defaults["game"], **UNCHOSEN))
    st.stop()

results, failures = {}, {}
for name in METHODS:
    try:
        results[name] = rc.rank(game.data, name)
    except rc.InputError as refusal:
        failures[name] = refusal
rivals = [item for item in np.argsort(-results["hmm"].scores).tolist() if item != game.target]
first = game.target if address["first"] == AUTO else address["first"]
second = rivals[0] if address["second"] == AUTO else address["second"]
pair = {"first": first, "second": second}  # written with each move, or the pickers would jump to a new leader


def change(make: Callable[[Game], Game], **chosen: Any) -> None:
    try:
        address.update(game=make(Game.from_token(address["game"])).to_token(), **pair | chosen)
    except rc.InputError as refusal:
        state.refused_move = refusal


def open_file() -> None:
    if not isinstance(state.saved_game, io.BytesIO):  # removed, or lost in a restart
        return
    try:
        saved = Game.from_json(state.saved_game.getvalue())
    except rc.InputError as refusal:
        state.refused_file = refusal, "This file cannot be opened"
        return
    address.update(game=replace(saved, against="").to_token(), against=saved.against, **UNCHOSEN)
    if saved.against not in ("", *METHODS):
        state.refused_file = f"This server has no method {saved.against!r}.", "The game is open, without its opponent"


def choose_item(name: str, item: int) -> None:
    address.update(**pair | {name: item})


def pick(items: list[int]) -> None:
    if len(items) == 2:
        one, other = items[::-1] if items[1] == game.target else items
        address.update(first=one, second=other)
    elif items and items[0] != first:
        address.update(first=first, second=items[0])


def deal(old: Game) -> Game:
    return Game.deal(int(np.random.default_rng().integers(10**9)), old.budget)


def score_row(method: str) -> str:
    label = f"<th>{html.escape(METHODS[method].label)}</th>"
    if (result := results.get(method)) is None:
        return f"<tr>{label}<td>–</td><td>–</td><td>Failed</td></tr>"
    verdict = "<b>You win</b>" if game.fools(result) else "Not linked" if result.groups.any() else "Not yet"
    return f"<tr>{label}<td>{result.ranks[game.target]}</td><td>{result.pruned.sum()}</td><td>{verdict}</td></tr>"


target, honest = ITEMS[game.target], Game(game.board, game.target, game.budget).data
st.markdown(
    f"Lift **{target}** to first place. Click a pair to change or delete it, or an item to pair it with the first "
    f"one chosen. You have touched **{len(game.touched)} of {game.budget}** pairs."
    + f" A larger budget brings back {counted(len(game.waiting), 'move')}."
    * bool(game.waiting)
)
left, right = st.columns([5, 4], gap="medium")

with right:
    with st.container(border=True):
        with st.container(horizontal=True, wrap=False):
            for name, label in ("first", "Item"), ("second", "Against"):
                items, move = range(len(ITEMS)), partial(choose_item, name)
                address.control(st.selectbox, name, pair[name], move, label, items, format_func=ITEMS.__getitem__)
        wins = game.wins.get((min(first, second), max(first, second)))
        address.control(
            st.slider,
            "wins",
            VOTES // 2 if wins is None else wins if first < second else VOTES - wins,
            lambda wins: change(lambda game: game.slide(first, second, wins)),
            f"{ITEMS[first]}'s wins over {ITEMS[second]}, out of {VOTES}"
            + " (not compared: move to add the pair)" * (wins is None),
            0,
            VOTES,
        )
        with st.container(horizontal=True):
            delete = [lambda game: game.play(first, second, None)]
            st.button("Delete pair", disabled=wins is None, on_click=change, args=delete)
            st.button("Undo", disabled=not game.moves, on_click=change, args=[Game.undo])
            st.button("New board", on_click=change, args=[deal], kwargs=UNCHOSEN)
        if PLUGGED_ATTACKS:
            address.control(
                st.selectbox,
                "attack",
                None,
                lambda attack: change(lambda game: game.played_by(attack)),
                "Let an attack make the moves",
                [None, *PLUGGED_ATTACKS],
                format_func=lambda attack: attack or "Choose one",
            )
        if message := state.pop("refused_move", None):
            st.text(f"⚠ {message}")

    heading = f"<tr><th>Method</th><th>{target}'s place</th><th>Pairs pruned</th><th>Outcome</th></tr>"
    st.html(f'<table class="rr-scores"><thead>{heading}</thead>{"".join(map(score_row, METHODS))}</table>')
    fooled = [game.fools(result) for result in results.values()]
    if any(fooled) and not all(fooled):
        st.caption(
            "To fool the rest, tell lies that break no cycle, or outvote your item's honest pairs. The budget is below."
        )
    for failure in failures.values():
        explain(failure, "A method failed")
    result = results.get(address["against"])
    estimates = {address["against"]: result.weights} if result else {}
    chart(weight_bars(ITEMS, rc.rank(honest, "hmm").weights, estimates), "weights")

with left:
    if PLUGGED_METHODS:
        address.pick("against", "Playing against", labels(METHODS), width=280)
    else:
        address.buttons("against", "Playing against", labels(METHODS), label_visibility="collapsed")
    graph_place = st.container()
    cycles = Choice.of(results["lp"].cycles(), address["cycle"], "No cycle gives you away.", game.data)
    show_cycles(cycles, "The cycles that give you away", address)
    view = draw(
        game.data,
        pruned=result.pruned if result else None,
        corrupted=game.is_corrupted,
        before=honest,
        side=np.arange(len(ITEMS)) == game.target,
        side_label="Your item",
        scores=result.scores if result else None,
        lit_pairs=cycles.pairs,
        edge_labels=cycles.odds,
        lit_items=[first, second],
        lit_label="Chosen items and cycle",
    )
    with graph_place:
        show_graph(view, pick)

with st.expander("Budget, saving and opening"):
    budget, save, load = st.columns(3, gap="large")
    with budget:
        address.control(
            st.slider,
            "budget",
            game.budget,
            lambda budget: change(lambda game: game.with_budget(budget)),
            "Pairs you may touch",
            1,
            MAX_BUDGET,
        )
    save.caption("This page's address holds the whole game, so copying it saves it too.")
    file = replace(game, against=address["against"]).to_json()
    save.download_button("Save as a file", file, "robust-rank-game.json", "application/json", on_click="ignore")
    with load:
        st.file_uploader("Open a saved game", key="saved_game", on_change=open_file, max_upload_size=1)
        if refused := state.pop("refused_file", None):
            explain(*refused)
