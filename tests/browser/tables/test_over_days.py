import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import TablePage
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")
DAYS = {"pace": "days", "turn_seconds": 86_400}


def test_the_reflex_slap_with_a_fair_try_and_a_false_start(deal, sit):
    ana, bia = deal("red-9 red-1 red-2", "red-3 red-4", reflex_slap=True, **DAYS)
    mine, hers = sit(ana), sit(bia)
    mine.card("red-9").click()
    mine.button("Ready").click()
    expect(mine["slap"]).to_have_text("Wait…")
    mine.button("Slap!").click()
    expect(hers.seat(0).locator(".flag")).to_have_text("Slapped")
    hers.button("Ready").click()
    hers.button("Wait…").click()
    for table in (mine, hers):
        expect(table.seat(1).locator(".flag")).to_have_text("60.000 s +1")
        table.expect_cards(2, 3)


def test_the_lobby_updates_live_and_next_game_leads_on(deal, visit, small_site):
    ana, bia = players = deal(*HANDS, turn=1, **DAYS)
    first = ana.game_id
    second = small_site.table(players, *HANDS, cut_seconds=0, **DAYS)
    page = visit("/", ana)
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    expect(page.locator(".waiting b")).to_have_text("1")
    bia.post(f"/games/{first}/moves", do="play", card="red-4")
    expect(page.locator(".waiting b")).to_have_text("2")
    expect(page.locator("#my-games .awaited")).to_have_count(2)

    page.locator("#my-games a").first.click()
    page.wait_for_url(f"**/games/{second}/")
    table = TablePage(page).online()
    expect(table["next-game"]).to_be_hidden()
    table.card("red-1").click()
    table.decline("plan-offer")
    table.decline("notice-offer")
    table.press(table["next-game"])
    page.wait_for_url(f"**/games/{first}/")


def user_row(name):
    from games.accounts.models import User

    return User.objects.values().get(username=name)


def test_a_visible_page_makes_its_player_present_and_gives_their_time_zone(small_site, visit):
    [ana] = small_site.players("Ana")
    visit("/rules/", ana, locale="pt-BR", timezone_id="America/Manaus")
    wait_for(lambda: small_site.inside(user_row, ana.name)["present_until"])
    row = small_site.inside(user_row, ana.name)
    assert (row["time_zone"], row["browser_language"]) == ("America/Manaus", "pt-br")


def test_a_forgotten_tab_does_not(small_site, visit):
    [ana] = small_site.players("Ana")
    hide = "Object.defineProperty(document, 'hidden', { value: true })"
    page = visit("/rules/", ana, before=lambda page: page.add_init_script(hide))
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    page.reload()
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    assert small_site.inside(user_row, ana.name)["present_until"] is None


def test_a_page_replaces_a_socket_that_has_gone_silent(small_site, visit):
    [ana] = small_site.players("Ana")
    sockets = []

    def swallow_the_first(socket):
        sockets.append(socket)
        if len(sockets) > 1:
            socket.connect_to_server()

    page = visit("/rules/", ana, before=lambda page: page.route_web_socket(re.compile("/ws/me/"), swallow_the_first))
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    assert len(sockets) == 2


def test_a_player_who_is_removed_is_told_so_in_the_lobby(small_site, sit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, public=False)
    page = sit(bia).page
    ana.post("remove", name=bia.name)
    expect(page.get_by_text("You were removed from")).to_be_visible()
    assert page.url == f"{small_site.url}/"


def test_the_menu_nudges_and_pauses(deal, sit):
    ana, bia = deal(*HANDS, turn=1, public=False, **DAYS)
    share = "navigator.share = async (shared) => { window.shared = shared; }"
    mine, hers = sit(ana, before=lambda page: page.add_init_script(share)), sit(bia)
    mine.button("Menu").click()
    mine.page.get_by_role("link", name=f"Tell {bia.name}", exact=True).click()
    assert mine.page.evaluate("shared.text") == f"{bia.name}, it is your turn at UNO!"
    mine.button("Pause").click()
    expect(hers["standstill"]).to_contain_text(f"By {ana.name}, until ")
    expect(hers["pauses-left"]).to_contain_text("Any player can resume it from ")
    hers.card("red-4").click()
    expect(hers["toast"]).to_have_text("The game is paused.")
    mine.online().button("Resume").click()
    hers.expect_logged(f"{ana.name} resumed the game.")
    expect(hers["prompt"]).to_have_text("Your turn")


def test_an_away_player_sees_the_stand_in_and_comes_back(small_site, sit):
    [ana] = players = small_site.players("Ana")
    small_site.table(players, "red-1 red-2", "red-3 red-4 red-6 red-8", turn_seconds=2, cut_seconds=0)
    table = sit(ana)
    expect(table["standstill"]).to_contain_text("Everyone is away")
    expect(table.seat(0).locator(".flag")).to_have_text("Away")
    table.button("I am back").click()
    table.expect_logged(f"{ana.name} is back.")


def test_the_site_installs_and_its_worker_shows_a_push(small_site, visit):
    [ana] = small_site.players("Ana")
    page = visit("/settings/", ana, permissions=["notifications"])
    expect(page.get_by_role("button", name="Turn on for this device")).to_be_visible()
    tools = page.context.new_cdp_session(page)
    errors = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert [error["errorId"] for error in errors if error["errorId"] != "in-incognito"] == []

    registrations = []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda update: registrations.extend(update["registrations"]))
    tools.send("ServiceWorker.enable")
    wait_for(lambda: page.evaluate("true") and registrations)
    notification = json.dumps({"title": "It is your turn", "body": "<b>Table 1</b>", "url": "/", "tag": "game-1"})
    target = {"origin": small_site.url, "registrationId": registrations[0]["registrationId"]}
    shown = "async () => (await (await navigator.serviceWorker.ready).getNotifications()).map(({ body }) => body)"

    def push_and_look():
        """Chromium forgets a notification that is listed while it is being shown, so one look may miss it."""
        tools.send("ServiceWorker.deliverPushMessage", {**target, "data": notification})
        page.wait_for_timeout(300)
        return page.evaluate(shown)

    assert wait_for(push_and_look) == ["<b>Table 1</b>"]


def test_an_iphone_is_told_to_install_the_site_first(small_site, visit):
    [ana] = small_site.players("Ana")
    safari = "delete window.PushManager; navigator.standalone = false"
    page = visit("/settings/", ana, before=lambda page: page.add_init_script(safari))
    expect(page.locator("#push-status")).to_contain_text("Add to Home Screen")


def test_a_stand_ins_win_is_not_called_the_players_own(small_site, sit):
    ana, bia = players = small_site.players("Ana", "Bia")
    small_site.table(players, *HANDS, turn=1, turn_seconds=600)
    small_site.inside(mark_away, ana.name)
    bia.move("resign")
    expect(sit(ana)["result-title"]).to_have_text(f"The bot standing in for {ana.name} won")


def mark_away(name):
    from games.models import Player

    Player.objects.filter(name=name).update(away=True)


def test_a_false_start_at_a_slap_taken_ahead_is_explained(deal, sit):
    ana, _ = deal("red-1 red-2", "red-3 red-4", turn=1, pace="days", slap_mode="ahead", forced=False)
    table = sit(ana)
    ana.post("reflex")
    expect(table["slap"]).to_be_visible()
    ana.move("slap", early=True)
    expect(table["toast"]).to_contain_text("Too early or too late!")
