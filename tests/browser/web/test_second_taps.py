"""Second taps and held keys. The waits are real, since the time between two taps is the subject."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.pages import DESKTOP, LARGE_PHONE, middle
from tests.support.players import cards

pytestmark = pytest.mark.slow


PASSWORD = "tapa no monte"


def tap_twice(page, locator, apart_ms=200):
    locator.scroll_into_view_if_needed()
    spot = middle(locator)
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(apart_ms)
    page.touchscreen.tap(*spot)


def settled(table, player):
    """The player's view, once whatever the page sent has been answered."""
    table.page.wait_for_timeout(600)
    return player.view()


def test_a_second_tap_does_not_play_the_card_that_slid_under_the_finger(deal, sit):
    ana, _ = deal("red-1 red-2 red-3 red-skip red-reverse red-draw2 blue-5", "green-1 green-2")
    table = sit(ana, has_touch=True)
    tap_twice(table.page, table.card("red-skip"))
    assert cards(settled(table, ana)) == [6, 2]
    table.card("red-reverse").tap()
    table.expect_top("red-reverse")


def test_nor_does_one_that_comes_just_after_a_slow_answer(deal, sit):
    ana, _ = deal("red-1 red-2 red-3 red-skip red-reverse red-draw2 blue-5", "green-1 green-2")
    held = []

    def hold_moves(page_end):
        server = page_end.connect_to_server()
        page_end.on_message(lambda frame: held.append((server, frame)) if '"move"' in frame else server.send(frame))

    table = sit(ana, has_touch=True, before=lambda page: page.route_web_socket(re.compile("/ws/games"), hold_moves))
    spot = middle(table.card("red-skip"))
    table.page.touchscreen.tap(*spot)
    table.page.wait_for_timeout(900)
    held[0][0].send(held[0][1])
    table.page.wait_for_function("() => document.querySelectorAll('#hand button').length === 6")
    table.page.touchscreen.tap(*spot)
    settled(table, ana)
    assert len(held) == 1


@pytest.mark.parametrize("control", ["deck", "draw"])
def test_a_debt_is_drawn_and_no_card_more(deal, sit, control):
    ana, bia = deal("red-draw2 red-1 red-2", "green-1 green-2")
    ana.play("red-draw2")
    table = sit(bia, has_touch=True, reduced_motion="reduce")
    tap_twice(table.page, table[control])
    assert cards(settled(table, bia)) == [2, 4]


def test_uno_stays_armed_and_ready_is_no_false_start(deal, sit):
    ana, _ = deal("red-9 red-1 red-2", "green-1 green-2", pace="days", reflex_slap=True)
    table = sit(ana, has_touch=True, viewport={"width": 844, "height": 390})
    tap_twice(table.page, table["uno"])
    expect(table["uno"]).to_have_attribute("aria-pressed", "true")
    table.card("red-9").tap()
    expect(table["ready"]).to_be_visible()
    tap_twice(table.page, table["ready"])
    assert not settled(table, ana)["players"][0]["slapped"]


@pytest.mark.parametrize(("card", "left"), [("red-skip", 3), ("wild", 4)])
def test_a_held_enter_plays_one_card_and_names_no_colour(deal, sit, card, left):
    ana, _ = deal("red-skip red-reverse red-draw2 wild", "green-1 green-2")
    table = sit(ana)
    table.card(card).focus()
    for _ in range(12):
        table.page.keyboard.down("Enter")
        table.page.wait_for_timeout(80)
    table.page.keyboard.up("Enter")
    assert cards(settled(table, ana))[0] == left


def submit_twice(page, button):
    """The second press makes the browser drop the first request, which the server has already begun."""
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 30); }")


