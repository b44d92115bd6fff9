"""Nobody is left waiting at a page that no longer tells the truth."""

import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.groups import Circle
from tests.support.pages import TablePage

pytestmark = pytest.mark.slow


COUNT_WAKE_LOCKS = """
  window.locks = 0;
  const request = async () => (window.locks++, { release: async () => window.locks-- });
  Object.defineProperty(navigator, "wakeLock", { value: { request } });
"""
AS_AN_INSTALLED_IPHONE_APP = """
  navigator.standalone = true;
  navigator.share = async ({ files: [file] }) => { window.shared = [file.name, await file.text()]; };
"""


def group_page(visit, group, player, **options):
    page = visit(f"{group.path}/", player, **options)
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    return page


def test_someone_who_has_long_touched_nothing_is_still_taken_to_their_round(visit, small_site):
    group = Circle(*(people := small_site.players("Ana", "Bia")))
    page = group_page(visit, group, people[1])
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 300_000; }")
    group.deal()
    expect(page.locator("#hand [data-card]")).to_have_count(7)


def test_a_removed_members_open_page_says_so(visit, small_site, errors):
    group = Circle(*(people := small_site.players("Ana", "Bia")))
    page = group_page(visit, group, people[1])
    group.post("remove", name=people[1].name)
    expect(page.locator("#banners")).to_contain_text("An organiser has removed you")
    expect(page.get_by_text("You are in.")).to_have_count(0)
    errors[:] = [error for error in errors if "404" not in error]


def test_the_result_stops_offering_a_rematch_that_has_started(deal, sit):
    ana, bia, caio = deal("red-1", "red-2", "red-3", public=False)
    ana.play("red-1")
    page = sit(caio)
    expect(page.page.locator("body")).to_have_attribute("data-site", "online")
    again = ana.post("rematch")["id"]
    bia.post("rematch")
    expect(page["rematch"]).to_have_text("Join the rematch")
    ana.post(f"/games/{again}/start")
    expect(page["rematch-missed"]).to_be_visible()
    expect(page["rematch"]).to_be_hidden()


def test_a_series_goes_on_after_a_failed_request_and_a_change_of_language_stays_in_it(deal, sit, errors):
    ana, _ = deal("red-1", "red-2", series={"wins": 2})
    page = sit(ana)
    page.page.route(re.compile(r"/games/\d+/$"), lambda route: route.abort(), times=1)
    page.card("red-1").click()
    expect(page.page.locator("#hand [data-card]")).to_have_count(7)
    assert "ERR_FAILED" in errors.pop()
    page.page.locator('[data-opens="menu"]').click()
    page.button("Português").click()
    expect(page.page.locator("html")).to_have_attribute("lang", "pt-br")
    assert page.page.url.endswith(f"/games/{ana.view()['series']['next']}/")


def test_a_series_that_a_resignation_ends_crowns_and_shares_whom_its_headline_names(deal, sit, small_site):
    ana, bia, caio = deal("red-1", "red-2", "red-3", series={"wins": 3})
    page = sit(caio)
    ana.play("red-1")
    expect(page.page.locator("#hand [data-card]")).to_have_count(7)
    for player in (ana, bia, caio):
        player.game_id = player.view()["series"]["next"]
    small_site.inside(
        rigging.lay_out, ana.game_id, {ana.name: "red-2", bia.name: "red-1", caio.name: "red-3"}, bia.name
    )
    small_site.inside(rigging.send_away, ana.game_id, 1)
    ana.move("resign")  # who leads, while Bia's stand-in wins the game
    expect(page["result-title"]).to_have_text("You won the series!")
    crowned = page.page.locator("#standings .winner .face use").get_attribute("href")
    assert crowned.endswith(f"#{caio.view()['players'][2]['avatar']}")
    expect(page["standings"].locator("li").first).to_contain_text(caio.name)
    link = unquote(page["share-result-link"].get_attribute("href"))
    assert link.startswith(f"https://api.whatsapp.com/send?text={caio.name} won at UNO!\n1. {caio.name}\n")


@pytest.mark.parametrize(("pace", "locks"), [("live", 1), ("days", 0)])
def test_a_live_room_and_game_keep_the_screen_awake_until_the_end(visit, small_site, pace, locks):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, pace=pace, public=False)
    page = TablePage(visit(f"/games/{ana.game_id}/", ana, lambda page: page.add_init_script(COUNT_WAKE_LOCKS))).online()
    assert page.page.evaluate("locks") == locks
    ana.post("start")
    expect(page.page.locator("#hand [data-card]")).to_have_count(7)
    assert page.page.evaluate("locks") == locks
    bia.move("resign")
    expect(page["result"]).to_be_visible()
    assert page.page.evaluate("locks") == 0


def test_the_installed_iphone_app_hands_a_download_to_the_share_sheet(visit, small_site):
    [ana] = small_site.players("Ana")
    page = visit("/settings/", ana, lambda page: page.add_init_script(AS_AN_INSTALLED_IPHONE_APP))
    page.get_by_text("Account", exact=True).click()
    page.get_by_role("link", name="Download my data").click()
    name, text = page.evaluate(
        "async () => { while (!window.shared) await new Promise(requestAnimationFrame); return shared; }"
    )
    assert (name, ana.name in text) == ("uno-account.json", True)


def test_text_past_a_limit_stays_in_its_field_which_says_so(visit, small_site):
    [ana] = small_site.players("Ana")
    page = visit("/groups/new/", ana)
    field = page.get_by_label("The group’s name")
    field.focus()
    page.keyboard.insert_text("x" * 70)
    expect(field).to_have_value("x" * 70)
    assert field.evaluate("field => field.validationMessage") == "Use at most 60 characters. (70)"
    field.fill("x" * 60)
    page.get_by_role("button", name="Make the group").click()
    expect(page.locator("h1")).to_have_text("x" * 60)
