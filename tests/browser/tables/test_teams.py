"""Two against two, from the form to the rematch."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import axe, layout
from tests.support.pages import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, SMALL_PHONE, TablePage

pytestmark = pytest.mark.slow

HANDS = ("red-1", "green-2 wild", "blue-9 blue-skip", "yellow-7 yellow-1")
OPEN = {"teams": 2, "open_partners": True}


def test_two_friends_arrange_to_play_together_against_bots(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    page = visit("/games/new/", ana)
    page.get_by_label("Seats").select_option("3")
    expect(page.get_by_role("radio", name="Over days")).to_be_hidden()
    page.get_by_role("radio", name=re.compile("^In pairs")).check()
    expect(page.get_by_label("Seats")).to_have_value("4")
    expect(page.get_by_role("radio", name="Over days")).to_be_visible()
    page.get_by_label("Partners see each other’s cards").check()
    axe.check(page)
    page.get_by_role("button", name="Open the table").click()
    table = TablePage(page).online()
    ana.game_id = bia.game_id = int(re.search(r"games/(\d+)", page.url)[1])
    bia.post("join", invite=ana.view()["invite"])
    guests_room = visit(f"/games/{bia.game_id}/", bia)
    expect(table["next-step"]).to_contain_text("It takes 2 more players")
    table.press(table.button("Add 2 bots"))

    page.get_by_role("radio", name=f"Move {bia.name}").check()
    axe.check(page)
    table.press(table.button("Change places with Capivara"))
    for each in (page, guests_room):
        expect(each.get_by_role("region", name="Team A").locator("b")).to_have_text([ana.name, bia.name])
    table.online().press(table["start"])
    expect(table.seat(2)).to_contain_text("your partner")
    expect(table["partner-hands"].locator(".card")).to_have_count(7)


def test_a_partner_is_marked_cannot_be_caught_and_shares_the_win(deal, sit):
    ana, bia, caio, duda = deal(*HANDS, rules={"teams": 2})
    partners, rivals = sit(caio), sit(bia)
    expect(partners.page.locator(".seat.partner")).to_have_attribute("data-seat", "0")
    expect(partners.seat(0).locator(".flag")).to_have_text("Partner")
    expect(rivals.button(f"Catch! {ana.name}")).to_be_visible()
    expect(partners.page.locator(".catch:visible")).to_have_count(0)
    expect(partners["partner-hands"]).to_have_count(0)
    axe.check(partners.page)

    ana.play("red-1")
    expect(partners["result-title"]).to_have_text(f"You and {ana.name} won!")
    expect(rivals["result-title"]).to_have_text(f"{ana.name} and {caio.name} won!")
    expect(rivals["standings"].locator(".step")).to_have_text(["1", "2"])
    shared = f"{ana.name} and {caio.name} won at UNO!\n1. {ana.name} and {caio.name}\n2. {bia.name} and {duda.name}\n"
    expect(rivals["share-result-link"]).to_have_attribute("data-shares", shared)
    axe.check(rivals.page)

    partners.press(partners.button("With new partners"))
    team = partners.page.locator(".teams section", has_text=caio.name)
    expect(team.locator("b")).to_have_count(2)
    expect(team).not_to_contain_text(ana.name)
    expect(rivals["rematch"]).to_have_text("Join the rematch")
    expect(rivals["new-partners"]).to_be_hidden()


@pytest.mark.parametrize("viewport", [SMALL_PHONE, PHONE, PHONE_ON_ITS_SIDE, DESKTOP], ids=str)
def test_an_open_hand_of_twenty_fits_and_moves_nothing(deal, sit, viewport):
    twenty = " ".join(f"{color}-{number}" for color in ("green", "blue") for number in range(10))
    ana, _bia, caio, _ = deal("red-1 red-2 red-3", "red-4 red-6", twenty, "red-8 red-8", rules=OPEN)
    table = sit(ana, viewport=viewport, locale="pt-BR", reduced_motion="reduce")
    cards = table["partner-hands"].locator(".card")
    expect(cards).to_have_count(20)
    assert table["partner-hands"].evaluate("row => row.scrollWidth <= row.clientWidth")
    layout.check(table, "an open hand")
    axe.check(table.page)
    before = layout.places(table)
    caio.move("resign")
    expect(cards).to_have_count(0)
    assert layout.places(table) == before


def test_a_spectator_and_a_replay_tell_the_teams_by_letter(small_site, deal, sit, visit):
    ana, *_ = deal(*HANDS, rules=OPEN)
    [zeca] = small_site.players("Zeca")
    zeca.game_id = ana.game_id
    table = sit(zeca)
    assert [table.seat(seat).locator(".team").inner_text() for seat in range(4)] == list("ABAB")
    expect(table["partner-hands"]).to_have_count(0)
    ana.play("red-1")
    replay = visit(f"/games/{ana.game_id}/match/?seat=1", zeca)
    expect(replay.locator("#hands li")).to_have_count(2)
    expect(replay.locator(".seat .team")).to_have_count(4)
