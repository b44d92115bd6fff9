import re

import pytest
from django.test import Client

from games.accounts.models import User
from games.chat_apps.models import TelegramCode, TelegramLink
from tests.support import rigging
from tests.support.groups import come_back, who
from tests.support.logins import PASSWORD, prove, with_proof

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

LIA, FAMILY = 7001, -500


@pytest.fixture
def ask(telegram, tend):
    """The paths of the login links that the bot answers with."""

    def for_a_link(chat_id=LIA, text="/login"):
        telegram.sent.clear()
        telegram.say(chat_id, text)
        tend()
        return re.findall(r"/from-telegram/\S+", " ".join(telegram.texts(chat_id)))

    return for_a_link


@pytest.mark.parametrize("command", ["/login", "/entrar", "/start login", "/LOGIN@unobot"])
def test_someone_with_only_a_name_comes_back_by_a_link_that_works_once(telegram, ask, vo, command):
    telegram.link(vo, LIA)
    [link] = ask(text=command)
    assert telegram.sent[0]["protect_content"] is True
    assert link.split("/")[2] not in str(list(TelegramCode.objects.values()))
    preview = Client()
    assert ("Continue as Vó Lia" in preview.get(link).text, who(preview)) == (True, "")
    assert who(come_back(link)) == "Vó Lia"
    again = come_back(link)
    assert (who(again), again.page.status_code) == ("", 404)
    assert "?start=login" in again.page.text


def test_a_link_lasts_ten_minutes_and_until_the_next(telegram, ask, vo, clock):
    telegram.link(vo, LIA)
    [first], [second] = ask(), ask()
    assert who(come_back(first)) == ""
    clock.skip(600)
    assert who(come_back(second)) == ""


def test_a_link_that_a_token_made_logs_nobody_in(telegram, tend, ask, bia):
    with_proof(bia)
    telegram.link(bia.browser, LIA)
    [earlier] = ask()
    telegram.open(bia.post("/me/telegram")["url"], 666)
    tend()
    assert "was unlinked" in telegram.texts(LIA)[-1]
    assert (ask(666), ask(LIA), who(come_back(earlier))) == ([], [], "")
    assert "cannot log you in" in bia.browser.get("/settings/").text


def test_no_other_code_is_a_login_link(telegram, bia, family):
    for url in (bia.post("/me/telegram")["url"], family.post("telegram")["url"]):
        assert who(come_back(f"/from-telegram/{url.partition('=')[2]}/")) == ""


def test_nor_is_a_login_link_a_code_for_linking(telegram, tend, ask, vo):
    telegram.link(vo, LIA)
    telegram.say(666, f"/start {ask()[0].split('/')[2]}")
    tend()
    assert TelegramLink.objects.get().chat_id == LIA


def test_none_is_written_in_a_group_and_a_code_that_is_shown_there_dies(telegram, tend, ask, vo, bia, family):
    telegram.link(vo, 500)
    telegram.open(family.post("telegram")["url"], FAMILY)
    tend()
    assert ask(FAMILY) == ask(FAMILY, "/start login") == []
    url = bia.post("/me/telegram")["url"]
    telegram.open(url, FAMILY)
    telegram.open(url, 666)
    tend()
    assert bia.get("/me")["telegram"] is False


def test_linking_takes_proof_and_is_told_by_mail(telegram, post_office, bia, clock):
    with_proof(bia)
    clock.skip(301)
    asked = bia.browser.post("/settings/telegram/")
    assert (asked.url.startswith("/accounts/reauthenticate/"), TelegramCode.objects.count()) == (True, 0)
    prove(bia.browser, PASSWORD)
    telegram.link(bia.browser, LIA)
    assert TelegramLink.objects.get().is_a_way_in
    assert "link it to Telegram" in post_office.messages[-1].get_content()


def test_it_skips_no_second_factor(telegram, ask, bia):
    with_proof(bia)
    telegram.link(bia.browser, LIA)
    User.named("Bia").authenticator_set.create(type="totp", data={"secret": "A" * 32})
    browser = come_back(ask()[0])
    assert (browser.page.request["PATH_INFO"], who(browser)) == ("/accounts/2fa/authenticate/", "")


def test_an_account_that_was_just_let_back_in_cannot_link(telegram, vo, clock):
    rigging.set_user("Vó Lia", limited_until=clock.now().replace(year=2031))
    assert vo.post("/settings/telegram/").status_code == 403


def test_a_ban_stops_it(telegram, ask, vo, mod):
    telegram.link(vo, LIA)
    [link] = ask()
    rigging.ban("Vó Lia", by="Mod")
    assert (who(come_back(link)), ask()) == ("", [])


TAKING_BACK = {
    "a new way-back link": ("/settings/way-back/new/", {}),
    "a password": ("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD}),
    "ending the other logins": ("/accounts/sessions/", {}),
}


@pytest.mark.parametrize("how", TAKING_BACK)
def test_taking_the_account_back_puts_out_whoever_had_linked_it(telegram, tend, ask, vo, how):
    intruder = come_back(vo.link)
    telegram.link(intruder, 666)
    [link], unused = ask(666), intruder.post("/settings/telegram/").context["url"]
    vo.post(*TAKING_BACK[how])
    telegram.open(unused, 666)
    tend()
    assert (TelegramLink.objects.count(), who(come_back(link))) == (0, "")
