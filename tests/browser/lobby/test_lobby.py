import pytest
from playwright.sync_api import expect

from tests.support import rigging

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def test_an_open_lobby_shows_a_new_turns_time(deal, visit, small_site):
    ana, bia = deal(*HANDS, pace="days", turn_seconds=8 * 3600, cut_seconds=3)
    small_site.inside(rigging.set_user, bia.name, quiet_from=0, quiet_until=0)
    page = visit("/", bia)
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    ana.play("red-1")
    expect(page.locator("#my-games .outcome")).to_contain_text("8 hours left")


def test_a_bad_value_in_the_folded_part_of_the_form_is_shown(small_site, visit):
    [ana] = small_site.players("Ana")
    page = visit("/games/new/", ana)
    page.get_by_text("Slap and cut windows").click()
    page.get_by_label("Seconds to slap").fill("999")
    page.get_by_text("Slap and cut windows").click()
    page.get_by_role("button", name="Open the table").click()
    expect(page.get_by_label("Seconds to slap")).to_be_focused()


def test_a_running_game_has_a_small_preview_and_its_table_opens_with_no_toast(deal, visit, sit):
    ana, _ = deal(*HANDS)
    assert 50 < visit("/", ana).locator(".table-preview").bounding_box()["width"] < 200
    assert sit(ana)["toast"].is_hidden()
