"""A page that stays open says what is true now, and all of it can be seen."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.pages import DESKTOP, LARGE_PHONE, PHONE, REACHABLE, WHOLE

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")
PASSWORD = "tapa no monte"


def test_an_open_lobby_shows_a_new_turns_time(deal, visit, small_site):
    ana, bia = deal(*HANDS, pace="days", turn_seconds=8 * 3600, cut_seconds=3)
    small_site.inside(rigging.set_user, bia.name, quiet_from=0, quiet_until=0)
    page = visit("/", bia)
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    ana.play("red-1")
    expect(page.locator("#my-games .outcome")).to_contain_text("8 hours left")


def test_the_swap_chooser_follows_a_hand_that_is_caught(deal, sit):
    ana, bia, caio = deal("red-0 red-1 red-2", "green-1", "green-2 green-3")
    table = sit(ana)
    table.card("red-0").click()
    expect(table["choices"].get_by_role("button", name=bia.name)).to_have_text(f"{bia.name} 1 card")
    caio.move("catch", target=1)
    expect(table["choices"].get_by_role("button", name=bia.name)).to_have_text(f"{bia.name} 3 cards")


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
    expect(table["standstill"]).to_contain_text("is on vacation until")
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
    table.button("Menu").click()
    expect(table.button("Resume")).to_be_hidden()
    table.page.clock.fast_forward("05:01")
    expect(table.button("Resume")).to_be_visible()


def test_the_result_ranks_as_the_stored_one_does(deal, sit, small_site):
    ana, bia, caio, dee = deal("red-1", "green-1", "green-2 green-3 green-4", "blue-2")
    small_site.inside(rigging.send_away, ana.game_id, 1)
    dee.move("resign")
    ana.play("red-1")
    expect(sit(ana)["standings"].get_by_role("listitem")).to_have_text(
        [f"{ana.name}winner", f"{caio.name}3 cards", f"{bia.name}away", f"{dee.name}resigned"]
    )


@pytest.mark.parametrize("viewport", [PHONE, LARGE_PHONE], ids=str)
@pytest.mark.parametrize("seats", [4, 10])
def test_a_slaps_result_is_whole_in_portuguese(deal, sit, viewport, seats):
    ana, *others = deal("red-9 red-1 red-2", *["green-1 green-2"] * (seats - 1))
    table = sit(ana, locale="pt-BR", viewport=viewport)
    ana.play("red-9")
    for player in (*others, ana):
        player.move("slap")
    expect(table["ticker"]).to_contain_text("perdeu o Monte")
    parts = [table["ticker"], *table.page.locator(".flag:visible").all()]
    assert [part.evaluate(WHOLE) for part in parts] == [True] * (seats + 1)


@pytest.mark.parametrize("locale", ["en-GB", "pt-BR"])
def test_answer_or_draw_is_seen_by_whoever_owes(deal, sit, locale):
    ana, bia = deal("red-draw2 red-1 red-2", "blue-draw2 green-2")
    ana.play("red-draw2")
    table = sit(bia, locale=locale)
    expect(table["prompt"]).to_have_text(re.compile("answer or draw|rebata ou compre"))
    assert table["prompt"].evaluate(WHOLE)
    assert table["draw"].evaluate(REACHABLE)


def test_the_two_factor_secret_is_whole(small_site, visit):
    [ana] = small_site.players("Ana")
    ana.cookie = small_site.inside(rigging.give_password, ana.name, PASSWORD)
    page = visit("/accounts/2fa/totp/activate/", ana)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#authenticator_secret")).to_have_text(re.compile("^[A-Z2-7]{32}$"))
    assert page.locator("#authenticator_secret").evaluate(WHOLE)


def test_a_tablet_that_is_turned_with_the_chat_open_shows_the_result(deal, sit):
    ana, bia = deal(*HANDS)
    bia.move("resign")
    table = sit(ana, viewport={"width": 820, "height": 1180})
    table.open_chat()
    table.page.set_viewport_size({"width": 1180, "height": 820})
    expect(table["result"]).to_be_visible()


def test_a_bad_value_in_the_folded_part_of_the_form_is_shown(small_site, visit):
    [ana] = small_site.players("Ana")
    page = visit("/games/new/", ana)
    page.get_by_text("Slap and cut windows").click()
    page.get_by_label("Seconds to slap").fill("999")
    page.get_by_text("Slap and cut windows").click()
    page.get_by_role("button", name="Open the table").click()
    expect(page.get_by_label("Seconds to slap")).to_be_focused()


def test_a_heap_of_accents_draws_nothing_outside_its_own_line(deal, sit):
    ana, bia = deal(*HANDS)
    table = sit(ana, viewport=DESKTOP)
    bia.post("chat", text="first")
    line = table["chat-lines"].get_by_role("listitem").first
    before = line.screenshot()
    bia.post("chat", text=("a" + "\u0351\u0342" * 40) * 6)
    expect(table["chat-lines"].get_by_role("listitem")).to_have_count(2)
    assert line.screenshot() == before


def without(*features):
    """Serves the styles as a browser reads them that does not know those units or selectors."""

    def rewrite(route):
        styles = route.fetch().text()
        for feature in features:
            styles = styles.replace(feature, f"{feature}x" if feature.isalpha() else ":unknown(")
        route.fulfill(content_type="text/css", body=styles)

    return lambda page: page.route("**/*.css", rewrite)


def test_the_piles_and_the_hand_have_a_size_without_the_newer_units(deal, sit):
    ana, _ = deal(*HANDS)
    table = sit(ana, viewport=LARGE_PHONE, before=without("cqw", "cqh", "dvh"))
    assert table["table"].bounding_box()["height"] == LARGE_PHONE["height"]
    for part in ("#deck", "#discard", "#hand .card", ".avatar"):
        assert 30 < table.page.locator(part).first.bounding_box()["width"] < 100, part
    expect(table.page.locator(".old-browser")).to_be_hidden()


def test_a_browser_that_is_too_old_is_told_so(visit):
    expect(visit("/", before=without(":has(")).locator(".old-browser")).to_contain_text("iOS 15.4, Chrome 105")
