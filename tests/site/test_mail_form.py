"""Setting the mail server on This site. Only servers on loopback are ever tested, so providers stop at the form."""

from base64 import b64encode

import pytest
from bs4 import BeautifulSoup
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.test import Client

from games.accounts import mail
from games.accounts.mail_account import MailAccount
from games.site.mail_form import MailForm
from games.site.mail_providers import OTHER
from tests.support import rigging
from tests.support.logins import sign_up
from tests.support.mail import SMTP, MailServer, send_through

pytestmark = pytest.mark.django_db

MAIL = "/admin/site/thissite/mail/"
NAME, PASSWORD, SENDER = "dona@example.org", "s3cret, with:signs@", "uno@escola.example"
USUAL = {"provider": OTHER, "host": "127.0.0.1", "username": NAME, "password": PASSWORD, "sender": SENDER}


@pytest.fixture(autouse=True)
def _no_variable(settings):
    send_through(settings, "games.accounts.mail.StoredBackend")


@pytest.fixture
def start(tmp_path, monkeypatch):
    started = []

    def start(encryption="starttls", *, trusted=True):
        started.append(server := MailServer())
        if encryption == "none":
            server.start()
        else:
            authority = server.start_secure(NAME, PASSWORD, starttls=encryption == "starttls")
            if trusted:
                authority.cert_pem.write_to_path(tmp_path / "authority.pem", append=True)
                monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        return server

    yield start
    for server in started:
        server.stop()


def revision():
    return MailForm().revision_read


def fields(**changes):
    return {f"mail-{name}": value for name, value in ({"revision": revision()} | USUAL | changes).items()}


def save(host, server, /, **changes):
    return host.browser.post(MAIL, fields(**{"port": server.port} | changes), follow=True).text


def remove(host, shown):
    return host.browser.post(f"{MAIL}remove/", {"revision": shown}, follow=True).text


def field(page, name):
    return BeautifulSoup(page, "html.parser").select_one(f"[name=mail-{name}]")


@pytest.mark.parametrize("encryption", ["starttls", "tls"])
def test_it_saves_logs_in_and_sends_a_test(host, start, encryption):
    server = start(encryption)
    assert "Set up email" in host.page()
    assert f"A test was sent to {SENDER}" in save(host, server, encryption=encryption)
    [message] = server.messages
    assert (message["From"], server.greetings) == (f"UNO <{SENDER}>", ["escola.example"])


def test_notices_codes_and_hints_follow_it_until_it_is_removed(host, start, client, table, ana, clock):
    def offers_a_code():
        return "Send me a code" in Client().get("/accounts/login/code/").text

    server = start()
    assert not offers_a_code()
    save(host, server)
    assert offers_a_code()
    rigging.verify_email("Bia")
    table("red-1 red-2 red-3", "red-4 red-6 red-8", pace="days", cut_seconds=0)
    ana.play("red-1")
    clock.run(3600)
    assert "Confirmation email sent" in sign_up(client, email="joao@example.org").text
    call_command("sendtestemail", "ana@example.org")
    assert [name for name, _subject in server.subjects()] == ["uno", "bia", "joao", "ana"]
    assert {message["From"].addresses[0].addr_spec for message in server.messages} == {SENDER}

    assert "are removed" in remove(host, revision())
    assert not offers_a_code()
    assert "has no mail server" in host.test(address=NAME)
    call_command("sendtestemail", "ana@example.org")
    assert len(server.raw) == 4


@pytest.mark.parametrize(
    ("encryption", "trusted", "changes", "told"),
    [
        ("starttls", True, {"password": "wrong"}, "Check the login name and the password."),
        ("starttls", False, {}, "certificate cannot be trusted"),
        ("tls", False, {"encryption": "tls"}, "certificate cannot be trusted"),
        ("starttls", True, {"host": "localhost"}, "certificate cannot be trusted"),
        ("starttls", True, {"encryption": "tls"}, "Check the port and the encryption."),
        ("none", True, {}, "Check the port and the encryption."),  # it does not fall back to plain text
    ],
)
def test_a_failed_test_says_what_to_check(host, start, encryption, trusted, changes, told):
    server = start(encryption, trusted=trusted)
    page = save(host, server, **changes)
    assert "It is saved, but the test failed" in page
    assert told in page
    assert "EMAIL_URL" not in page
    assert not server.raw


def test_removing_a_server_that_is_down_ends_the_alarm(host):
    server = MailServer()
    assert "cannot be reached" in save(host, server)
    assert f"Email is failing: 127.0.0.1:{server.port}: " in host.browser.get("/admin/").text
    remove(host, revision())
    assert "is failing" not in host.browser.get("/admin/").text


def test_a_refused_sender_is_not_taken_for_a_bad_mailbox(host, start):
    server = start()
    server.refusal = f"550 5.1.1 <{SENDER}>: user unknown"
    rigging.set_user("Dona", email=NAME)
    save(host, server)
    assert "Email is failing" in host.browser.get("/admin/").text


