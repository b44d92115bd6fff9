import re
import time
from io import StringIO

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core.management import call_command
from django.db import IntegrityError
from django.test import Client

from games.models import Game
from tests.support.forms import errors_on
from tests.support.logins import prove, with_proof
from tests.support.mail import SMTP, send_through
from tests.support.services import free_port
from unosite.accounts.models import Token, User

pytestmark = pytest.mark.django_db

PASSWORD = "tapa no monte"


def sign_up(client, **fields):
    return client.post("/accounts/signup/", {"username": "João", "password1": PASSWORD, **fields}, follow=True)


@pytest.mark.parametrize("email", ["", "joao@example.org"])
def test_one_plays_straight_after_signing_up(client, email):
    assert "Play against bots" in sign_up(client, email=email).text
    assert "Your hand" in client.post("/games/against-bots/", follow=True).text


def test_a_dead_mail_server_does_not_stop_a_sign_up(client, settings, caplog):
    send_through(settings, SMTP, host="127.0.0.1", port=free_port())
    assert "Play against bots" in sign_up(client, email="joao@example.org").text
    assert "Cannot send mail" in caplog.text


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"username": "ANA"}, "That name is taken"),
        ({"username": "x" * 21}, "at most 20 characters"),
        ({"username": "a@b.org"}, "cannot have an @"),
        ({"password1": "password"}, "too common"),
    ],
)
def test_a_bad_sign_up_says_why(client, ana, fields, why):
    assert why in errors_on(sign_up(client, **fields))
    assert User.objects.count() == 1


@pytest.mark.parametrize("login", ["bia", "BIA@example.org"])
def test_one_logs_in_by_name_or_email(client, login):
    User.objects.create_user("Bia", "bia@example.org", PASSWORD)
    assert "Hello, Bia!" in client.post("/accounts/login/", {"login": login, "password": PASSWORD}, follow=True).text


@pytest.mark.parametrize("name", ["JOAO", "Joa\u0303o", "ｊｏãｏ", "capivara", "JACARE", "anon"])
def test_names_that_differ_only_by_case_or_accents_are_one_and_bots_keep_theirs(client, name):
    User.objects.create_user("João")
    assert "That name is taken" in errors_on(sign_up(client, username=name))


def test_the_database_holds_that_too_and_any_spelling_logs_in(client):
    User.objects.create_user("João", password=PASSWORD)
    assert "Hello, João!" in log_in(client, "JOAO").text
    with pytest.raises(IntegrityError):
        User.objects.create_user("joao")


def log_in(client, login="João", password=PASSWORD):
    return client.post("/accounts/login/", {"login": login, "password": password}, follow=True)


def link_in(message):
    return re.search(r"http://testserver(/\S+)", message.body)[1]


def test_an_email_is_verified_changed_and_used_to_reset_the_password(client, mailoutbox):
    sign_up(client, email="old@example.org")
    client.post(link_in(mailoutbox[-1]))
    prove(client, PASSWORD)
    client.post("/accounts/email/", {"email": "new@example.org", "action_add": ""})
    assert User.named("João").verified_email() == "old@example.org"
    client.post(link_in(mailoutbox[-2]))
    assert User.named("João").verified_email() == "new@example.org"

    other = Client()
    other.post("/accounts/password/reset/", {"email": "NEW@example.org"})
    other.post(other.get(link_in(mailoutbox[-1])).url, {"password1": "outra senha 9", "password2": "outra senha 9"})
    assert "Hello, João!" in log_in(other, password="outra senha 9").text
    assert client.get("/history/").status_code == 302


def code(secret):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def test_two_factor_login_guards_the_admin_too(client, clock):
    User.objects.create_user("João", password=PASSWORD)
    log_in(client)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": code(secret)})
    client.post("/accounts/email/", {"email": "new@example.org", "action_add": ""})
    assert User.named("João").emailaddress_set.get().email == "new@example.org"
    User.objects.update(is_staff=True)
    clock.skip(60)
    other = Client()
    assert other.post("/admin/login/", {"username": "João", "password": PASSWORD}).url.startswith("/accounts/login/")
    assert log_in(other).redirect_chain[-1][0] == "/accounts/2fa/authenticate/"
    assert other.get("/history/").status_code == 302
    too_old = code(secret)
    clock.skip(30)
    typed = code(secret)  # one step before it arrives
    clock.skip(30)
    assert other.post("/accounts/2fa/authenticate/", {"code": too_old}).status_code == 200
    assert "Hello, João!" in other.post("/accounts/2fa/authenticate/", {"code": typed}, follow=True).text


def test_one_ends_ones_other_logins(client):
    sign_up(client)
    log_in(other := Client())
    assert len(client.get("/accounts/sessions/").context["sessions"]) == 2
    client.post("/accounts/sessions/")
    assert client.get("/history/").status_code == 200
    assert other.get("/history/").status_code == 302


def test_a_familys_site_signs_up_only_through_a_waiting_tables_link(client, clock, settings, ana, bia):
    settings.OPEN_SIGNUP = False
    started = ana.open_table(bia, seats=2, start_when_full=True)
    client.get(f"/join/{started['invite']}/")
    assert "By invitation only" in sign_up(client).text
    client.get(f"/join/{ana.open_table()['invite']}/")
    assert "Hello, João!" in sign_up(client).text


def test_a_token_is_shown_once_and_revoked_only_by_its_owner(ana, bia):
    with_proof(ana)
    ana.token = ana.browser.post("/settings/tokens/", {"name": "My bot"}).context["secret"]
    page = ana.browser.get("/settings/tokens/").text
    assert "My bot" in page
    assert ana.token not in page
    revoke = f"/settings/tokens/{Token.objects.get(name='My bot').pk}/revoke/"
    for player, status in [(bia, 200), (ana, 401)]:
        player.browser.post(revoke)
        assert ana.request("GET", "/games").status_code == status


def test_a_download_has_ended_games_only(table, ana):
    ended = table("red-1", "red-2 red-3")
    ana.post("chat", text="olá")
    ana.play("red-1")
    running = table("red-1 red-2", "red-3 red-4")
    answer = ana.browser.get("/settings/data.json")
    data = answer.json()
    assert [game["id"] for game in data["games"]] == [ended]
    assert data["messages"][0]["text"] == "olá"
    assert Game.objects.get(pk=running).seed not in answer.text


def test_closing_an_account_resigns_and_leaves_an_anonymous_seat(client, clock, mod, person, bia):
    joao = person("João")
    user = User.named("João")
    user.set_password(PASSWORD)
    user.save()
    joao.browser.force_login(user)
    running = joao.open_table(bia, public=False)["id"]
    joao.post("start")
    joao.post("chat", text="secret words")
    joao.press("pause")
    mod.do("warn", f"accounts/user/{user.pk}")
    waiting = joao.open_table(bia)["id"]

    assert "That is not your password." in joao.browser.post("/settings/close/", {"password": "no"}).text
    assert "Your account is closed." in joao.browser.post("/settings/close/", {"password": PASSWORD}, follow=True).text
    view = bia.get(f"/games/{running}")
    assert [seat["name"] for seat in view["players"]] == ["Anon", "Bia"]
    assert view["winner"] == 1
    assert view["chat"] == []
    assert bia.get(f"/games/{waiting}")["host"] == 0
    clock.run(0)
    assert "Anon, Bia" in bia.browser.get("/history/").text
    call_command("audit")
    call_command("dumpdata", "games", "accounts", stdout=(everything := StringIO()))
    assert re.findall(r"Jo(?:ã|\\u00e3)o|secret words", everything.getvalue()) == []
