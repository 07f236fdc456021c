from playwright.sync_api import expect

from tests.browser.driver import choose, press, settle, visit
from tests.reading.field_cases import READ, REFUSED, VOTES, lines, workbook

DRAWS_SCORES = """(scores) => {
    const drawn = document.querySelector(".js-plotly-plot")?._fullData?.at(-1);
    return drawn?.text.length === Object.keys(scores).length
        && drawn.text.every((label, at) => Math.abs(drawn.x[at] - scores[label.split(" (")[0]]) < 1e-3);
}"""


def start(page, app):
    visit(page, f"{app}/audit?data=own&method=hmm&tab=leaderboard")


def upload(page, content, name="votes"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    shows(page, f"In use: {name}.")
    settle(page)


def shows(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)


def picker(page, label):
    return page.get_by_test_id("stMultiSelect").filter(has=page.get_by_text(label, exact=True))


def pick(page, label, *columns):
    for column in columns:
        picker(page, label).get_by_role("combobox").fill(column)
        page.get_by_role("option", name=column, exact=True).click()
        page.keyboard.press("Escape")
        settle(page)


def open_pickers(page):
    heading = page.locator("summary", has_text="Choose how to read it")
    if not heading.evaluate("(summary) => summary.parentElement.open"):
        heading.click()


def test_the_cases_from_the_field(app, page):
    start(page, app)
    for case, (content, scores, note) in READ.items():
        upload(page, content, case)
        shows(page, note)
        page.wait_for_function(DRAWS_SCORES, arg=scores)
    for case, (content, message) in REFUSED.items():
        upload(page, content, case)
        shows(page, message)


def test_a_sheet_and_its_columns_are_chosen_and_outlast_a_sample_and_another_page(app, page):
    start(page, app)
    upload(page, workbook(About=[["by", "on"], ["me", "Monday"]], May=[["good", "bad"], *VOTES[1:]]))
    shows(page, "Which sheet?")
    choose(page, "Sheet", "May")
    shows(page, "Which columns are which?")
    pick(page, "Winner", "bad")
    pick(page, "Loser", "good")
    press(page, "Read it this way")
    expect(page.locator(".ytick")).to_contain_text(["Bo", "Ada"])

    choose(page, "Data", "A small tea tasting")
    choose(page, "Data", "My own data")
    page.get_by_role("link", name="Experiments").click()
    expect(page.get_by_role("heading", name="Experiments")).to_be_visible()
    page.get_by_role("link", name="Audit").click()
    shows(page, "winner from 'bad'")
    open_pickers(page)
    expect(picker(page, "Winner")).to_contain_text("bad")


def test_an_optional_picker_left_empty_is_off(app, page):
    start(page, app)
    upload(page, lines("good,bad,votes,draw / X,Y,50,yes / X,Y,many,no"))
    pick(page, "Winner", "good")
    pick(page, "Loser", "bad")
    press(page, "Read it this way")
    shows(page, "2 votes on 2 items; winner from 'good', loser from 'bad'.")

    upload(page, lines("winner,loser,votes,judge / X,Y,50,u / X,Y,3,v"), "counted")
    shows(page, "53 votes")
    open_pickers(page)
    picker(page, "Times the row occurred").get_by_role("combobox").press("Backspace")
    page.keyboard.press("Escape")
    settle(page)
    press(page, "Read it this way")
    shows(page, "2 votes on 2 items by 2 voters")


def test_an_encoding_and_an_order_of_dates_are_chosen(app, page):
    start(page, app)
    upload(page, "winner,loser,date\nŁukasz,Bo,01/02/2020\n".encode("cp1250"))
    shows(page, "could start with the day or the month")
    open_pickers(page)
    choose(page, "Encoding", "Central European")
    expect(page.locator(".ytick")).to_contain_text(["Łukasz", "Bo"])
    choose(page, "Order of dates", "Day first")
    shows(page, "time from 'date'")


def test_ballots_from_a_form_are_read_with_the_pickers(app, page):
    start(page, app)
    upload(page, lines("Timestamp,Ada,Bo,Cy / t1,2nd,1st,3rd / t2,3rd,1st,2nd / t3,1st,2nd,3rd"))
    choose(page, "Each row holds", "Rankings, a column for each item")
    pick(page, "Columns of positions (lowest is best)", "Ada", "Bo", "Cy")
    press(page, "Read it this way")
    expect(page.locator(".ytick")).to_contain_text(["Bo", "Ada", "Cy"])
