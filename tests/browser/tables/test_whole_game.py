import json
import re
import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error as Gone
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.pages import A_SHORT_GAME, DESKTOP, MAX_GAME_SECONDS, TablePage
from tests.support.services import wait_for


def sign_up(page, name):
    page.get_by_role("link", name="Sign up with a password").click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill("tapa no monte")
    page.get_by_role("button", name="Sign Up").click()
    page.wait_for_timeout(550)  # or a button in the same place on the next page would take a second tap


def play(tables, until):
    deadline = time.monotonic() + MAX_GAME_SECONDS
    while not until(steps := [table.next_step() for table in tables]):
        assert time.monotonic() < deadline, steps
        for table, step in zip(tables, steps, strict=True):
            if step not in (None, "#result"):
                with suppress(Gone):  # the table moved on first, as it may for anyone
                    table.page.locator(step).first.click(force=True, timeout=300)


def test_two_people_sign_up_and_play_a_game_to_the_end(visit, small_site):
    host = visit("/", viewport=DESKTOP)
    sign_up(host, "Antônia")
    host.get_by_role("link", name="New table").click()
    host.get_by_text("More options").click()
    host.get_by_label("Seconds to cut in").fill("0.05")
    host.get_by_role("button", name="Open the table").click()

    guest = visit(host.locator("#invite").input_value())
    expect(guest.get_by_role("heading")).to_have_text("Antônia invites you to play UNO")
    sign_up(guest, "Beto")
    guest.get_by_role("button", name="Take a seat").click()
    expect(host.locator("#seats")).to_contain_text("Beto")
    TablePage(guest).online().say("<i>bora</i>")
    expect(host.locator("#chat-lines")).to_contain_text("Beto <i>bora</i>")
    host.get_by_role("button", name="Start the game").click()

    tables = [TablePage(host), TablePage(guest)]
    for table in tables:
        expect(table["hand"].get_by_role("button")).to_have_count(7)
    small_site.inside(rigging.deal_again, int(host.url.split("/")[-2]), A_SHORT_GAME)
    for table in tables:
        table.page.reload()
    play(tables, until=lambda steps: steps == ["#result", "#result"])

    record = host.request.get(f"{host.url}record.json").text()
    winner = json.loads(small_site.command("replay", "-", input=record).stdout)["winner"]
    expect(tables[winner]["result-title"]).to_have_text("You won!")
    expect(tables[1 - winner]["result-title"]).to_have_text(f"{['Antônia', 'Beto'][winner]} won!")
    page = tables[winner].page
    wait_for(lambda: page.goto("/history/") and page.locator(".results").count())
    expect(page.locator(".results .headline")).to_contain_text(re.compile(r"1st of 2\s+Rating\s+\+\d+"))


@pytest.mark.slow
def test_a_game_against_bots_is_one_click_after_signing_up(visit):
    page = visit("/")
    sign_up(page, "Solo")
    page.get_by_role("button", name="Play against bots").click()
    table = TablePage(page).online()
    expect(page.locator(".seat")).to_have_count(4)
    a_bot_moved = re.compile("(Capivara|Tucano|Jabuti) (played|drew|cut)")
    play([table], until=lambda steps: a_bot_moved.search(table["log-lines"].text_content()))


@pytest.mark.slow
def test_a_whole_game_by_keyboard_alone(deal, sit):
    ana, bia = deal(
        "red-9 red-3 red-3 yellow-0 yellow-4 wild",
        "red-1 yellow-3 yellow-6 green-1 green-2 green-6",
        draw="blue-1 blue-3 blue-4 blue-8",
    )
    table = sit(ana)
    press = table.page.keyboard.press

    def pick(face):
        expect(table.card(face)).to_have_class(re.compile("playable|cuttable"))
        for _ in range(8):
            if table.card(face).and_(table.page.locator(":focus")).count():
                break
            press("ArrowRight")
        press("Enter")

    pick("red-9")
    expect(table["slap"]).to_be_visible()
    press("Space")
    expect(table.seat(0)).to_contain_text("Slapped")
    press("Space")
    bia.move("slap")
    bia.play("red-1")
    pick("red-3")
    press("Enter")  # just the one
    table.expect_cards(4, 6)
    press("x")
    table.expect_cards(3, 6)
    bia.play("yellow-3")
    pick("wild")
    press("ArrowLeft")
    press("ArrowLeft")
    press("Enter")
    expect(table["state"]).to_have_text("green")
    bia.play("green-6")
    expect(table["draw"]).to_be_visible()
    press("d")
    table.expect_cards(3, 4)
    bia.play("yellow-6")
    pick("yellow-0")
    press("Escape")
    expect(table.card("yellow-0")).to_be_focused()
    press("Enter")
    press("Enter")  # keep the hand
    table.expect_top("yellow-0")
    bia.move("draw")
    press("u")
    pick("yellow-4")
    table.expect_logged("You called UNO!")
    bia.play("blue-4")
    pick("blue-3")
    expect(table["result-title"]).to_be_focused()
    expect(table["result-title"]).to_have_text("You won!")
    expect(table["announcer"]).to_contain_text("Your turn. Top card: blue 4.")