def test_sign_up_open_a_table_make_a_token_and_close_each_twice(visit):
    page = visit("/accounts/signup/")
    page.get_by_label("Username").fill("Apressada")
    page.get_by_label("Password").fill(PASSWORD)
    submit_twice(page, page.get_by_role("button", name="Sign up"))
    page.get_by_role("link", name="New table").click()
    submit_twice(page, page.get_by_role("button", name="Open the table"))
    page.get_by_role("link", name="UNO").click()
    expect(page.locator("#my-games a")).to_have_count(1)

    page.goto("/settings/tokens/")
    page.get_by_label("What is it for?").fill("Mine")
    submit_twice(page, page.get_by_role("button", name="Make a token"))
    page.get_by_label("Password").fill(PASSWORD)
    submit_twice(page, page.get_by_role("button", name="Confirm"))
    secret = page.locator(".secret").inner_text()
    page.wait_for_load_state()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(page.locator(".secret")).to_have_count(0)
    assert page.request.get("/api/v1/me", headers={"Authorization": f"Bearer {secret}"}).ok

    page.goto("/settings/close/")
    page.get_by_label("Password").fill(PASSWORD)
    submit_twice(page, page.get_by_role("button", name="Close my account"))
    expect(page.get_by_role("status")).to_have_text("Your account is closed.")


def test_going_back_and_pressing_again_is_a_new_request(small_site, visit):
    [ana] = small_site.players("Ana")
    page = visit("/", ana)
    for _ in range(2):
        page.get_by_role("button", name="Play against bots").click()
        expect(page.locator("#table")).to_be_visible()
        page.go_back()
    assert len(ana.get("/games")["items"]) == 2


def test_a_turn_is_timed_out_once(deal, visit, small_site):
    ana, *_ = deal("red-1 red-2", "red-3 red-4", "red-6 red-8")
    [mod] = small_site.players("Mod")
    small_site.inside(rigging.make_moderator, mod.name)
    page = visit(f"/admin/games/game/{ana.game_id}/change/", mod)
    page.get_by_label("Reason:").fill("Asleep")
    submit_twice(page, page.get_by_role("button", name="Time out the turn"))
    expect(page.locator(".messagelist li")).to_have_text(["Done: Time out the turn."])
    assert cards(ana.view()) == [3, 2, 2]


def test_a_second_tap_does_not_press_the_button_that_the_next_page_has_there(small_site, visit):
    [ana] = small_site.players("Ana")
    for _ in range(3):
        small_site.inside(rigging.warn, ana.name)
    page = visit("/rules/", ana, has_touch=True, viewport=DESKTOP)
    page.clock.set_fixed_time(2_000_000_000)  # however slowly the next page comes
    spot = middle(page.get_by_role("button", name="Got it").first)
    with page.expect_navigation():
        page.touchscreen.tap(*spot)
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(600)
    expect(page.locator(".banner")).to_have_count(2)
    page.clock.set_fixed_time(2_000_000_001)
    with page.expect_navigation():
        page.touchscreen.tap(*spot)
    expect(page.locator(".banner")).to_have_count(1)


def test_a_second_tap_on_start_reaches_nothing_at_the_table(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia)
    page = visit(f"/games/{ana.game_id}/", ana, has_touch=True, viewport=LARGE_PHONE)
    page.evaluate("performance.now = () => 1; window.clicks = 0; document.addEventListener('click', () => clicks++)")
    page.locator("#start").scroll_into_view_if_needed()
    spot = middle(page.locator("#start"))
    page.touchscreen.tap(*spot)
    expect(page.locator("#hand button")).to_have_count(7)
    page.touchscreen.tap(*spot)
    assert page.evaluate("clicks") == 1


def test_space_twice_leaves_uno_armed(deal, sit):
    ana, _ = deal("red-1 red-2", "green-1 green-2")
    table = sit(ana)
    table["uno"].focus()
    table.page.evaluate("performance.now = () => 1")
    for _ in range(2):
        table.page.keyboard.press("Space")
    expect(table["uno"]).to_have_attribute("aria-pressed", "true")
