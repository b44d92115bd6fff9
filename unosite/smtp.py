"""Django's SMTP backend, made patient where giving up would send a message twice."""

import smtplib
from typing import Any

from django.core.mail.backends import smtp

# A server that is scanning a message has it already (RFC 5321, 4.5.3.2.6). This fits in a notice's lease.
SECONDS_TO_ACKNOWLEDGE = 240


class _Patient(smtplib.SMTP):
    def data(self, msg: Any) -> tuple[int, bytes]:
        assert self.sock is not None
        usual = self.sock.gettimeout()
        self.sock.settimeout(SECONDS_TO_ACKNOWLEDGE)
        answer = super().data(msg)
        self.sock.settimeout(usual)
        return answer


class _PatientOverSsl(_Patient, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _PatientOverSsl if self.use_ssl else _Patient
