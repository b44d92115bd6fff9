"""Sending mail: composing it, the SMTP backend, and whether a refusal proves a mailbox bad (RFCs 5321 and 3463)."""

import logging
import re
import secrets
import smtplib
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from email.header import Header, decode_header, make_header
from email.policy import compat32
from email.utils import formataddr, make_msgid, parseaddr
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.core.mail.backends import smtp
from django.core.mail.backends.base import BaseEmailBackend
from django.http import HttpRequest
from django.template.loader import render_to_string

from games.accounts.mail_account import Encryption, MailAccount
from games.accounts.site_settings import ServiceState, SiteSettings

# 552 is not among them, since RFC 5321 has it taken for 452.
BAD_MAILBOX = (501, 550, 551, 553, 556)
# No such mailbox or domain, a malformed address, a mailbox that has moved, and a domain that takes no mail.
FINER_BAD_MAILBOX = re.compile(r"#?5\.1\.(1|2|3|6|10)(?![.\d])")
# Many servers give no finer code, or one that they also use for spam and for rates.
SAYS_BAD_MAILBOX = re.compile(
    r"(no such|unknown|invalid) (user|mailbox|recipient)"
    r"|(user|mailbox|recipient) (is )?(unknown|not found|does not exist|disabled)"
    r"|^5\.2\.1 .*\b(disabled|inactive)",
    re.IGNORECASE,
)
# Servers use the same codes and words when it is the site's own address or login that they do not know.
ABOUT_THE_SITE = re.compile(r"sender|\bfrom\b|auth|log ?in|quota|limit", re.IGNORECASE)

logger = logging.getLogger(__name__)

# A server that is scanning a message has it already (RFC 5321, 4.5.3.2.6). This fits in a notification's lease.
SECONDS_TO_ACKNOWLEDGE = 240
MAX_FOLDED_LINE_LENGTH = 76  # RFC 2047
# Python would otherwise fold a long List-Unsubscribe into encoded words, which hides the link from mail providers.
UNFOLDED = compat32.clone(linesep="\r\n", max_line_length=998)


class Reply(NamedTuple):
    text: str  # the server's own words, without the address
    is_the_mailboxs: bool  # otherwise it may pass, or it is the site's fault and its host can mend it


def reply_in(error: smtplib.SMTPRecipientsRefused | smtplib.SMTPResponseException, address: str, sender: str) -> Reply:
    [(code, said)] = (
        error.recipients.values()
        if isinstance(error, smtplib.SMTPRecipientsRefused)
        else [(error.smtp_code, error.smtp_error)]
    )
    words = said.decode(errors="replace") if isinstance(said, bytes) else said
    words = " ".join(re.sub(re.escape(address), "[address]", words, flags=re.IGNORECASE).split())
    return Reply(f"{code} {words}", _blames_the_mailbox(error, code, words, sender))


def _blames_the_mailbox(error: smtplib.SMTPException, code: int, words: str, sender: str) -> bool:
    if code not in BAD_MAILBOX or ABOUT_THE_SITE.search(words) or sender.lower() in words.lower():
        return False
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return bool(FINER_BAD_MAILBOX.match(words) or SAYS_BAD_MAILBOX.search(words))
    return isinstance(error, smtplib.SMTPDataError) and bool(FINER_BAD_MAILBOX.match(words))


class Failure(NamedTuple):
    words: str  # the server's or the system's own, since readers' languages differ; they name no address
    is_the_mailboxs: bool = False  # for certain, so that trying again is no use


def _backend() -> str:
    mailers = getattr(settings, "MAILERS", None)
    return str(mailers["default"]["BACKEND"] if mailers else settings.EMAIL_BACKEND)


def is_server_given() -> bool:
    """By the environment, which wins over This site."""
    return _backend() != f"{__name__}.{StoredBackend.__name__}"


def given_server() -> dict[str, Any]:
    """Without its login, since some providers take a secret for the name too."""
    names = ("host", "port", "use_tls", "use_ssl")
    if mailers := getattr(settings, "MAILERS", None):
        return {name: mailers["default"].get("OPTIONS", {}).get(name) for name in names}
    return {name: getattr(settings, f"EMAIL_{name.upper()}") for name in names}


def has_mail_server() -> bool:
    """Without one, mail goes nowhere. It holds links and codes that log in, so it is not printed either."""
    if is_server_given():
        return not _backend().endswith(".dummy.EmailBackend")
    return MailAccount.objects.exclude(host="").exists()


def sender_with(account: MailAccount | None) -> str:
    return str(settings.GIVEN_SENDER or (account and account.sender) or settings.SERVER_EMAIL)


def sender_of(message: EmailMessage) -> str:
    return parseaddr(message.from_email)[1] or settings.SERVER_EMAIL


def context(request: HttpRequest) -> dict[str, object]:
    return {"has_mail_server": cache(has_mail_server)}  # a page asks once, and only if it needs to


