import re

import pytest
from playwright.sync_api import expect

from tests.support import layout, rigging
from tests.support.axe import check
from tests.support.pages import REACHABLE, WHOLE, TablePage

pytestmark = pytest.mark.slow


def game_of(table):
    return int(re.search(r"/games/(\d+)/", table.page.url)[1])


def tap(locator):
    """Not so soon after the last as to be taken for a second tap."""
    locator.page.wait_for_timeout(550)
    assert locator.evaluate(REACHABLE)
    locator.click()


def play_draw4(table):
    tap(table.card("wild-draw4"))
    tap(table["choices"].get_by_role("button", name="blue"))


def test_a_classic_series_with_a_challenge_each_way_to_its_winner(visit, small_site):
    ana, bia = small_site.players("Ana", "Bia")
    form = visit("/games/new/", ana)
    expect(form.get_by_label("Free draw")).to_be_hidden()
    form.get_by_text("More options").click()
    form.get_by_label("Classic: as printed").check()
    form.get_by_label("How many games").select_option("wins 2")
    form.locator("#id_seats").select_option("2")
    form.locator("#id_live_turn").select_option("120")
    form.get_by_role("button", name="Open the table").click()
    guest = visit(form.locator("#invite").input_value(), bia, reduced_motion="reduce")
    expect(guest.locator(".chips")).to_contain_text("Classic rules")
    guest.get_by_role("button", name="Take a seat").click()
    hers, his = tables = TablePage(form), TablePage(guest)

    def lay_out(first, anas, bias):
        for table in tables:
            expect(table.online().page.locator("#hand [data-card]")).not_to_have_count(0)
        small_site.inside(rigging.lay_out, game_of(hers), {ana.name: anas, bia.name: bias}, first=first.name)
        for table, hand in zip(tables, (anas, bias), strict=True):
            expect(table.page.locator("#hand [data-card]")).to_have_count(len(hand.split()))

    # Ana holds no red, so Bia's challenge fails.
    lay_out(ana, "wild-draw4 blue-1", "green-1 green-2")
    for table in tables:
        table.page.evaluate("window.sameLoad = true")
    first = game_of(hers)
    play_draw4(hers)
    expect(his["advice"]).to_contain_text("A +4 is a bluff if")
    check(his.page)
    tap(his["challenge"])
    hers.expect_logged(f"{bia.name} challenged you, but it was no bluff.")
    hers.expect_cards(1, 8)
    his.open_chat()
    his.say("Quase!")
    his["chat-text"].fill("na próxima")
    tap(hers.card("blue-1"))
    expect(hers["series-line"]).to_contain_text("Game 1 of a series to 2 wins.")
    expect(hers["rematch"]).to_be_hidden()

    for table in tables:
        table.expect_logged("Game 2 of the series.")
        expect(table["result"]).to_be_hidden()
        expect(table["chat-lines"]).to_contain_text("Quase!")
        expect(table.seat(0).locator(".score")).to_have_text("★1")
    assert game_of(hers) == game_of(his) != first
    his.online()["chat-text"].press("Enter")
    expect(hers["chat-lines"].locator("li")).to_contain_text(["Quase!", "na próxima"])
    his.page.keyboard.press("Escape")

    # Bia holds a red, so Ana's challenge, by its key, catches her.
    lay_out(bia, "blue-2", "wild-draw4 red-1 green-2")
    play_draw4(his)
    expect(hers["challenge"]).to_be_visible()
    hers.page.keyboard.press("b")
    his.expect_logged(f"{ana.name} challenged you, and it was a bluff!")
    his.expect_cards(1, 6)
    tap(hers.card("blue-2"))
    expect(hers["result-title"]).to_have_text("You won the series!")
    expect(his["result-title"]).to_have_text(f"{ana.name} won the series!")
    assert [table.page.evaluate("window.sameLoad") for table in tables] == [True, True]
    his.page.get_by_role("link", name="Replay").click()
    expect(his.page.locator("#sheet li")).to_have_text([f"{ana.name} +1"] * 2)
    assert game_of(his) == game_of(hers)


def test_keeping_a_drawn_card_is_one_tap_and_is_explained(deal, sit):
    ana, bia = deal("red-1 red-2 red-3", "green-1 green-2", draw="red-8 blue-1", rules={"free_draw": True})
    table = sit(ana)
    expect(table["prompt"]).to_have_text("Your turn")
    tap(table["draw"])
    expect(table["advice"]).to_contain_text("keep it and pass")
    tap(table["pass"])
    table.expect_logged("You kept the card, and passed.")
    assert bia.view()["turn"] == 1


def test_the_seats_close_up_when_someone_has_left_and_a_spectator_follows(deal, sit, small_site):
    ana, bia, caio = deal("red-3 red-4", "red-1", "green-1 green-2", turn=1, series={"points": 500})
    [zeca] = small_site.players("Zeca")
    zeca.game_id = ana.game_id
    playing, watching, leaving = sit(caio), sit(zeca), sit(ana)
    ana.move("resign")
    bia.play("red-1")
    expect(leaving["series-line"]).to_contain_text("You have left the series")
    expect(leaving["next-steps"].locator(".primary")).to_have_text("Back to the lobby")
    for table in (playing, watching):
        table.expect_logged("Game 2 of the series.")
        table.expect_cards(7, 7)
        expect(table.page.locator("[data-seat]")).to_have_count(2)
        expect(table.seat(0).locator(".score")).to_have_text("★3")
    expect(playing["my-seat"].locator("[data-seat]")).to_have_attribute("data-seat", "1")


def test_the_choice_on_a_draw4_fits_a_small_phone_in_portuguese(deal, sit):
    ana, bia = deal("wild-draw4 red-1 red-2", "green-1 green-2", rules={"challenge": True}, series={"points": 500})
    table = sit(bia, locale="pt-BR", reduced_motion="reduce")
    ana.play("wild-draw4", color="red")
    expect(table["challenge"]).to_be_visible()
    assert [table[part].evaluate(WHOLE) for part in ("advice", "draw", "challenge")] == [True] * 3
    layout.check(table, "a bluff")
