"""What the mail server's form makes of what is typed. Nothing here connects anywhere."""

import pytest

from games.site.mail_form import MailForm
from games.site.mail_providers import OTHER, PROVIDERS
from tests.support.mail import send_through

pytestmark = pytest.mark.django_db

NAME = "dona@example.org"
USUAL = {"provider": OTHER, "host": "127.0.0.1", "username": NAME, "password": "secret", "sender": NAME}


@pytest.fixture(autouse=True)
def _no_variable(settings):
    send_through(settings, "games.accounts.mail.StoredBackend")


def fields(**changes):
    return {f"mail-{name}": value for name, value in (USUAL | changes).items()}


@pytest.mark.parametrize("key", sorted(PROVIDERS.keys() - {OTHER}))
def test_a_provider_gives_the_server_whatever_the_hidden_fields_hold(key):
    form = MailForm(fields(provider=key, host="\0", port="x", encryption="none"))
    assert form.is_valid()
    assert [form.cleaned_data[name] for name in ("host", "port", "encryption", "username")] == [
        *(PROVIDERS[key].host, 587, "starttls"),
        {"sendgrid": "apikey", "resend": "resend"}.get(key, NAME),
    ]


@pytest.mark.parametrize(
    ("typed", "taken"),
    [
        ({"host": " SMTP.Example.org.\u200b "}, {"host": "smtp.example.org", "port": 587, "encryption": "starttls"}),
        ({"host": "smtp://mail.example:2525/", "port": 25}, {"host": "mail.example", "port": 2525}),
        ({"host": "smtps://mail.example"}, {"port": 465, "encryption": "tls"}),
        ({"host": "mail.example:465"}, {"port": 465, "encryption": "tls"}),
        ({"port": " 587 ", "encryption": "tls"}, {"port": 587, "encryption": "starttls"}),
        ({"host": "[::1]:26"}, {"host": "::1", "port": 26}),
        ({"host": "::1", "encryption": "none"}, {"host": "::1", "port": 25}),
        ({"host": "são.example", "sender": " a@são.example "}, {"sender": "a@xn--so-sia.example"}),
        ({"provider": "gmail", "password": "abcd efgh\xa0ijkl mnop "}, {"password": "abcdefghijklmnop"}),
        ({"username": " dona\n", "password": " two words "}, {"username": "dona", "password": "two words"}),
    ],
)
def test_what_is_pasted_is_understood(typed, taken):
    form = MailForm(fields(**typed))
    assert form.errors == {}
    assert form.cleaned_data.items() >= taken.items()


@pytest.mark.parametrize(
    ("wrong", "typed"),
    [
        *(("host", {"host": each}) for each in ("", "a b", "a..b", "a:0", "a:99999", NAME, "a" * 64, "[x]", "a/b")),
        *((name, {name: "a\0b"}) for name in USUAL),
        *(("port", {"port": each}) for each in ("0", "65536", "smtp")),
        *(("password", {"password": each}) for each in ("", "coração", "a\nb", "x" * 501)),
        *(("username", {"username": each}) for each in ("", "inês")),
        *(("sender", {"sender": each}) for each in ("", "inês@example.org", '"a\\\rb"@example.org')),
        *(("encryption", {"encryption": "none", "host": each}) for each in ("mail.example", "8.8.8.8", "134744072")),
    ],
)
def test_what_cannot_work_is_refused(wrong, typed):
    assert list(MailForm(fields(**typed)).errors) == [wrong]
