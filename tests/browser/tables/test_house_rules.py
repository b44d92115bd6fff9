import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, REACHABLE

pytestmark = pytest.mark.slow


def test_a_nine_is_slapped_and_everyone_sees_the_times(deal, sit):
    ana, bia, caio = deal("red-9 red-1 red-2", "green-1 green-2", "green-3 green-4")
    mine, hers = sit(ana, has_touch=True), sit(bia)
    mine.card("red-9").tap()
    expect(hers.page).to_have_title(re.compile("Slap!"))
    expect(hers["tip"]).to_contain_text("On a 9 everyone slaps")
    assert hers["slap"].bounding_box()["width"] > 200
    caio.move("slap")
    mine["slap"].tap()
    expect(hers.seat(0)).to_contain_text("Slapped")
    hers["slap"].click()
    for table in (mine, hers):
        expect(table.seat(1).locator(".flag")).to_have_text(re.compile(r"\d\.\d{3} s \+1"))
        expect(table.seat(0).locator(".flag")).to_have_text(re.compile(r"\d\.\d{3} s$"))
        table.expect_cards(2, 3, 2)
    mine.expect_logged(f"{bia.name} lost the slap (")
    hers.expect_logged("You drew 1 card: blue 1.")
    expect(mine["log-lines"]).not_to_contain_text("blue 1")


def test_space_types_in_the_chat_and_otherwise_only_slaps(deal, sit):
    ana, bia = deal("red-9 red-1 red-2", "green-1 green-2")
    table = sit(bia, viewport=DESKTOP)
    table["chat-text"].focus()
    ana.play("red-9")
    expect(table["slap"]).to_be_visible()
    table.page.keyboard.type("a d")
    expect(table["chat-text"]).to_have_value("a d")
    expect(table["slap"]).to_be_visible()
    table.page.keyboard.press("Enter")
    table.page.keyboard.press("Space")
    expect(table.seat(1)).to_contain_text("Slapped")
    table["uno"].click()
    table.page.keyboard.press("Space")
    expect(table["uno"]).to_have_attribute("aria-pressed", "true")


def test_a_card_that_can_cut_lights_up_and_cuts_with_one_tap(deal, sit):
    ana, bia, caio = deal("red-6 red-1 red-2", "red-3 green-2", "red-6 green-3 green-4", cut_seconds=10)
    hers, his = sit(bia), sit(caio)
    ana.play("red-6")
    hers.card("red-3").and_(hers.page.locator(".playable")).click()
    expect(hers["prompt"]).to_have_text("Waiting for cuts…")
    expect(his.card("red-6")).to_have_accessible_name("red 6, cut in")
    his.card("red-6").click()
    hers.expect_logged(f"{caio.name} cut in with a red 6.")
    expect(hers["toast"]).to_have_text(f"Too late: {caio.name} was first.")
    hers.expect_cards(2, 2, 2)


def test_a_tap_during_the_cut_window_is_sent_when_it_closes(deal, sit):
    ana, bia = deal("red-6 red-1 red-2", "red-3 green-2 green-3", cut_seconds=2)
    table = sit(bia)
    ana.play("red-6")
    table.page.locator(".playable").click()
    expect(table["prompt"]).to_have_text("Waiting for cuts…")
    table.expect_top("red-3")
    expect(table["toast"]).to_be_hidden()


def test_under_a_seven_the_chat_warns_hands_back_and_charges(deal, sit):
    ana, bia = deal("red-7 red-1 red-2", "red-3 green-2")
    table = sit(bia)
    table.open_chat()
    table["chat-text"].fill("begun before")
    ana.play("red-7")
    expect(table["chat-note"]).to_have_text("Silence! Each message costs you a card.")
    table.button("Send +1").click()
    expect(table["chat-note"]).to_contain_text("your message was not sent")
    expect(table["chat-text"]).to_have_value("begun before")
    table.expect_cards(2, 2)
    table.button("Send +1").click()
    table.expect_cards(2, 3)
    expect(table["chat-lines"]).to_contain_text("begun before +1 card")


def test_a_zero_swaps_with_one_more_tap(deal, sit):
    ana, _, caio = deal("red-0 red-1 red-2 red-3", "green-1 green-2 green-3", "yellow-1 yellow-2")
    table = sit(ana)
    table.card("red-0").click()
    table.button(f"Swap with {caio.name}, 2 cards").click()
    table.expect_cards(2, 3, 3)
    expect(table.card("yellow-2")).to_be_visible()
    table.expect_logged(f"You swapped hands with {caio.name}.")


def test_a_pair_stacks_on_a_debt_which_is_then_drawn(deal, sit):
    ana, bia = deal("red-draw2 red-1 red-2", "green-draw2 green-draw2 green-1 green-2")
    mine, hers = sit(ana), sit(bia)
    mine.card("red-draw2").click()
    expect(hers["state"]).to_contain_text("Debt: +2")
    hers.card("green-1").click()
    expect(hers["toast"]).to_have_text("That card does not answer this debt. Draw what you owe.")
    hers.card("green-draw2").click()
    hers.button("Play the pair").click()
    mine.button("Draw 6").click()
    hers.expect_cards(8, 2)


def test_a_player_who_forgets_uno_is_caught_on_their_seat(deal, sit):
    ana, bia = deal("red-1 red-2", "green-1 green-2")
    table = sit(bia)
    ana.play("red-1")
    table.seat(0).get_by_role("button", name="Catch!").click()  # Playwright waits out the grace
    table.expect_cards(3, 2)
    table.expect_logged(f"You caught {ana.name} without an UNO call.")


def test_uno_is_called_after_the_play(deal, sit):
    ana, _ = deal("red-1 red-2", "green-1 green-2")
    table = sit(ana, reduced_motion="reduce")
    table.card("red-1").click()
    table.page.locator("#uno.urgent").click()
    expect(table.seat(0).locator(".flag")).to_have_text("UNO!")


@pytest.mark.parametrize("viewport", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
def test_uno_is_armed_while_choosing_a_colour_and_nothing_covers_it(deal, sit, viewport):
    ana, bia = deal("wild red-2", "green-1 green-2")
    table = sit(ana, viewport=viewport)
    table.open_chat()
    assert table["uno"].evaluate(REACHABLE)
    table.card("wild").click()
    table["uno"].click()
    table.button("blue").click()
    table.expect_top("wild")
    assert [event["kind"] for event in bia.view()["log"][0]["events"]] == ["played", "called"]


def test_a_rule_is_explained_only_the_first_time(deal, sit):
    ana, bia = deal("red-7 red-1 red-2", "red-3 green-2 green-3")
    table = sit(bia)
    ana.play("red-7")
    expect(table["tip"]).to_contain_text("While a 7 is on top")
    table.page.reload()
    expect(table.online()["state"]).to_contain_text("Silence")
    expect(table["tip"]).to_be_hidden()
