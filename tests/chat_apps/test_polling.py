"""Setting the bot up, and taking its updates."""

import itertools
import logging
import sys

import pytest

from games.chat_apps.models import Bot
from games.chat_apps.telegram import polling, updates
from tests.support.chat_services import TOKEN, WEBHOOK_SECRET, refusal
from unosite.logs import Redacting

pytestmark = pytest.mark.django_db

DAY = 86_400
SETTING_UP = "/admin/site/thissite/telegram/"


def test_a_host_pastes_the_token_and_presses_test(telegram, tend, host, ana, settings):
    settings.TELEGRAM_TOKEN, telegram.has_a_webhook = "", True

    def paste(token="", **fields):
        page = host.browser.post(SETTING_UP, {"token": token, **fields}, follow=True).text
        assert TOKEN.partition(":")[2] not in page
        return page

    assert "That is not a bot’s token" in paste("hello")
    assert "The bot @UnoBot works" in paste(f"Use this token to access the HTTP API:\n{TOKEN}\nKeep it secure")
    assert "Telegram does not know that token" in paste("99:wrong")
    assert "The bot @UnoBot works" in paste()
    telegram.open(ana.post("/me/telegram")["url"], 7)
    tend()
    assert ana.get("/me")["telegram"] is True
    menus = [body for path, body in telegram.requests if path.endswith("setMyCommands")]
    assert "Desligar a minha conta" in str(menus)
    paste(remove="1")
    assert ana.refusal("/me/telegram") == (409, "no_telegram")


def test_the_environments_token_wins(telegram, host):
    host.browser.post(SETTING_UP, {"token": "99:other"})
    assert (Bot.current().token, Bot.current().pasted_token) == (TOKEN, "")
    assert "UNO_TELEGRAM_TOKEN is set in the environment" in host.page()


def test_an_update_that_comes_again_is_handled_once(telegram, tend):
    telegram.forgets_confirmations = True
    telegram.say(7, "oi", language="pt-br")
    for _ in range(3):
        tend()
    [text] = telegram.texts(7)
    assert text.startswith("Para ligar a sua conta")


def test_a_crash_in_the_middle_of_an_update_loses_nothing(telegram, tend, bia, monkeypatch):
    telegram.open(bia.post("/me/telegram")["url"], 7)
    with monkeypatch.context() as patch:
        patch.setattr(updates, "_title_of", lambda chat: sys.exit())
        with pytest.raises(SystemExit):
            tend()
    tend()
    assert (bia.get("/me")["telegram"], len(telegram.sent)) == (True, 1)


def test_after_a_quiet_week_its_ids_may_start_lower(telegram, tend, clock):
    telegram.say(7, "oi")
    tend()
    tend()
    clock.skip(7 * DAY)
    telegram.ids = itertools.count(3)
    telegram.say(7, "oi")
    tend()
    assert len(telegram.sent) == 2


def test_odd_updates_stop_nothing(telegram, tend):
    telegram.tell(edited_message={"text": "/login"})
    telegram.tell(message={"chat": None})
    telegram.tell(message={"chat": {"id": -5, "type": "supergroup"}, "sticker": {}})
    telegram.say(8, "/start \0\ud800" + "x" * 4000)
    telegram.say(-5, "/uno")
    telegram.say(9, "/help@OtherBot")
    telegram.say(7, "/start")
    tend()
    assert [body["chat_id"] for body in telegram.sent] == [8, 7]


def test_nobody_polls_while_another_process_has_the_lease(telegram, tend):
    assert polling._lease()
    tend(19)
    assert telegram.polls == 0
    tend(1)
    assert telegram.polls == 1


def test_a_conflict_is_shown_and_waited_out(telegram, tend, host, caplog):
    telegram.has_a_webhook = True
    for _ in range(5):
        tend(3)
    assert sum(path.endswith("getUpdates") for path, _ in telegram.requests) == 2
    assert "another program is using this bot" in host.browser.get("/admin/").text
    assert caplog.text.count("cannot be polled") == 1
    telegram.has_a_webhook = False
    tend(10)
    assert "is failing" not in host.browser.get("/admin/").text


def test_a_reply_waits_as_it_is_asked_to(telegram, tend):
    telegram.faults = [refusal(429, "Too Many Requests", retry_after=30)]
    telegram.say(7, "oi")
    telegram.say(8, "oi")
    tend()
    tend(29)
    assert [body["chat_id"] for body in telegram.sent] == [8]
    tend(1)
    assert [body["chat_id"] for body in telegram.sent] == [8, 7]


def test_a_log_hides_what_a_library_might_quote():
    line = f"POST /bot{TOKEN}/getMe, /api/webhooks/22370/{WEBHOOK_SECRET}, GET /from-telegram/s3cret/"
    assert Redacting().format(logging.makeLogRecord({"msg": line})) == (
        "POST /bot[hidden]/getMe, /api/webhooks/[hidden], GET /from-telegram/[hidden]/"
    )
