"""From the form for a new table to its deal."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.axe import check
from tests.support.pages import REACHABLE, TablePage
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def form(small_site, visit):
    [ana] = small_site.players("Ana")
    return visit("/games/new/", ana)


def tile(page, name):
    return page.get_by_role("radio", name=re.compile(f"^{name}"))


def test_the_kinds_the_presets_and_the_switches_follow_each_other(form):
    expect(form.get_by_label("How many games")).to_be_hidden()
    tile(form, "No hurry").check()
    form.get_by_text("More options").click()
    form.get_by_label("Classic: as printed").check()
    form.get_by_text("Each rule").click()
    expect(form.get_by_label("Free draw")).to_be_checked()
    form.get_by_label("Finish on a number").check()
    expect(form.get_by_label("Our own")).to_be_checked()
    expect(form.locator("[name=kind]:checked")).to_have_count(0)
    check(form)
    form.get_by_label("Finish on a number").uncheck()
    expect(form.get_by_label("Classic: as printed")).to_be_checked()
    form.get_by_label("Brazilian: slap").check()
    expect(tile(form, "No hurry")).to_be_checked()


def test_a_setting_that_is_changed_after_a_kind_is_the_one_that_counts(small_site, visit):
    [ana] = small_site.players("Ana")
    form = visit("/games/new/", ana)
    tile(form, "A little each day").check()
    form.get_by_text("More options").click()
    for_four = form.locator("#estimate").inner_text()
    form.get_by_label("Seats").select_option("10")
    expect(form.locator("#estimate")).not_to_have_text(for_four)
    form.locator("#id_days_turn").select_option(label="3 days")
    form.get_by_role("button", name="Open the table").click()
    expect(form.locator("#settings")).to_contain_text("Over days · 3 days a turn")

    form.get_by_text("More options").click()
    form.get_by_text("Cancel the table").click()
    check(form)
    ana.game_id = int(form.url.split("/")[-2])
    assert ana.view()["status"] == "waiting"
    form.get_by_role("button", name="Yes, cancel it").click()
    wait_for(lambda: ana.view()["status"] == "abandoned")


def test_a_bad_value_in_the_folded_part_of_the_form_is_shown(form):
    form.get_by_text("More options").click()
    form.get_by_label("Seconds to slap").fill("999")
    form.get_by_text("More options").click()
    form.get_by_role("button", name="Open the table").click()
    expect(form.get_by_label("Seconds to slap")).to_be_focused()


def test_an_invitation_appears_in_the_guests_lobby(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(public=False, seats=2, start_when_full=True)
    room, lobby = visit(f"/games/{ana.game_id}/", ana), visit("/", bia)
    expect(room.get_by_role("link", name="Invite friends")).to_have_attribute(
        "href", re.compile(r"^https://api.whatsapp.com/send.*%2Fjoin%2F")
    )
    expect(lobby.locator("body")).to_have_attribute("data-site", "online")
    room.get_by_text("More options").click()
    room.get_by_label("Invite by username").fill(bia.name)
    room.get_by_role("button", name="Invite", exact=True).click()
    lobby.get_by_role("button", name="Accept").click()
    for page in (room, lobby):
        expect(page.locator("#hand [data-card]")).to_have_count(7)


def test_start_takes_over_from_inviting_and_covers_nobody_who_sits_down(small_site, visit):
    ana, *guests = small_site.players("Ana", *"BCDEFGHIJ")
    invite = ana.open_table(public=False, seats=10)["invite"]
    page = TablePage(visit(f"/games/{ana.game_id}/", ana)).online().page
    expect(page.locator(".primary")).to_have_text("Invite friends")
    for count, guest in enumerate(guests, 2):
        guest.post(f"/games/{ana.game_id}/join", invite=invite)
        expect(page.locator("#seats .face")).to_have_count(count)
        expect(page.locator(".primary")).to_have_text("Start the game")
        newest = page.locator("#seats li", has_text=guest.name)
        assert newest.locator(".face").evaluate(REACHABLE)
        seat = newest.bounding_box()
        assert seat["y"] + seat["height"] <= page.locator("#start").bounding_box()["y"]
    check(page)


def test_a_tap_on_a_free_seat_gives_it_to_a_bot(small_site, visit):
    [ana] = small_site.players("Ana")
    ana.open_table(public=False)
    page = visit(f"/games/{ana.game_id}/", ana)
    page.get_by_role("button", name="Add a bot").click()
    expect(page.locator("#seats")).to_contain_text("Capivara")
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator("#hand [data-card]")).to_have_count(7)
