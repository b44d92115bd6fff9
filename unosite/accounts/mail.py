import logging
import re
import smtplib
import threading
from concurrent.futures import Future
from email.utils import formataddr
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.http import HttpRequest

from unosite.accounts.site import ServiceState, SiteSettings
from unosite.accounts.smtp_replies import reply_in

logger = logging.getLogger(__name__)


class Failure(NamedTuple):
    words: str  # the server's or the system's own, since readers' languages differ; they name no address
    is_the_mailboxs: bool = False  # for certain, so that trying again is no use


def has_mail_server() -> bool:
    """Without one, mail goes nowhere. It holds links and codes that log in, so it is not printed either."""
    mailers = getattr(settings, "MAILERS", None)
    backend = mailers["default"]["BACKEND"] if mailers else settings.EMAIL_BACKEND
    return not backend.endswith(".dummy.EmailBackend")


def context(request: HttpRequest) -> dict[str, object]:
    return {"has_mail_server": has_mail_server}


def own_host() -> str:
    """What the site calls itself to a mail server. RFC 5321 has an IP address in brackets."""
    host = urlsplit(settings.SITE_URL).hostname or settings.SERVER_EMAIL.rpartition("@")[2]
    if ":" in host:
        return f"[IPv6:{host}]"
    return f"[{host}]" if re.fullmatch(r"[\d.]+", host) else host


def letterhead(subject: str) -> dict[str, Any]:
    """A message's sender and subject, with the site's name in both."""
    name = str(SiteSettings.current())
    return {"from_email": formataddr((name, settings.SERVER_EMAIL)), "subject": f"[{name}] {' '.join(subject.split())}"}


def try_to_send(message: EmailMessage) -> Failure | None:
    """It touches no database, so any thread may call it. Pass its answer to `note`."""
    try:
        message.send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPResponseException) as error:
        reply = reply_in(error, message.to[0])
        return Failure(f"SMTP {reply.text}", reply.is_the_mailboxs)
    except OSError as error:
        return Failure(f"EMAIL_URL: {error}")
    return None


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
