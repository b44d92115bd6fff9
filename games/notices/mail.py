import logging

from django.core import signing
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from games.links import absolute
from games.models import Notice
from games.notices.letters import write
from unosite.accounts import mail
from unosite.accounts.models import User

logger = logging.getLogger(__name__)

UNSUBSCRIBING = signing.Signer(salt="games.unsubscribe", sep=".")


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
    message = EmailMessage(
        **mail.letterhead(subject),
        body="\n\n\n".join(parts),
        to=[address],
        headers={
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
        },
    )
    # A retry has the same id, so a mailbox that got the first try after all can drop the second.
    same = salted_hmac("games.notice", f"{[notice.pk for notice in notices]}{message.body}").hexdigest()
    message.extra_headers["Message-ID"] = f"<{same}@{mail.own_host()}>"
    failure = mail.try_to_send(message)
    mail.note(failure)
    if failure and not failure.is_the_mailboxs:
        raise OSError(failure.words)
    if failure:
        logger.warning("A notice for user %s is dropped, since %s", user.pk, failure.words)
