import pytest
from allauth.usersessions.models import UserSession
from django.test import Client

from games.accounts.models import User
from tests.support.forms import TABLE_FORM

pytestmark = [pytest.mark.slow, pytest.mark.django_db]


def test_chat_says_when_to_try_again_and_then_works(clock, ana, bia):
    ana.open_table(bia)
    for _ in range(30):
        ana.post("chat", text="la")
    clock.skip(20)
    answer = ana.request("POST", "chat", {"text": "la"})
    assert (answer.status_code, answer["Retry-After"]) == (429, "40")
    assert answer.json() == {"error": "too_fast", "message": "That is too much at once. Try again in 40 s."}
    bia.post("chat", text="mine")
    clock.skip(41)
    assert ana.post("chat", text="again")["chat"][-1]["text"] == "again"


@pytest.mark.parametrize("on", [True, False])
def test_new_tables_and_invitations_are_limited_unless_switched_off(ana, bia, settings, on):
    settings.RATE_LIMITS = on
    for _ in range(30):
        ana.open_table()
    assert ("Try again in 10 min." in ana.browser.post("/games/against-bots/", follow=True).text) == on
    for _ in range(40):
        ana.browser.post(f"/games/{ana.game_id}/invite/", {"name": "Bia"})
    assert ("Try again in 60 min." in ana.press("invite", name="Bia").text) == on


@pytest.mark.parametrize(
    ("path", "fields", "allowed"),
    [("signup", {}, 120), ("login", {}, 200), ("password/reset", {"email": "ana@example.org"}, 5)],
)
def test_signing_up_logging_in_and_resetting(clock, path, fields, allowed):
    browser = Client()
    answers = [browser.post(f"/accounts/{path}/", fields) for _ in range(allowed + 1)]
    assert [answer.status_code == 429 for answer in answers] == [False] * allowed + [True]
    assert "try again in a minute" in answers[-1].text
    clock.skip(61)
    assert browser.post(f"/accounts/{path}/", fields).status_code != 429


def test_a_class_of_forty_gets_in_from_one_address_though_ten_mistype(clock):
    pupils = [f"Pupil_{first}{second}" for first in "abcdefgh" for second in "vwxyz"]
    for name in pupils:
        assert Client().post("/accounts/signup/", {"username": name, "password1": "tapa no monte"}).status_code == 302
    for name in pupils[:10] * 2:
        assert "not correct" in Client().post("/accounts/login/", {"login": name, "password": "tapa"}).text
    for name in pupils:
        assert Client().post("/accounts/login/", {"login": name, "password": "tapa no monte"}).status_code == 302


def test_other_spellings_of_a_name_earn_no_more_guesses(client):
    User.objects.create_user("Ana", password="tapa no monte")
    for name in ("Ana", "Âna", "Ána", "Aná", "Anã"):
        client.post("/accounts/login/", {"login": name, "password": "guess"})
    assert (
        "Try again in five minutes."
        in client.post("/accounts/login/", {"login": "Àna", "password": "tapa no monte"}).text
    )


def test_a_message_that_was_delivered_is_not_refused_when_it_comes_again(ana):
    ana.open_table()
    for number in range(30):
        view = ana.post("chat", text="la", id=str(number))
    assert ana.post("chat", text="la", id="29")["version"] == view["version"]
    assert ana.refusal("chat", text="la", id="30") == (429, "too_fast")


def test_a_report_or_a_table_that_comes_too_fast_keeps_its_form(ana):
    for _ in range(30):
        ana.open_table()
    page = ana.browser.post("/games/new/", {**TABLE_FORM, "slap_seconds": 17}).text
    assert "Try again in 10 min." in page
    assert 'value="17"' in page
    pages = [ana.press("report", reason=f"Reason {number}").text for number in range(11)]
    assert "Try again in 60 min." in pages[-1]
    assert "Reason 10</textarea>" in pages[-1]


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "127.0.0.9")])
def test_a_proxys_header_is_believed_only_when_a_setting_says_so(client, settings, proxies, address):
    assert settings.ALLAUTH_TRUSTED_PROXY_COUNT == 0
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    fields = {"username": "Ana", "password1": "tapa no monte"}
    client.post("/accounts/signup/", fields, headers={"X-Forwarded-For": "127.0.0.8, 127.0.0.9"})
    assert UserSession.objects.get().ip == address


def test_a_host_has_at_most_fifty_waiting_tables(clock, ana):
    for _ in range(50):
        ana.open_table()
        clock.skip(30)
    assert ana.refusal("/games") == (409, "too_many_tables")
