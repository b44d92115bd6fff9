"""What real mail servers answer, and how they are reached."""

import re
import threading
from email.header import decode_header, make_header
from email.parser import BytesHeaderParser

import pytest
from django.core.management import call_command
from django.test import Client

from games.accounts import adapter
from games.accounts.models import Banner
from games.accounts.site_settings import ServiceState
from games.models import Notification
from games.notifications import outbox
from tests.support.logins import sign_up
from tests.support.mail import SMTP, MailServer, send_through
from tests.support.services import wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow

MINUTE, DAY = 60, 24 * 3600


@pytest.fixture
def her_turn(table, post_office):
    table("red-1 red-2", "red-3 red-4", pace="days", turn_seconds=7 * DAY, forced=False)


def is_kept():
    return Notification.objects.filter(kind="turn", channel="email").exists()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("stage", "reply", "kept"),
    [
        ("refusal", "550 No such user", False),
        ("refusal", "550 5.1.1 <ana@example.org>: Recipient address rejected: unknown in relay recipient table", False),
        ("refusal", "550 5.2.1 The account is disabled", False),
        ("refusal", "553 5.1.3 Bad recipient address syntax", False),
        ("refusal", "550 5.7.1 No such user!", False),
        ("refusal", "556 5.1.10 That domain takes no mail", False),
        ("verdict", "550 5.1.1 Nobody here by that name", False),
        ("refusal", "550 5.4.5 Daily user sending limit exceeded", True),
        ("refusal", "550 Daily sending quota exceeded", True),
        ("refusal", "550 Your account is disabled", True),
        ("refusal", "550 Administrative prohibition", True),
        ("refusal", "550 Mailbox unavailable", True),
        ("refusal", "550 Mail by way of 5.1.1.20 is not welcome", True),
        ("refusal", "550 5.2.0 Looks like spam", True),
        ("refusal", "550 5.2.1 That user is getting mail too quickly", True),
        ("refusal", "552 5.2.2 Mailbox full", True),
        ("refusal", "550 5.1.1 <uno@localhost>: User unknown", True),
        ("refusal", "550 No such user here. Sender verify failed", True),
        ("refusal", "553 5.1.3 The From address is malformed", True),
        ("refusal", "450 4.1.1 User unknown", True),
        ("refusal", "450 4.2.0 Greylisted", True),
        ("refusal", "552 Too many recipients", True),
        ("refusal", "530 5.7.0 Authentication required", True),
        ("refusal", "554 5.7.1 <ana@example.org>: Relay access denied", True),
        ("refusal", "550 5.7.1 Unable to relay", True),
        ("refusal", "550 relay not permitted", True),
        ("refusal", "550 5.1.0 Sender address rejected", True),
        ("refusal", "553 sorry, that domain isn't in my list of allowed rcpthosts", True),
        ("verdict", "451 4.3.0 Try again", True),
        ("verdict", "554 5.7.1 Message rejected as spam", True),
        ("verdict", "552 5.3.4 Message too big", True),
        ("verdict", "550 5.4.5 Daily user sending limit exceeded", True),
        ("verdict", "550 Daily sending quota exceeded", True),
        ("verdict", "554 Message rejected: the address is not verified", True),
        ("verdict", "550 User unknown", True),
    ],
)
def test_only_a_bad_mailbox_drops_it_and_all_else_raises_the_alarm(
    her_turn, clock, post_office, caplog, stage, reply, kept
):
    setattr(post_office, stage, reply)
    clock.run(3 * MINUTE)
    assert is_kept() == kept
    assert ServiceState.objects.get(pk="mail").is_failing == kept
    assert reply.replace("ana@example.org", "[address]") in caplog.text
    assert "ana@example.org" not in caplog.text


@pytest.mark.django_db
def test_a_notification_arrives_once_the_quota_is_back(her_turn, clock, post_office):
    post_office.refusal = "550 Daily sending quota exceeded"
    clock.run(10 * MINUTE)
    post_office.refusal = None
    clock.run(10 * MINUTE)
    assert post_office.subjects() == [("ana", "It is your turn")]
    assert not ServiceState.objects.get(pk="mail").is_failing


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("address", "sender", "host"),
    [
        ("https://uno.example.org:8443", "dona@example.com", "uno.example.org"),
        (f"https://{'long-' * 12}name.example.org", "dona@example.com", f"{'long-' * 12}name.example.org"),
        ("http://192.168.0.5:8000", "dona@example.com", "[192.168.0.5]"),
        ("http://[fd00::5]", "dona@example.com", "[IPv6:fd00::5]"),
        ("", "dona@example.com", "example.com"),
    ],
)
def test_every_mail_greets_with_the_sites_host_and_has_it_in_its_id(
    her_turn, clock, client, post_office, settings, address, sender, host
):
    settings.SITE_URL, settings.SERVER_EMAIL, settings.DEFAULT_FROM_EMAIL = address, sender, f"UNO <{sender}>"
    clock.run(3 * MINUTE)
    sign_up(client, email="joao@example.org")
    call_command("sendtestemail", "ana@example.org")
    assert post_office.greetings == [host] * 3
    assert [re.findall(rb"Message-ID:\s+<[\w.]+@(.+)>", raw) for raw in post_office.raw] == [[host.encode()]] * 3