def test_the_password_is_shown_nowhere_even_if_the_server_quotes_it(host, start, client, caplog):
    server, encoded = start(), b64encode(f"\0{NAME}\0{PASSWORD}".encode()).decode()
    server.verdict = f"554 No {PASSWORD} {encoded}"
    pages = [
        save(host, server),
        save(host, server, sender="wrong"),
        save(host, server, host=f"smtp://me:{PASSWORD}@127.0.0.1"),
        host.page(),
        host.browser.get("/admin/").text,
        sign_up(client, email="joao@example.org").text,
        *(each.getMessage() for each in caplog.records if not each.name.startswith("mail.")),  # the server's own log
        str(LogEntry.objects.values()),
    ]
    assert "554 No [password] [password]" in pages[0]
    assert [page for page in pages if "s3cret" in page or encoded in page] == []


def test_an_empty_password_keeps_the_saved_one(host, start):
    server = start()
    save(host, server)
    assert "A test was sent to" in save(host, server, password="", sender="outra@escola.example")
    assert server.messages[1]["From"] == "UNO <outra@escola.example>"


@pytest.mark.parametrize(
    "change", [{"host": "localhost"}, {"port": 2}, {"encryption": "none"}, {"username": "x"}, {"provider": "gmail"}]
)
def test_the_saved_password_goes_to_no_other_server(change):
    first = MailForm(fields(port=1))
    assert first.is_valid()
    first.save()
    assert "type the password again" in MailForm(fields(**{"port": 1, "password": ""} | change)).errors["password"][0]


def test_a_relay_needs_no_login_and_the_old_password_is_dropped(host, start):
    save(host, start())
    assert "A test was sent to" in save(host, start("none"), encryption="none", username="", password="")
    assert MailAccount.stored().password == ""


def test_a_refused_form_loses_only_the_password(host):
    page = save(host, server := MailServer(), password="coração")
    assert "without accents" in page
    shown = [field(page, name).get("value") for name in ("host", "port", "username", "password", "sender")]
    assert shown == ["127.0.0.1", str(server.port), NAME, None, SENDER]
    assert MailAccount.stored() is None


def test_an_old_page_undoes_nothing_until_it_has_been_told(host, start):
    server = start()
    save(host, server)
    old = revision()
    save(host, server, sender="nova@escola.example")
    assert "nothing was done" in remove(host, old)
    assert "nothing was done" in remove(host, "nonsense")
    for shown in ("", old):
        page = save(host, server, revision=shown)
        assert "nothing was done" in page
    assert MailAccount.stored().sender == "nova@escola.example"
    save(host, server, revision=field(page, "revision")["value"])
    assert MailAccount.stored().sender == SENDER


def test_of_two_forms_at_once_only_the_first_is_saved():
    for port in (1, 3):
        first, second = MailForm(fields(port=port)), MailForm(fields(port=port + 1))
        assert [first.is_valid(), second.is_valid(), first.save(), second.save()] == [True, True, True, False]
        assert MailAccount.stored().port == port


def test_a_form_that_is_sent_twice_sends_one_test(host, start):
    server = start()
    host.page()
    sent = fields(port=server.port) | {"page_id": "one"}
    assert [host.browser.post(MAIL, sent).status_code for _tap in range(2)] == [302, 302]
    assert len(server.raw) == 1


def test_email_url_wins_and_leaves_only_the_sender_to_set(host, start, settings):
    stored, given = start(), start("none")
    save(host, stored)
    send_through(settings, SMTP, host="127.0.0.1", port=given.port)
    page = save(host, stored, username="other", sender="nova@escola.example")
    assert "EMAIL_URL is set in the environment, and wins." in page
    assert all(field(page, name).has_attr("disabled") for name in ("host", "port", "username", "password"))
    assert field(page, "port")["value"] == str(given.port)
    assert (len(stored.raw), given.messages[0]["From"]) == (1, "UNO <nova@escola.example>")
    assert MailAccount.stored().username == NAME


def test_a_sender_alone_is_no_server(host, start, settings):
    send_through(settings, SMTP, host="127.0.0.1", port=(given := start("none")).port)
    save(host, given)
    send_through(settings, "games.accounts.mail.StoredBackend")
    assert not mail.has_mail_server()


def test_a_given_sender_wins(host, start, settings):
    settings.GIVEN_SENDER = "given@example.org"
    page = save(host, server := start())
    assert "UNO_EMAIL_FROM is set in the environment, and wins." in page
    assert field(page, "sender").has_attr("disabled")
    assert server.messages[0]["From"] == "UNO <given@example.org>"


def test_a_moderator_may_neither_see_set_nor_remove_it(host, mod, start):
    save(host, server := start())
    answers = [
        mod.browser.get(MAIL),
        mod.browser.post(MAIL, fields(port=server.port)),
        mod.browser.post(f"{MAIL}remove/", {"revision": revision()}),
    ]
    assert [answer.status_code for answer in answers] == [403] * 3


def test_a_page_asks_once_whether_there_is_a_server(rf, django_assert_num_queries):
    with django_assert_num_queries(0):
        asks = mail.context(rf.get("/"))["has_mail_server"]
    with django_assert_num_queries(1):
        assert [asks(), asks()] == [False, False]
