import pytest

from tests.support.services import free_port
from unosite.accounts.models import User

pytestmark = pytest.mark.django_db

PASSWORD = "tapa no monte"


def sign_up(client, **fields):
    return client.post("/accounts/signup/", {"username": "João", "password1": PASSWORD, **fields}, follow=True)


@pytest.mark.parametrize("email", ["", "joao@example.org"])
def test_one_plays_straight_after_signing_up(client, email):
    assert "Play against bots" in sign_up(client, email=email).text
    assert "Your hand" in client.post("/games/against-bots/", follow=True).text


def test_a_dead_mail_server_does_not_stop_a_sign_up(client, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert "Play against bots" in sign_up(client, email="joao@example.org").text
    assert "Cannot send mail" in caplog.text


@pytest.mark.parametrize("fields", [{"username": "ANA"}, {"username": "x" * 21}, {"password1": "password"}])
def test_a_bad_sign_up_says_why(client, ana, fields):
    assert "errorlist" in sign_up(client, **fields).text
    assert User.objects.count() == 1


@pytest.mark.parametrize("login", ["bia", "BIA@example.org"])
def test_one_logs_in_by_name_or_email(client, login):
    User.objects.create_user("Bia", "bia@example.org", PASSWORD)
    assert "Hello, Bia!" in client.post("/accounts/login/", {"login": login, "password": PASSWORD}, follow=True).text
