"""When the table asks, and what it must not hide, forget or mistake."""

import re
import time

import pytest
from playwright.sync_api import expect

from games.engine.rules import DECK_ORDER
from tests.support import layout, rigging
from tests.support.axe import check
from tests.support.pages import (
    DESKTOP,
    LARGE_PHONE,
    PHONE,
    REACHABLE,
    SMALL_PHONE,
    TablePage,
    hold_the_first_move,
    middle,
)
from tests.support.services import wait_for

pytestmark = pytest.mark.slow

HANDS = ("red-1 red-2 red-3 red-7", "red-4 red-6 red-8 green-1")
DAYS = {"pace": "days", "turn_seconds": 86_400}
OFFERS = ("plan-offer", "try", "notice-offer")


def test_nothing_is_offered_before_a_first_move_and_a_no_outlives_a_reload(deal, sit):
    ana, bia = deal(*HANDS, turn=1, slap_mode="ahead", **DAYS)
    table = sit(ana)
    expect(table["tell"]).to_be_visible()
    bia.play("red-4")
    expect(table["advice"]).to_be_visible()
    expect(table["prompts"].get_by_role("button")).to_have_count(0)
    table.card("red-1").click()
    for offer in OFFERS:
        table.decline(offer)
        table.page.reload()
        expect(table.online()[offer]).to_be_hidden()
    expect(table["tell"]).to_be_visible()


def test_one_more_offer_follows_playing_for_me_and_the_rest_wait_for_the_next_move(deal, sit):
    ana, bia = deal(*HANDS, slap_mode="ahead", **DAYS)
    table = sit(ana)
    table.card("red-1").click()
    table["plan-on"].click()
    table.decline("try")
    expect(table["plan-open"]).to_be_visible()
    bia.play("red-4")
    table.press(table.card("red-2").and_(table.page.locator(".playable")))
    expect(table["notice-offer"]).to_be_visible()


def test_the_orders_are_reached_without_a_plan_and_a_no_switches_cutting_off(deal, sit):
    ana, _ = deal(*HANDS, **DAYS)
    ana.post("orders", cut=True)
    table = sit(ana)
    table.button("Menu").click()
    table["plan-menu"].click()
    table.page.get_by_label("Make my move when there is only one").uncheck()
    wait_for(lambda: not ana.view()["orders"]["forced"])
    assert ana.view()["plan"] is None
    table.page.keyboard.press("Escape")
    table.card("red-1").click()
    table.decline("plan-offer")
    wait_for(lambda: not ana.view()["orders"]["cut"])


def test_a_long_summary_opens_at_its_newest_move_and_a_reload_of_a_live_game_has_none(deal, sit):
    ana, bia = deal(*["red-1 red-2 red-3 red-4 red-6 red-8"] * 2)
    for card in ("red-1", "red-2", "red-3"):
        ana.play(card)
        bia.play(card)
    table = sit(ana, reduced_motion="reduce")
    lines = table["missed-lines"].get_by_role("listitem")
    expect(table.button("Earlier moves")).to_be_visible()
    assert [line.evaluate(REACHABLE) for line in (lines.first, lines.last)] == [False, True]
    for _ in range(2):
        table.button("Earlier moves").click()
    assert lines.first.evaluate(REACHABLE)

    address = table.page.url
    table.page.goto("/rules/")
    table.page.clock.set_fixed_time(table.page.evaluate("Date.now()") / 1000)  # however slowly the page comes back
    ana.play("red-4")
    table.page.goto(address)
    table.online().expect_top("red-4")
    expect(table["missed"]).to_be_hidden()


@pytest.mark.parametrize("seats", [2, 4, 10])
def test_large_print_never_makes_the_top_card_smaller(deal, sit, small_site, seats):
    ana, *others = players = deal(*["blue-1 blue-2"] * seats)
    table = sit(ana, reduced_motion="reduce")

    def top_card(size):
        table.page.evaluate("size => { document.documentElement.dataset.size = size; }", size)
        table.page.evaluate("dispatchEvent(new Event('resize'))")
        layout.check(table, (size, cards, viewport))
        return table["discard"].bounding_box()["width"]

    for cards in (7, 10, 13, 18):
        small_site.table(
            players, " ".join(list(DECK_ORDER)[:cards]), *["blue-1 blue-2"] * len(others), turn_seconds=600
        )
        table.page.goto(f"/games/{ana.game_id}/")
        expect(table["hand"].get_by_role("button")).to_have_count(cards)
        for viewport in (SMALL_PHONE, PHONE, LARGE_PHONE):
            table.page.set_viewport_size(viewport)
            assert top_card("") <= top_card("large"), (cards, viewport)
            assert table["hand"].evaluate("hand => hand.scrollHeight <= hand.clientHeight + 1")


