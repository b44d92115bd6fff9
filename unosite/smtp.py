"""Django's SMTP backend. It goes by the site's host, folds headers, and is patient where giving up would send twice."""

import smtplib
from collections.abc import Sequence
from email.header import Header, decode_header, make_header
from email.policy import compat32
from email.utils import make_msgid
from typing import Any

from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.core.mail.backends import smtp

from unosite.accounts.mail import own_host

# A server that is scanning a message has it already (RFC 5321, 4.5.3.2.6). This fits in a notice's lease.
SECONDS_TO_ACKNOWLEDGE = 240
LONGEST_FOLDED_LINE = 76  # RFC 2047
# Python would otherwise fold a long List-Unsubscribe into encoded words, which hides the link from mail providers.
UNFOLDED = compat32.clone(linesep="\r\n", max_line_length=998)


class _Patient(smtplib.SMTP):
    def __init__(self, *args: Any, **options: Any) -> None:
        options["local_hostname"] = own_host()
        super().__init__(*args, **options)

    def data(self, msg: Any) -> tuple[int, bytes]:
        assert self.sock is not None
        usual = self.sock.gettimeout()
        self.sock.settimeout(SECONDS_TO_ACKNOWLEDGE)
        answer = super().data(msg)
        self.sock.settimeout(usual)
        return answer


class _PatientOverSsl(_Patient, smtplib.SMTP_SSL):
    pass


class _Outgoing(EmailMultiAlternatives):
    def __init__(self, original: EmailMessage) -> None:
        super().__init__()
        vars(self).update(vars(original))
        self.extra_headers = {"Message-ID": make_msgid(domain=own_host()), **original.extra_headers}

    def message(self, **options: Any) -> Any:
        message: Any = super().message(**options)
        message.policy = UNFOLDED
        for name, header in [
            ("Subject", Header(str(self.subject), header_name="Subject")),
            ("From", make_header(decode_header(self.from_email), header_name="From")),
        ]:
            message.replace_header(name, header.encode(splitchars=" ", maxlinelen=LONGEST_FOLDED_LINE))
        return message


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _PatientOverSsl if self.use_ssl else _Patient

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        return super().send_messages([_Outgoing(message) for message in email_messages])
