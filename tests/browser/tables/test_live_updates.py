from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.pages import DESKTOP, REACHABLE

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")
PASSWORD = "tapa no monte"


def test_the_swap_chooser_follows_a_hand_that_is_caught(deal, sit):
    ana, bia, caio = deal("red-0 red-1 red-2", "green-1", "green-2 green-3")
    table = sit(ana)
    table.card("red-0").click()
    expect(table.seat(1).locator(".swap")).to_have_accessible_name(f"Swap with {bia.name}, 1 card")
    caio.move("catch", target=1)
    expect(table.seat(1).locator(".swap")).to_have_accessible_name(f"Swap with {bia.name}, 3 cards")


def test_a_refused_button_is_told_clear_of_a_catch_and_then_goes(deal, sit, small_site):
    ana, _ = deal("red-1 red-2", "green-1", public=False)
    small_site.inside(rigging.warn, ana.name)
    table = sit(ana)
    table["resume"].evaluate("form => form.submit()")
    expect(table["toast"]).to_contain_text("not under a pause")
    assert table.online().seat(1).locator(".catch").evaluate(REACHABLE)
    expect(table["toast"]).to_be_hidden()


def test_a_vacation_is_no_longer_told_once_it_is_over(small_site, sit):
    ana, bia = players = small_site.players("Ana", "Bia")
    small_site.inside(rigging.set_user, bia.name, vacation_until=datetime.now(UTC) + timedelta(hours=1))
    small_site.table(players, *HANDS, pace="days", turn=1)
    table = sit(ana, before=lambda page: page.clock.install())
    expect(table["standstill"]).to_contain_text("On vacation until")
    table.page.clock.fast_forward("01:01:00")
    expect(table["standstill"]).to_be_hidden()
    expect(table.seat(1).locator(".flag")).to_be_hidden()


def test_a_closed_accounts_name_leaves_an_open_table(deal, sit, visit, small_site):
    ana, bia, _ = deal(*HANDS, "green-1 green-2")
    table = sit(bia, viewport=DESKTOP)
    ana.play("red-1")
    ana.post("chat", text="tchau")
    ana.cookie = small_site.inside(rigging.give_password, ana.name, PASSWORD)
    page = visit("/settings/close/", ana)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Close my account").click()
    table.expect_logged("Anon played a red 1.")
    expect(table.seat(0).locator(".name")).to_have_text("Anon")
    assert ana.name not in table["table"].inner_text()


def test_someone_sent_away_is_not_blamed_and_someone_replaced_is_not_called(deal, sit, visit, small_site):
    ana, _ = deal(*HANDS, turn=1, public=False)
    small_site.inside(rigging.send_away, ana.game_id, 0)
    expect(sit(ana)["away"]).to_contain_text("A bot has been taking your turns")

    ana, _ = deal("red-1 red-2", "red-3 red-4", cut_seconds=10, turn=1)
    [mod] = small_site.players("Mod")
    small_site.inside(rigging.make_moderator, mod.name)
    admin = visit(f"/admin/games/game/{ana.game_id}/change/", mod)
    admin.get_by_label("Reason:").fill("Stalling")
    admin.get_by_label("Player to replace").select_option(ana.name)
    admin.get_by_role("button", name="Replace with a bot").click()
    expect(sit(ana)["prompt"]).to_have_text("A bot has your seat")


def test_a_pause_makes_talk_free_and_any_player_is_offered_to_lift_it(deal, sit):
    ana, bia = deal("red-7 red-1 red-2", "red-3 red-4", public=False)
    table = sit(bia, viewport=DESKTOP, before=lambda page: page.clock.install())
    ana.play("red-7")
    expect(table["chat-send"]).to_have_text("Send +1")
    ana.post("pause")
    expect(table["chat-send"]).to_have_text("Send")
    expect(table.button("Resume")).to_be_hidden()
    table.page.clock.fast_forward("05:01")
    expect(table.button("Resume")).to_be_visible()


def test_the_result_ranks_as_the_stored_one_does(deal, sit, small_site):
    ana, bia, caio, dee = deal("red-1", "green-1", "green-2 green-3 green-4", "blue-2")
    small_site.inside(rigging.send_away, ana.game_id, 1)
    dee.move("resign")
    ana.play("red-1")
    expect(sit(ana)["result"].get_by_role("listitem")).to_have_text(
        [f"{ana.name}winner1", f"{caio.name}3 cards2", f"{bia.name}away3", f"{dee.name}resigned4"]
    )
