import pytest

from tests.support.mail import MailServer
from tests.support.rigging import verify_email


@pytest.fixture
def post_office(settings, ana, bia, caio):
    """Ana, Bia and Caio have verified addresses, and the site sends through a real SMTP server."""
    verify_email("Ana", "Bia", "Caio")
    server = MailServer()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    server.start()
    yield server
    server.stop()