def test_the_login_link_is_offered_once_after_a_first_move(visit, small_site):
    [bia] = small_site.players("Bia")
    view = bia.open_table(seats=2, public=False)
    page = visit(f"/join/{view['invite']}/")
    page.get_by_label("Your name").fill(name := f"Lia de {bia.name}")
    page.get_by_role("button", name="Take a seat").click()
    wait_for(lambda: len(bia.view()["players"]) == 2)

    def open_a_game():
        game_id = small_site.inside(rigging.rig, [name, bia.name], HANDS, turn_seconds=600, rules={"slap": False})
        page.goto(f"/games/{game_id}/")
        return TablePage(page).online()

    table = open_a_game()
    expect(table["link-offer"]).to_be_hidden()
    table.card("red-1").click()
    expect(table["link-offer"]).to_be_visible()
    layout.check(table, "the login link")
    table.button("Get my link").click()
    expect(table["keep-link"].get_by_role("link", name="Send it to myself")).to_have_attribute(
        "href", re.compile("%2Fback%2F")
    )
    check(page)

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(table["link-offer"]).to_be_visible()
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('link-offer'))") == []
    page.wait_for_function("() => Object.keys(localStorage).some((key) => key.startsWith('link-offer'))")
    page.reload()  # with no answer
    expect(table.online()["link-offer"]).to_be_hidden()
    open_a_game().card("red-1").click()
    table.expect_top("red-1")
    expect(table["link-offer"]).to_be_hidden()


def test_uno_sleeps_until_a_move_could_leave_one_card(deal, sit):
    ana, bia = deal("red-1 red-2 red-3 red-3", HANDS[1])
    table = sit(ana)
    asleep = table["uno"].bounding_box()
    expect(table["uno"]).not_to_contain_class("awake")
    ana.play("red-1")
    table.expect_top("red-1")
    expect(table["uno"]).not_to_contain_class("awake")
    bia.play("red-4")
    expect(table["uno"]).to_contain_class("awake")  # for the pair
    assert table["uno"].bounding_box() == asleep


def test_next_game_leaves_a_pause_in_sight(deal, sit, small_site):
    ana, bia = players = deal(*HANDS, turn=1, **DAYS)
    small_site.table(players, *HANDS, public=False, **DAYS)
    ana.post("pause")
    table = sit(bia)
    table.button("Got it").click()
    expect(table["next-game"]).to_be_visible()
    expect(table["prompt"]).to_have_text("Paused")
    assert [table[note].evaluate(REACHABLE) for note in ("prompt", "standstill", "ticker")] == [True] * 3


def test_the_slap_goes_over_the_reactions_and_an_open_chat(deal, sit):
    ana, bia = deal("red-9 red-1 red-2", HANDS[1])
    mine, hers = sit(ana), sit(bia)
    mine["react"].click()
    hers.open_chat()
    ana.play("red-9")
    for table in (mine, hers):
        expect(table["slap"]).to_be_visible()
        assert table["slap"].evaluate(REACHABLE)
    expect(mine["reactions"]).to_be_hidden()


def test_further_taps_of_a_slap_do_not_reach_the_draw_pile(deal, sit):
    ana, bia = deal("red-9 red-1 red-2", "green-1 green-2")
    table = sit(bia, has_touch=True, reduced_motion="reduce")
    x, y = middle(table["deck"])
    ana.play("red-9")
    ana.move("slap")
    expect(table["slap"]).to_be_visible()
    table.page.evaluate("() => { window.now = performance.now(); performance.now = () => now; }")
    table.page.touchscreen.tap(x, y)
    expect(table["deck"]).to_contain_class("ready")
    cards = len(bia.view()["hand"])
    for step in range(6):  # a hammering finger wanders, and goes on for longer than a second
        table.page.evaluate("now += 300")
        table.page.touchscreen.tap(x, y + (30 if step % 2 else -30))
    table.page.wait_for_timeout(600)
    assert len(bia.view()["hand"]) == cards
    table.page.evaluate("now += 600")
    table.page.touchscreen.tap(x, y)
    wait_for(lambda: len(bia.view()["hand"]) > cards)


def seen_version(name):
    from games.models import Player

    return Player.objects.get(name=name).seen_version


def test_the_summary_tells_a_single_move_a_pause_and_added_time(deal, sit, small_site):
    ana, bia = deal(*HANDS, public=False, **DAYS)

    def come_back():
        table = sit(bia)
        expect(table["missed"]).to_be_visible()
        lines = table["missed-lines"].get_by_role("listitem").all_text_contents()
        wait_for(lambda: small_site.inside(seen_version, bia.name) == ana.view()["version"])
        table.page.context.close()
        return lines

    ana.play("red-1")
    assert come_back() == [f"{ana.name} played a red 1."]
    ana.post("more-time")
    ana.post("pause")
    assert come_back() == [f"{ana.name} gave {bia.name} another 1 day.", f"{ana.name} paused the game."]


