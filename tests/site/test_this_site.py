import re
from importlib.metadata import version

import pytest
from django.db import connection

from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from tests.support.forms import squeezed
from tests.support.mail import send_through
from tests.support.push_service import PushService
from tests.support.rigging import set_user

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")
DAY = 86_400
SIGN_UP = {"username": "Novata", "password1": "tapa no monte", "password2": "tapa no monte"}


def test_the_name_is_in_pages_the_app_the_api_and_mail(host, client, post_office, table, ana, clock):
    assert "Saved." in host.save(name="Escola <Sol>")
    assert "Escola &lt;Sol&gt;" in re.search("<title>(.*)</title>", squeezed(client.get("/").text))[1]
    assert client.get("/manifest.json").json()["name"] == "Escola <Sol>"
    assert ana.get("/site")["name"] == "Escola <Sol>"
    table(*HANDS, pace="days", cut_seconds=0)
    ana.play("red-1")
    clock.run(3600)
    [mail] = post_office.messages
    assert mail["Subject"].startswith("[Escola <Sol>] It is your turn")
    assert mail["From"].addresses[0].display_name == "Escola <Sol>"


def test_a_name_cannot_add_a_header_to_mail(host, post_office):
    host.save(name="Sol\nBcc: x@example.org")
    host.test(address="dona@example.org")
    [mail] = post_office.messages
    assert mail["Subject"] == "[Sol Bcc: x@example.org] A test"


def test_an_announcement_shows_through_its_last_day(host, client, ana, clock):
    host.save(announcement="Final on <b>Sunday</b>", announcement_ends="2030-03-05")
    clock.skip(DAY)
    assert "Final on &lt;b&gt;Sunday&lt;/b&gt;" in client.get("/").text
    assert ana.get("/site")["announcement"] == "Final on <b>Sunday</b>"
    clock.skip(DAY)
    assert "Sunday" not in client.get("/").text
    assert not ana.get("/site")["announcement"]
    assert "Saved." in host.save(name="Sol")  # the old announcement is in nobody's way


def test_an_announcement_that_nobody_would_see_is_handed_back(host):
    page = host.save(announcement="Final on Sunday", announcement_ends="2030-03-03")
    assert "That day has already passed." in page
    assert "Final on Sunday" in page
    assert SiteSettings.stored().announcement == ""


def test_closing_sign_up_counts_at_once(host, client):
    host.save(open_signup=False)
    client.post("/accounts/signup/", SIGN_UP)
    assert User.named("Novata") is None
    host.save(open_signup=True)
    client.post("/accounts/signup/", SIGN_UP)
    assert User.named("Novata")


def test_a_variable_wins_and_the_page_says_so(host, ana, settings):
    host.save(name="From the page")
    settings.SITE_NAME, settings.OPEN_SIGNUP = "From outside", False
    page = host.save(name="Another", open_signup=True, contact="dona@example.org")
    assert "UNO_SITE_NAME is set in the environment, and wins." in page
    assert "UNO_CONTACT" not in page
    assert ana.get("/site").items() >= {"name": "From outside", "open_signup": False}.items()
    settings.SITE_NAME = None
    assert ana.get("/site").items() >= {"name": "From the page", "contact": "dona@example.org"}.items()


def test_the_page_names_the_version_and_the_database(host):
    assert f"<td>{version('unosite')}</td>" in host.page()
    assert f"<td>{connection.display_name} " in host.page()


def test_without_a_mail_server_a_test_says_what_to_set(host, settings):
    send_through(settings, "django.core.mail.backends.dummy.EmailBackend")
    assert "The test failed: This site has no mail server" in host.test(address="dona@example.org")


def test_a_test_needs_an_address(host, post_office):
    assert "The test failed: Enter a valid email address." in host.test(address="dona")


def test_failing_notifications_show_on_the_front_page_until_mail_works(host, post_office, table, ana, clock):
    post_office.refusal = "451 Try later, bia@example.org"
    table(*HANDS, pace="days", cut_seconds=0)
    ana.play("red-1")
    clock.run(3600)
    front = host.browser.get("/admin/").text
    assert "Email is failing: SMTP 451" in front
    assert "bia@" not in front
    post_office.refusal = None
    assert "The test was sent." in host.test(address="dona@example.org")
    assert "is failing" not in host.browser.get("/admin/").text
    assert "SMTP 451" in host.page()


def test_one_mistyped_mailbox_raises_no_alarm(host, post_office):
    post_office.refusal = "550 No such user"
    assert "SMTP 550 No such user" in host.test(address="nobody@example.org")
    assert "is failing" not in host.browser.get("/admin/").text


def test_a_test_of_push_reaches_the_admins_device_or_says_why_not(host, settings, monkeypatch):
    assert "First turn on notifications" in host.test()
    host.save(name="Sol")
    with PushService() as service, service.authority.cert_pem.tempfile() as authority:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", authority)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        settings.PUSH_SERVICES = re.escape(f"127.0.0.1:{service.server_port}")
        host.browser.post("/settings/push/", service.subscription)
        assert "The test was sent." in host.test()
        assert [notification["title"] for notification in service.decrypted()] == ["A test · Sol"]
        service.status = 503
        assert re.search("The test failed: [^<]*503", host.test())
        service.shutdown()


def test_the_privacy_page_has_the_hosts_words_as_text_and_sign_up_links_to_it(host, client):
    host.save(contact="dona@example.org", privacy_text="Run by <i>Sol</i>", house_rules="Be <kind>")
    page = client.get("/privacy/").text
    for expected in ("mailto:dona@example.org", "Run by &lt;i&gt;Sol&lt;/i&gt;", "Be &lt;kind&gt;", "LGPD"):
        assert expected in page
    assert 'href="/privacy/"' in re.search("<main.*</main>", client.get("/accounts/signup/").text, re.DOTALL)[0]


@pytest.mark.parametrize(
    "path", ["", "site/thissite/", "accounts/user/", "accounts/user/{}/change/", "games/game/", "games/report/"]
)
def test_the_panel_speaks_portuguese(host, path):
    set_user("Dona", language="pt-br")
    words = re.sub("<[^>]*>", " ", host.browser.get("/admin/" + path.format(User.named("Dona").pk)).text)
    assert "Moderação" in words
    assert (
        re.findall(r"\b(?:the|this|of|and|by|with|user|game|report|none|authenticator)s?\b", words, re.IGNORECASE) == []
    )


def test_a_page_that_has_been_open_for_long_saves_only_what_was_changed_on_it(host, ana):
    opened = SiteSettings.stored()
    host.save(chat_mode="phrases", open_signup=False)
    host.save(opened, announcement="Prova")
    assert ana.get("/site").items() >= {"chat_mode": "phrases", "open_signup": False, "announcement": "Prova"}.items()