@pytest.mark.django_db
@pytest.mark.parametrize(
    "site_name",
    ["UNO", 'The "Silvas", Inc. (a family <club>) of 9', "Família Conceição, São João & Irmãos Açú", "🎉" * 40],
)
@pytest.mark.parametrize(
    "name", ["Sunday " * 8 + "game", "x" * 60, "Ação é à mão, só não vê quem já lê " + "ã" * 25, "🃏" * 60]
)
def test_long_subjects_and_names_are_folded_and_the_link_is_left_whole(
    table, clock, client, post_office, settings, site_name, name
):
    settings.SITE_NAME, settings.SITE_URL = site_name, "https://uno.a-family-of-players.example.org"
    table("red-1 red-2", "red-3 red-4", pace="days", forced=False, name=name)
    clock.run(3 * MINUTE)
    sign_up(client, email="joao@example.org")
    subjects = [f"It is your turn: {name}, with Bia", "Please Confirm Your Email Address"]
    for raw, message, subject in zip(post_office.raw, post_office.messages, subjects, strict=True):
        head = raw.partition(b"\r\n\r\n")[0].decode("ascii")
        too_long = {line.partition(":")[0] for line in head.split("\r\n") if len(line) > 78}
        assert too_long <= {"List-Unsubscribe", "Message-ID"}  # which have nowhere to fold
        assert message["Subject"] == f"[{site_name}] {subject}"
        # The newer parser puts a space between the encoded words of a name, against RFC 2047.
        sender = str(make_header(decode_header(BytesHeaderParser().parsebytes(raw)["From"])))
        assert site_name in (sender.removesuffix(" <uno@localhost>"), message["From"].addresses[0].display_name)
        assert [address.addr_spec for address in message["From"].addresses] == ["uno@localhost"]
    assert re.search(rb"\nList-Unsubscribe: <https://[^\s>]+>\r\n", post_office.raw[0])


@pytest.mark.django_db
def test_it_gives_up_after_four_days(her_turn, clock, post_office, caplog):
    post_office.verdict = "451 Try again"
    for seconds, kept in [(3 * MINUTE, True), (3 * DAY, True), (DAY, False)]:
        clock.skip(seconds)
        outbox.deliver("email")
        assert is_kept() == kept
    assert "given up after 4 days" in caplog.text
    assert len({message["Message-ID"] for message in post_office.messages[:3]}) == 1


@pytest.mark.django_db
def test_a_server_that_is_slow_to_acknowledge_gets_no_duplicate(her_turn, clock, post_office, settings):
    send_through(settings, SMTP, host="127.0.0.1", port=post_office.port, timeout=1)
    post_office.may_answer.clear()
    threading.Timer(2, post_office.may_answer.set).start()
    clock.run(60 * MINUTE)
    assert len(post_office.raw) == 1
    assert is_kept() is False


@pytest.mark.django_db(transaction=True)
def test_a_slow_server_holds_no_sign_up_and_a_late_refusal_is_told(client, post_office, monkeypatch):
    monkeypatch.setattr(adapter, "SECONDS_TO_WAIT_FOR_MAIL", 0.01)
    post_office.may_answer.clear()
    post_office.verdict = "554 No"
    page = sign_up(client, email="joao@example.org").text
    assert "is being sent" in page
    assert "Confirmation email sent" not in page
    post_office.may_answer.set()
    wait_for(Banner.objects.exists)
    assert "could not be sent. Check the address, or try again later:</b> joao@example.org" in client.get("/").text


@pytest.mark.parametrize(
    ("scheme", "password", "trusted", "complaint"),
    [
        ("smtp+tls", "a/b,c#d?e@f+g", True, ""),
        ("smtp+ssl", "a/b,c#d?e@f+g", True, ""),
        ("smtp+tls", "wrong", True, "credentials invalid"),
        ("smtp+tls", "a/b,c#d?e@f+g", False, "certificate verify failed"),
    ],
)
def test_tls_and_a_login(tmp_path, scheme, password, trusted, complaint):
    server = MailServer()
    authority = server.start_secure("uno@example.org", "a/b,c#d?e@f+g", starttls=scheme == "smtp+tls")
    site = Site(tmp_path, EMAIL_URL=f"{scheme}://uno@example.org:{password}@127.0.0.1:{server.port}")
    if trusted:
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        site.environment["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    try:
        done = site.command("sendtestemail", "ana@example.org")
    finally:
        server.stop()
    assert complaint in done.stderr
    assert len(server.raw) == (0 if complaint else 1), done.stderr


@pytest.mark.parametrize(
    ("server", "told"),
    [("takes it", "Confirmation email sent"), ("refuses", "could not be sent"), ("none", "has no mail server")],
)
@pytest.mark.django_db
def test_mail_is_called_sent_only_when_it_was(client, settings, post_office, server, told):
    post_office.refusal = "550 No such mailbox" if server == "refuses" else None
    if server == "none":
        send_through(settings, "django.core.mail.backends.dummy.EmailBackend")
    again = {"email": "joao@example.org", "action_send": ""}
    for page in (sign_up(client, email="joao@example.org"), client.post("/accounts/email/", again, follow=True)):
        assert told in page.text
        assert ("Confirmation email sent" in page.text) == (server == "takes it")
    page = client.post("/accounts/password/reset/", {"email": "ana@example.org"}, follow=True)
    assert ("a link is on its way" in page.text) == (server == "takes it")
    assert ("Send me a code" in Client().get("/accounts/login/code/").text) == (server != "none")