def test_a_reload_goes_on_with_the_playback(deal, sit, small_site):
    ana, bia, caio = deal(*HANDS, "red-1 red-2 red-7", turn=1, **DAYS)
    bia.play("red-4")
    caio.play("red-2")
    table = sit(ana, before=hold_the_first_move)
    table.expect_top("red-4")
    wait_for(lambda: small_site.inside(seen_version, ana.name) == ana.view()["version"])
    table.page.reload()
    table.expect_top("red-4")
    table.button("Skip").click()
    table.page.reload()
    expect(table.online()["prompt"]).to_have_text("Your turn")
    expect(table["skip"]).to_be_hidden()


def test_whoever_has_resigned_is_not_said_to_hold_no_cards(deal, sit):
    ana, *_ = deal(*HANDS, "green-2 green-3", **DAYS)
    table = sit(ana)
    ana.move("resign")
    expect(table["advice"]).to_have_text("You resigned. The game goes on.")
    expect(table.seat(0).locator(".count")).to_be_hidden()
    table.page.goto("/")
    expect(table.page.locator("main")).not_to_contain_text("0 cards")


def test_a_mute_is_no_longer_shown_once_it_is_lifted(deal, sit, small_site):
    ana, bia = deal(*HANDS, turn=1)
    [mod] = small_site.players("Mod")
    small_site.inside(rigging.admin_post, mod.name, "moderate", ana.name, action="mute", reason="Rude", hours=24)
    table = sit(ana, viewport=DESKTOP)
    table.say("oi")
    expect(table["chat-note"]).to_contain_text("has muted you")
    expect(table["banners"]).to_contain_text("Rude")
    small_site.inside(rigging.admin_post, mod.name, "moderate", ana.name, action="unmute", reason="Sorry", hours=0)
    bia.play("red-4")  # since that process cannot push
    expect(table["chat-note"]).to_be_empty()
    expect(table["banners"]).not_to_contain_text("muted")


def test_the_lesson_has_no_pause_and_no_clock_and_leads_on_to_where_it_was_taken(small_site, visit):
    [ana] = small_site.players("Ana")
    ana.game_id = ana.post("/lesson")["id"]
    table = TablePage(visit(f"/games/{ana.game_id}/?next=/rules/", ana)).online()
    expect(table.page.get_by_role("link", name="Back")).to_have_attribute("href", "/rules/")
    table.card("red-9").click()
    expect(table["slap"]).to_be_visible()
    expect(table["clock"]).to_be_empty()
    expect(table.page.locator("#pause, #more-time")).to_have_count(0)
    expect(table["menu"]).not_to_contain_text("a turn")
    ana.move("resign")
    expect(table["result"].locator("a, button")).to_have_text(["Continue"])
    table["result"].locator(".primary").click()
    table.page.wait_for_url("**/rules/")


def test_the_menus_switch_makes_cards_and_text_larger(deal, sit):
    ana, _ = deal(*HANDS)
    table = sit(ana, viewport=PHONE, reduced_motion="reduce")

    def sizes():
        text = table["ticker"].evaluate("node => parseFloat(getComputedStyle(node).fontSize)")
        return table.online().card("red-1").locator(".card").bounding_box()["width"], text

    card, text = sizes()
    table.page.clock.set_fixed_time(time.time())  # however soon it comes, a tap that follows one elsewhere is meant
    table.button("Menu").click()
    table.page.get_by_role("switch", name="Large cards and text").click()
    expect(table.page.locator("html")).to_have_attribute("data-size", "large")
    large_card, large_text = sizes()
    assert large_card > 1.2 * card
    assert large_text > 1.1 * text
    table.button("Menu").click()
    table.page.get_by_role("switch", name="Large cards and text", checked=True).click()
    expect(table.page.locator("html")).not_to_have_attribute("data-size", "large")


def test_a_head_start_is_shown_to_all_at_its_seat(deal, sit, small_site):
    ana, bia = deal(*HANDS)
    small_site.inside(rigging.give_head_start, bia.name, 500)
    table = sit(ana, locale="pt-BR")
    expect(table.page.locator(".head-start:visible")).to_have_text(["\N{MINUS SIGN}0,5 s"])
    expect(table.seat(1)).to_contain_text("0,5 s de vantagem no Monte")
    expect(table["menu"]).to_contain_text(f"{bia.name} tem 0,5 s de vantagem")
