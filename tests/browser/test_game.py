import json
import re
from dataclasses import replace

from playwright.sync_api import expect

import robust_core as rc
from robust_core.teaching.game import ITEMS, Game
from tests.browser.driver import choose, click_graph, nudge, press, slider, visit


def open_file(page, text):
    page.locator("input[type=file]").set_input_files(
        {"name": "game.json", "mimeType": "text/plain", "buffer": text.encode()}
    )


def test_a_game_is_won_against_hmm_and_restored(app, page, new_page, tmp_path):
    game = Game.deal()
    visit(page, f"{app}/adversary")
    for rival in rc.rank(game.data, "hmm").scores.argsort()[-2:].tolist():
        click_graph(page, rival)
        nudge(page, f"wins over {ITEMS[rival]}", "End")
    expect(page.get_by_role("row", name="HMM")).to_contain_text("You win")
    expect(page.get_by_role("row", name="Consensus")).to_contain_text("Not yet")
    expect(page.get_by_text("The odds multiply to")).to_contain_text("inconsistent")

    visit(by_link := new_page(), page.url)
    page.get_by_text("Budget, saving and opening").click()
    with page.expect_download() as download:
        press(page, "Save as a file")
    download.value.save_as(tmp_path / "game.json")
    visit(by_file := new_page(), f"{app}/adversary")
    by_file.get_by_text("Budget, saving and opening").click()
    by_file.locator("input[type=file]").set_input_files(tmp_path / "game.json")
    for restored in by_link, by_file:
        expect(restored.get_by_role("row", name="HMM")).to_contain_text("You win")
    press(by_link, "Undo")
    expect(by_link.get_by_text("1 of 2")).to_be_visible()
    visit(by_link, page.url.replace("game=e", "game=f"))
    expect(by_link.get_by_text("is damaged")).to_be_visible()


def test_arrow_keys_make_one_move_and_a_lowered_budget_loses_none(app, page):
    game = Game.deal().play(0, 2, 1)
    visit(page, f"{app}/adversary?game={game.to_token()}&first=0&second=3")
    wins = slider(page, "A's wins over D")
    start = int(wins.input_value())
    for step in 1, 2, 3:
        nudge(page, "A's wins over D")
        expect(wins).to_have_value(str(start + step))
    page.get_by_text("Budget, saving and opening").click()
    nudge(page, "Pairs you may touch", "Home")
    expect(page.get_by_text("A larger budget brings back 1 move.")).to_be_visible()
    expect(wins).to_have_value(str(start))
    nudge(page, "Pairs you may touch")
    expect(wins).to_have_value(str(start + 3))
    press(page, "Undo")
    expect(wins).to_have_value(str(start))


def test_a_file_brings_its_opponent_and_its_refusal_stays_by_the_uploader(app, page):
    visit(page, f"{app}/adversary")
    choose(page, "Item", "H")
    page.get_by_text("Budget, saving and opening").click()
    saved = replace(Game.deal(7).play(0, 2, 1).play(0, 3, 1), against="majority")
    open_file(page, saved.to_json())
    expect(page.get_by_role("combobox", name="Item")).to_have_value(ITEMS[saved.target])
    expect(page).to_have_url(re.compile("against=majority"))
    open_file(page, json.dumps(json.loads(saved.to_json()) | {"budget": 1}))
    expect(page.get_by_test_id("stExpander")).to_contain_text("touches more than its own budget of 1 pair.")