def own_host(sender: str) -> str:
    """What the site calls itself to a mail server. RFC 5321 has an IP address in brackets."""
    host = urlsplit(settings.SITE_URL).hostname or sender.rpartition("@")[2]
    if ":" in host:
        return f"[IPv6:{host}]"
    return f"[{host}]" if re.fullmatch(r"[\d.]+", host) else host


class Panel(NamedTuple):
    """A card of a message's HTML. Of its lines, the `url` is a button that says `action`, and the `code` is large."""

    title: str
    lines: list[str]
    url: str | None = None
    action: str = ""
    code: str | None = None


class _Composed(EmailMultiAlternatives):
    account: MailAccount | None = None  # read beforehand, since the thread that sends has no database


def compose(
    address: str, subject: str, text: str, panels: list[Panel], *, unsubscribe: str | None = None, **options: Any
) -> EmailMessage:
    """With the site's name in its sender and subject, and the site's look beside the plain text."""
    site, subject = str(SiteSettings.current()), " ".join(subject.split())
    account = MailAccount.stored()
    message = _Composed(f"[{site}] {subject}", text, formataddr((site, sender_with(account))), [address], **options)
    message.account = None if is_server_given() else account
    context = {"site": site, "subject": subject, "panels": panels, "unsubscribe": unsubscribe}
    message.attach_alternative(render_to_string("web/mail.html", context), "text/html")
    return message


def try_to_send(message: EmailMessage) -> Failure | None:
    """It touches no database, so any thread may call it. Pass its answer to `note`."""
    account = message.account if isinstance(message, _Composed) else None
    try:
        message.send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPResponseException) as error:
        reply = reply_in(error, message.to[0], sender_of(message))
        failure = Failure(f"SMTP {reply.text}", reply.is_the_mailboxs)
    except OSError as error:
        failure = Failure(f"{account or 'EMAIL_URL'}: {error}")
    else:
        return None
    return failure._replace(words=account.without_password(failure.words)) if account else failure


def note(failure: Failure | None) -> None:
    """For the admin's pages."""
    if failure:
        ServiceState.note_failure(ServiceState.Service.MAIL, failure.words, is_ours=not failure.is_the_mailboxs)
    elif has_mail_server():
        ServiceState.note_success(ServiceState.Service.MAIL)


def start_sending(message: EmailMessage) -> Future[Failure | None]:
    """On a thread of its own, so that a slow server holds no page."""
    outcome: Future[Failure | None] = Future()

    def send() -> None:
        try:
            failure = try_to_send(message)
        except Exception as error:
            logger.exception("A message cannot be written.")
            failure = Failure(type(error).__name__)
        if failure:
            logger.error("Cannot send mail: %s", failure.words)
        outcome.set_result(failure)

    threading.Thread(target=send, name="mail", daemon=True).start()
    return outcome


class _Patient(smtplib.SMTP):
    def __init__(self, *args: Any, greeting: str, **options: Any) -> None:
        options["local_hostname"] = greeting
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
        self.extra_headers = {"Message-ID": make_msgid(domain=own_host(sender_of(self))), **original.extra_headers}

    def message(self, **options: Any) -> Any:
        message: Any = super().message(**options)
        message.policy = UNFOLDED
        if message.is_multipart():
            message.set_boundary(secrets.token_hex(12))  # Python's own is too long for a line that is not folded
        for name, header in [
            ("Subject", Header(str(self.subject), header_name="Subject")),
            ("From", make_header(decode_header(self.from_email), header_name="From")),
        ]:
            message.replace_header(name, header.encode(splitchars=" ", maxlinelen=MAX_FOLDED_LINE_LENGTH))
        return message


class EmailBackend(smtp.EmailBackend):
    sender = ""

    @property
    def connection_class(self) -> Any:
        greeting = own_host(self.sender or settings.SERVER_EMAIL)
        return partial(_PatientOverSsl if self.use_ssl else _Patient, greeting=greeting)

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        self.sender = sender_of(email_messages[0]) if email_messages else ""
        return super().send_messages([_Outgoing(message) for message in email_messages])


class StoredBackend(BaseEmailBackend):
    """Sends through the server that is set on This site. No process keeps it, so a change counts at once."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        return sum(map(self._send, email_messages))

    def _send(self, message: EmailMessage) -> int:
        account = message.account if isinstance(message, _Composed) else MailAccount.stored()
        if not account or not account.host:
            return 0
        if message.from_email == settings.DEFAULT_FROM_EMAIL:  # as from `sendtestemail`
            message.from_email = sender_with(account)
        server = EmailBackend(
            alias=getattr(self, "alias", None),  # Django 6.1 wants one
            host=account.host,
            port=account.port,
            username=account.username,
            password=account.password,
            use_tls=account.encryption == Encryption.STARTTLS,
            use_ssl=account.encryption == Encryption.TLS,
            timeout=settings.MAIL_SERVER_TIMEOUT,
        )
        return server.send_messages([message])
