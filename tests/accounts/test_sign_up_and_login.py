import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core.cache import cache
from django.db import IntegrityError
from django.test import Client

from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from tests.support import rigging
from tests.support.forms import errors_on
from tests.support.logins import PASSWORD, link_in, log_in, prove, sign_up, with_proof
from tests.support.mail import SMTP, send_through
from tests.support.services import free_port

pytestmark = pytest.mark.django_db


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


def test_account_emails_name_the_player_and_keep_the_link_on_its_own_line(client, mailoutbox):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "pt-BR"
    sign_up(client, email="joao@example.org")
    User.named("João").emailaddress_set.update(verified=True)
    client.post("/accounts/password/reset/", {"email": "joao@example.org"})
    assert len(mailoutbox) == 2
    for message in mailoutbox:
        words, link, _ = message.body.split("\n\n")
        assert "João" in words
        assert link.startswith("http://testserver/accounts/")
        assert link[-1] == "/"


def test_the_email_page_says_where_things_stand_and_leads_back(ana, bia):
    assert "Your email" in ana.browser.get("/accounts/email/").text
    with_proof(ana)
    pending = ana.browser.post("/accounts/email/", {"email": "a@example.org", "action_add": ""}, follow=True).text
    assert "Send it again" in pending
    assert "Confirmed" not in pending
    assert 'href="/settings/">Settings' in pending
    rigging.verify_email("Bia")
    assert "Confirmed" in bia.browser.get("/accounts/email/").text


def test_a_player_who_opens_the_admin_can_change_accounts(ana):
    page = ana.browser.get("/admin/", follow=True)
    assert page.status_code == 403
    assert "You are logged in as Ana." in page.text
    after = ana.browser.post("/accounts/logout/", {"next": page.wsgi_request.get_full_path()}, follow=True)
    assert after.wsgi_request.path == "/accounts/login/"


def test_the_login_page_offers_signing_up_only_where_that_is_open(client):
    assert "I have no account yet" in client.get("/accounts/login/").text
    SiteSettings.objects.update_or_create(pk=1, defaults={"open_signup": False})
    cache.clear()
    assert "I have no account yet" not in client.get("/accounts/login/").text


@pytest.mark.parametrize("page", ["login", "signup"])
def test_a_next_that_is_no_address_is_ignored(client, page):
    answer = client.get(f"/accounts/{page}/", {"next": "http://["})
    assert answer.status_code == 200
