import re

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.forms import page_of
from tests.support.pages import BadLine, TablePage
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-1 red-2 red-3 red-4", "red-6 red-8 green-1 green-2")


@pytest.fixture
def line():
    return BadLine()


@pytest.mark.parametrize("loses", ["loses_up", "loses_down"])
@pytest.mark.parametrize("recovery", ["by itself", "by a reload"])
def test_an_unanswered_move_is_sent_again_under_its_id_and_lands_once(deal, sit, line, loses, recovery):
    ana, _ = deal(*HANDS)
    table = sit(ana, before=line.install)
    setattr(line, loses, True)
    table.card("red-2").click()
    wait_for(lambda: table.page.evaluate("true") and line.move_ids)
    table.card("red-3").click()
    expect(table["toast"]).to_have_text("Your last move is still on its way.")
    expect(table.card("red-2")).to_contain_class("chosen")
    setattr(line, loses, False)
    if recovery == "by a reload":
        table.page.reload()
    table.expect_cards(4, 4)
    wait_for(lambda: table.page.evaluate("true") and len(line.move_ids) == 2)
    assert line.move_ids[0] == line.move_ids[1]
    expect(table["toast"]).to_be_hidden()


def test_a_dropped_line_says_so_and_catches_up(deal, sit, line):
    ana, bia = deal(*HANDS)
    table = sit(bia, before=line.install)
    line.loses_down = True
    line.drop()
    expect(table["offline"]).to_contain_text("Reconnecting")
    ana.play("red-2")
    bia.play("red-6")
    ana.post("chat", text="anyone there?")
    ana.play("red-3")
    line.loses_down = False
    line.drop()
    expect(table["offline"]).to_be_hidden()
    table.expect_top("red-3")
    expect(table["missed-lines"].get_by_role("listitem")).to_have_count(3)
    expect(table["unread"]).to_have_text("1")


def test_coming_back_shows_what_happened_since_the_last_visit(deal, sit):
    ana, bia, caio = deal("red-1 red-2 red-3", "red-4 red-6 red-8", "red-skip red-7 green-1 green-2")
    watcher, first_visit = sit(bia), sit(ana)
    expect(watcher.seat(0).locator(".dot")).to_contain_class("connected")
    first_visit.card("red-1").click()
    first_visit.expect_top("red-1")
    first_visit.page.context.close()
    expect(watcher.seat(0).locator(".dot")).not_to_contain_class("connected")
    bia.play("red-4")
    caio.play("red-skip")

    on_another_phone = sit(ana)
    expect(on_another_phone["missed-lines"].get_by_role("listitem")).to_have_text(
        [f"{bia.name} played a red 4.", f"{caio.name} played a red skip. You lost the turn."]
    )
    on_another_phone.page.reload()
    expect(on_another_phone.online()["missed"]).to_be_hidden()


def test_a_second_tab_shares_the_seat(deal, sit):
    ana, bia = deal(*HANDS)
    first = sit(ana)
    second = TablePage(first.page.context.new_page())
    second.page.goto(first.page.url)
    second.online().card("red-2").click()
    first.expect_top("red-2")
    second.page.close()
    bia.play("red-6")
    first.card("red-3").and_(first.page.locator(".playable")).click()
    first.expect_cards(3, 3)
    expect(first.seat(0).locator(".dot")).to_contain_class("connected")


def test_a_wrong_clock_on_the_phone_changes_nothing(deal, sit):
    ana, _ = deal(*HANDS)
    table = sit(ana, before=lambda page: page.clock.set_system_time("2001-01-01T00:00:00"))
    expect(table["clock"]).to_have_text(re.compile(r"^9:\d\d$"))


def test_a_plan_whose_answer_was_lost_still_shows(deal, sit, line):
    ana, _ = deal(*HANDS, pace="days")
    table = sit(ana, before=line.install)
    table.card("red-2").click()
    expect(table["plan-on"]).to_be_visible()
    line.loses_down = True
    table["plan-on"].click()
    wait_for(lambda: table.page.wait_for_timeout(50) or ana.view()["plan"])
    expect(table["offline"]).to_be_visible()
    line.loses_down = False
    expect(table.page.locator("[data-planned]")).to_have_count(4)


def test_a_try_is_not_begun_late_by_a_line_that_comes_back(deal, sit, line):
    ana, _ = deal(*HANDS, pace="days", slap_mode="ahead")
    table = sit(ana, before=line.install)
    table.card("red-2").click()
    table.decline("plan-offer")
    line.loses_up = line.loses_down = True  # or it would be back too soon for the test to see it go
    table.press(table.button("Take my slap"))
    expect(table["offline"]).to_be_visible()
    line.loses_up = line.loses_down = False
    table.online().button("Menu").click()
    table["plan-menu"].click()
    table.button("Turn on").click()
    expect(table.page.locator("[data-planned]")).to_have_count(4)
    assert ana.view()["reflex"] == "ready"


KEEP_SOCKETS = """
  window.sockets = [];
  window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };
"""


def test_a_move_made_while_the_socket_closes_goes_by_the_next_one(deal, sit, errors):
    ana, _ = deal(*HANDS)
    table = sit(ana, before=lambda page: page.add_init_script(KEEP_SOCKETS))
    table.card("red-2").evaluate("card => { sockets.forEach((socket) => socket.close()); card.click(); }")
    table.expect_top("red-2")
    assert errors == []


@pytest.mark.parametrize("noticed_by", ["the next change", "a heartbeat"])
def test_a_page_that_lost_one_frame_of_changes_puts_itself_right(deal, sit, line, noticed_by):
    ana, bia = deal(*HANDS)
    table = sit(bia, before=line.install)
    line.loses_down = True
    ana.play("red-2")
    wait_for(lambda: table.page.wait_for_timeout(50) or "red-2" in "".join(line.lost))
    line.loses_down = False
    if noticed_by == "a heartbeat":
        table.page.evaluate("dispatchEvent(new Event('online'))")
    else:
        ana.post("chat", text="Sua vez")
    table.expect_logged(f"{ana.name} played a red 2.")
    table.online().card("red-6").click()
    wait_for(lambda: ana.view()["top"] == "red-6")


def test_a_table_has_one_socket_and_fetches_nothing_until_there_is_a_banner_to_show(deal, sit, visit, small_site):
    ana, bia, mod = *deal(*HANDS), *small_site.players("Mod")
    sockets, fetched = [], []
    table = sit(bia, before=lambda page: page.on("websocket", lambda socket: sockets.append(socket.url)))
    expect(table.page.locator("body")).to_have_attribute("data-site", "online")
    table.page.on("request", lambda request: request.resource_type == "fetch" and fetched.append(request.url))
    ana.play("red-2")
    table.expect_logged(f"{ana.name} played a red 2.")
    bia.play("red-6")
    ana.play("red-3")
    table.expect_logged(f"{ana.name} played a red 3.")
    assert (len(sockets), fetched) == (1, [])

    small_site.inside(rigging.make_moderator, mod.name)
    admin = visit(f"/admin/{small_site.inside(page_of, bia.name)}/change/", mod)
    admin.get_by_label("Reason:").fill("Be kind")
    admin.get_by_role("button", name="Warn").click()
    expect(table["banners"]).to_contain_text("Be kind")
    admin.get_by_label("Reason:").fill("Wrong player")
    admin.get_by_role("button", name="Withdraw").click()
    expect(table["banners"]).not_to_contain_text("Be kind")
