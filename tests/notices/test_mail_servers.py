"""What real mail servers answer, and how they are reached."""

import threading

import pytest

from games.models import Notice
from games.notices import delivery
from tests.pages.test_accounts import sign_up
from tests.support.mail import SMTP, MailServer, send_through
from tests.support.services import wait_for
from tests.support.sites import Site
from unosite.accounts import adapter
from unosite.accounts.models import Advisory

MINUTE, DAY = 60, 24 * 3600


@pytest.fixture
def her_turn(table, post_office):
    table("red-1 red-2", "red-3 red-4", pace="days", turn_seconds=7 * DAY, forced=False)


def is_kept():
    return Notice.objects.filter(kind="turn", channel="email").exists()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("stage", "reply", "kept"),
    [
        ("refusal", "550 No such user", False),
        ("refusal", "550 5.1.1 <ana@example.org>: Recipient address rejected: unknown in relay recipient table", False),
        ("refusal", "550 5.2.1 The account is disabled", False),
        ("refusal", "553 5.1.3 Bad recipient address syntax", False),
        ("refusal", "450 4.2.0 Greylisted", True),
        ("refusal", "552 Too many recipients", True),
        ("refusal", "530 5.7.0 Authentication required", True),
        ("refusal", "554 5.7.1 <ana@example.org>: Relay access denied", True),
        ("refusal", "550 5.7.1 Unable to relay", True),
        ("refusal", "550 relay not permitted", True),
        ("refusal", "550 5.1.0 Sender address rejected", True),
        ("refusal", "553 sorry, that domain isn't in my list of allowed rcpthosts", True),
        ("verdict", "451 4.3.0 Try again", True),
        ("verdict", "554 5.7.1 Message rejected as spam", False),
        ("verdict", "552 5.3.4 Message too big", False),
    ],
)
def test_only_a_refusal_of_the_address_or_the_message_drops_it(
    her_turn, clock, post_office, caplog, stage, reply, kept
):
    setattr(post_office, stage, reply)
    clock.run(3 * MINUTE)
    assert is_kept() == kept
    assert reply.replace("ana@example.org", "[address]") in caplog.text
    assert "ana@example.org" not in caplog.text


@pytest.mark.django_db
def test_it_gives_up_after_four_days(her_turn, clock, post_office, caplog):
    post_office.verdict = "451 Try again"
    for seconds, kept in [(3 * MINUTE, True), (3 * DAY, True), (DAY, False)]:
        clock.skip(seconds)
        delivery.deliver("email")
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
    wait_for(Advisory.objects.exists)
    assert "could not be sent. Check the address, or try again later:</b> joao@example.org" in client.get("/").text


@pytest.mark.slow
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
