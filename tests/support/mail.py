import asyncio
import email
import email.message
import email.policy
import ssl
import threading

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.services import free_port

SMTP = "games.accounts.mail.EmailBackend"


def send_through(settings, backend, **options):
    """In the settings that this version of Django reads."""
    if hasattr(settings, "MAILERS"):
        settings.MAILERS = {"default": {"BACKEND": backend, "OPTIONS": options}}
    else:
        settings.EMAIL_BACKEND = backend
        for name, value in options.items():
            setattr(settings, f"EMAIL_{name.upper()}", value)


class Received(email.message.EmailMessage):
    def get_content(self):
        """Of the whole message, its plain text."""
        return self.get_body("plain").get_content() if self.is_multipart() else super().get_content()

    @property
    def html(self):
        return self.get_body("html").get_content()


class MailServer:
    """A real SMTP server on loopback, which keeps what it is sent."""

    def __init__(self):
        self.port, self.raw, self.refusal, self.verdict = free_port(), [], None, "250 OK"
        self.greetings = []  # the name that each message's sender gave
        self.may_answer = threading.Event()  # the end of a message
        self.may_answer.set()
        self._controller = None

    def start(self, **options):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        self._controller.start()

    def start_secure(self, name, password, *, starttls):
        """It takes mail only over TLS and after a login. Returns the authority that signed its certificate."""

        def check(server, session, envelope, mechanism, given):
            return AuthResult(success=given == (name.encode(), password.encode()), handled=False)

        authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        how = {"tls_context": tls, "require_starttls": True} if starttls else {"ssl_context": tls}
        self.start(authenticator=check, auth_required=True, auth_require_tls=starttls, **how)
        return authority

    def stop(self):
        self.may_answer.set()
        if self._controller:
            self._controller.stop()
            self._controller = None

    @property
    def messages(self):
        return [email.message_from_bytes(raw, Received, policy=email.policy.default) for raw in self.raw]

    def subjects(self):
        return [
            (message["To"].split("@")[0], message["Subject"].split(":")[0].removeprefix("[UNO] "))
            for message in self.messages
        ]

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.greetings.append(session.host_name)
        self.raw.append(envelope.content)
        await asyncio.to_thread(self.may_answer.wait)
        return self.verdict
