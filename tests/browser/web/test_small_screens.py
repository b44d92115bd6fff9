"""On a phone, in Portuguese, whose words are longer."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import rigging

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-2", "red-3 red-4")


def test_an_open_tables_names_have_room_beside_its_button(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table()
    row = visit("/", bia, locale="pt-BR").locator("#open-tables .summary").first
    assert row.bounding_box()["width"] >= 200


def test_the_sites_name_is_whole_beside_a_long_name_and_a_waiting_game(small_site, visit):
    players = small_site.players("Maria_Aparecida", "Bia")
    small_site.table(players, *HANDS, pace="days", turn_seconds=86_400)
    page = visit("/", players[0], locale="pt-BR", viewport={"width": 320, "height": 568})
    expect(page.locator(".brand .waiting")).to_be_visible()
    assert page.locator(".brand img + span").evaluate("name => name.scrollWidth - name.clientWidth") == 0


def test_the_bots_names_fit_their_seats(small_site, sit):
    players = small_site.players("Ana")
    small_site.table(players, *HANDS, "green-1 green-2", "blue-2 blue-6", turn_seconds=600)
    names = sit(players[0], locale="pt-BR").page.locator(".name")
    assert names.evaluate_all("names => names.map(name => name.scrollWidth <= name.clientWidth)") == [True] * 4


def test_the_result_closes_the_chat_and_then_gives_way_to_it(deal, sit):
    ana, bia = deal(*HANDS)
    table = sit(ana)
    table.open_chat()
    bia.move("resign")
    expect(table["result"]).to_be_visible()
    expect(table["chat"]).to_be_hidden()
    table.open_chat()
    expect(table["result"]).to_be_hidden()


def test_a_warning_can_be_dismissed(deal, sit, small_site):
    ana, _ = deal(*HANDS)
    small_site.inside(rigging.warn, ana.name)
    table = sit(ana)
    table["banners"].get_by_role("button").click()
    expect(table.page.locator(".banner")).to_have_count(0)


def test_a_long_turn_shows_its_deadline_and_no_countdown(deal, sit):
    ana, _ = deal(*HANDS, pace="days", turn_seconds=86_400)
    expect(sit(ana, locale="pt-BR")["clock"]).to_have_text(re.compile(r"^até .+ \d\d?:\d\d$"))
