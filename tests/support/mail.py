import email
import email.policy

from aiosmtpd.controller import Controller

from tests.support.services import free_port


class MailServer:
    """A real SMTP server on loopback, which keeps what it is sent."""

    def __init__(self):
        self.port, self.raw, self.refusal = free_port(), [], None
        self._controller = None

    def start(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    @property
    def messages(self):
        return [email.message_from_bytes(raw, policy=email.policy.default) for raw in self.raw]

    def subjects(self):
        return [
            (message["To"].split("@")[0], message["Subject"].split(":")[0].removeprefix("[UNO] "))
            for message in self.messages
        ]

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.raw.append(envelope.content)
        return "250 OK"
