import logging
import smtplib
from typing import Any

from django.core import signing
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.translation import gettext as _

from games.models import Notice
from games.notices.letters import write
from unosite.accounts.models import User
from unosite.address import absolute

logger = logging.getLogger(__name__)

UNSUBSCRIBING = signing.Signer(salt="games.unsubscribe", sep=".")


class _LongLinedMessage(EmailMessage):
    """Python would fold a header of over 78 characters into encoded words, which hides the link from mail providers."""

    def message(self, **options: Any) -> Any:
        message = super().message(**options)
        message.policy = message.policy.clone(max_line_length=998)
        return message


def send(user: User, notices: list[Notice]) -> None:
    """One email for notices of one kind. Raises OSError if it is worth trying again."""
    address = user.verified_email()
    if address is None:
        return
    letters = [write(notice) for notice in notices]
    if len(letters) == 1:
        subject = f"{letters[0].title}: {letters[0].table}"
    else:
        subject = _("It is your turn in %(count)s games") % {"count": len(letters)}
    unsubscribe = absolute(reverse("unsubscribe", args=[UNSUBSCRIBING.sign(f"{user.pk}-{notices[0].kind}")]))
    parts = ["\n".join([f"{letter.title}: {letter.table}", "", *letter.lines, "", letter.url]) for letter in letters]
    parts.append("-- \n" + _("Stop emails like this one:") + f" {unsubscribe}\n")
    message = _LongLinedMessage(
        subject=f"[UNO] {' '.join(subject.split())}",
        body="\n\n\n".join(parts),
        to=[address],
        headers={
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
        },
    )
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as refused:
        if any(code < 500 for code, _text in refused.recipients.values()):
            raise
        logger.warning("The mail server refuses user %s's address for good, so a notice is dropped.", user.pk)
