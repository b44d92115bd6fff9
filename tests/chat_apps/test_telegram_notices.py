"""Linking an account, and Telegram as a channel."""

import pytest

from games.chat_apps.models import TelegramLink
from games.models import Notification
from tests.support import rigging
from tests.support.chat_services import TOKEN, refusal
from tests.support.logins import with_proof

pytestmark = pytest.mark.django_db

BIA, HOUR = 7001, 3600


@pytest.fixture
def linked(telegram, tend, bia):
    telegram.open(bia.post("/me/telegram")["url"], BIA)
    tend()
    telegram.sent.clear()


@pytest.fixture
def her_turn(linked, table, ana):
    def deal():
        game_id = table("red-1 red-2 red-3", "red-6 red-8 yellow-4", pace="days", cut_seconds=0, forced=False)
        ana.play("red-1")
        return game_id

    return deal


def test_a_code_links_once_and_for_ten_minutes(telegram, tend, bia):
    assert bia.get("/me")["telegram"] is False
    url = bia.post("/me/telegram")["url"]
    telegram.open(url, BIA)
    telegram.open(url, 666)
    tend()
    assert bia.get("/me")["telegram"] is True
    assert telegram.texts(BIA)[0].startswith("This chat is linked to Bia.")
    assert "used already" in telegram.texts(666)[0]
    telegram.open(bia.post("/me/telegram")["url"], 666)
    tend(600)
    assert TelegramLink.objects.get().chat_id == BIA


def test_a_site_with_no_bot_says_so_and_offers_nothing(ana, family):
    assert ana.refusal("/me/telegram") == family.refusal("telegram") == (409, "no_telegram")
    assert "Telegram" not in ana.browser.get("/settings/").text


def test_a_turn_is_told_in_her_language_with_its_address_and_no_hand(telegram, her_turn, clock):
    rigging.set_user("Bia", language="pt-br")
    game_id = her_turn()
    assert set(Notification.objects.filter(channel="telegram").values_list("user__username", flat=True)) == {"Bia"}
    clock.run(5)
    [sent] = telegram.sent
    assert sent["text"].startswith("É a sua vez\n")
    assert sent["text"].endswith(f"/games/{game_id}/")
    assert "Ana jogou um 1 vermelho" in sent["text"]
    assert "amarelo" not in sent["text"]
    assert set(sent) == {"chat_id", "text", "link_preview_options"}


def test_several_turns_are_one_message_and_quiet_hours_hold_it(telegram, her_turn, clock):
    rigging.set_user("Bia", time_zone="UTC", quiet_from=12, quiet_until=14)
    games = [her_turn(), her_turn()]
    clock.run(HOUR)
    assert telegram.sent == []
    clock.run(HOUR)
    [text] = telegram.texts(BIA)
    assert text.startswith("It is your turn in 2 games")
    assert all(f"/games/{game_id}/" in text for game_id in games)


def test_it_has_switches_of_its_own_once_it_is_linked(telegram, her_turn, ana, bia, clock):
    assert "telegram.my_turn" not in ana.browser.get("/settings/").text
    bia.browser.post("/settings/", {"quiet_from": 22, "quiet_until": 8, "initial-telegram.my_turn": True})
    her_turn()
    clock.run(60)
    assert telegram.sent == []


@pytest.mark.parametrize("how", ["the API", "the page", "the bot", "closing"])
def test_unlinking(telegram, tend, her_turn, bia, how):
    her_turn()
    if how == "the API":
        assert bia.request("DELETE", "/me/telegram").status_code == 204
    elif how == "the page":
        bia.browser.post("/settings/telegram/unlink/")
    elif how == "the bot":
        telegram.say(BIA, "/stop")
    else:
        with_proof(bia)
        assert bia.browser.get("/settings/data.json").json()["telegram"][0]["chat_id"] == BIA
        bia.browser.post("/settings/close/", {"password": "tapa no monte"})
    tend(1)
    tend(60)
    assert not TelegramLink.objects.exists()
    assert not any("/games/" in text for text in telegram.texts(BIA))


def test_it_waits_as_long_as_it_is_asked_to_and_a_second_between_messages(telegram, her_turn, ana, clock):
    telegram.faults = [refusal(429, "Too Many Requests: retry after 40", retry_after=40)]
    her_turn()
    ana.open_table()
    clock.run(5)
    ana.post("invite", name="Bia")
    asked = len(telegram.requests)
    clock.run(39)
    assert len(telegram.requests) == asked
    clock.run(1)
    assert len(telegram.sent) == 1
    clock.run(1)
    assert len(telegram.sent) == 2


def test_a_blocked_bot_stops_until_she_writes_again(telegram, tend, her_turn, bia, host):
    telegram.gone[BIA] = refusal(403, "Forbidden: bot was blocked by the user")
    her_turn()
    tend(60)
    her_turn()
    tend(HOUR)
    assert sum(path.endswith("sendMessage") for path, _ in telegram.requests) == 2  # with the greeting
    assert bia.get("/me")["telegram"] is False
    assert "The bot cannot write to you" in bia.browser.get("/settings/").text
    assert "is failing" not in host.browser.get("/admin/").text
    telegram.say(BIA, "/start")
    tend()
    assert bia.get("/me")["telegram"] is True
    blocking = {"chat": {"id": BIA, "type": "private"}, "new_chat_member": {"status": "kicked"}}
    telegram.tell(my_chat_member=blocking)
    tend()
    assert bia.get("/me")["telegram"] is False


@pytest.mark.parametrize("fault", ["502", "a proxy's 403", "a redirect", "no server"])
def test_a_failure_is_tried_again_and_shown_without_the_token(telegram, her_turn, host, clock, settings, caplog, fault):
    answers = {"502": (502, "<h1>"), "a proxy's 403": (403, "no"), "a redirect": (307, {}, {"Location": "/elsewhere"})}
    if fault in answers:
        telegram.faults = [answers[fault]]
    else:
        settings.TELEGRAM_API = "http://127.0.0.1:9"
    her_turn()
    clock.run(5)
    shown = host.browser.get("/admin/").text + host.page()
    assert "Sending to Telegram is failing" in shown
    assert TOKEN.partition(":")[2] not in shown + caplog.text
    settings.TELEGRAM_API = telegram.url
    clock.run(10)
    assert len(telegram.sent) == 1
    assert "is failing" not in host.browser.get("/admin/").text
    assert "/elsewhere" not in dict(telegram.requests)


def test_two_accounts_on_one_phone_are_told_apart(telegram, tend, her_turn, caio):
    telegram.open(caio.post("/me/telegram")["url"], BIA)
    tend()
    her_turn()
    tend(5)
    assert telegram.texts(BIA)[0].startswith("This chat is linked to Bia and Caio.")
    assert telegram.texts(BIA)[1].startswith("Bia · It is your turn")
