import logging

from django.core import signing
from django.core.mail import EmailMessage
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from games.accounts import mail
from games.accounts.models import User
from games.models import Notification
from games.notifications.kinds import write
from games.web.links import absolute

logger = logging.getLogger(__name__)

UNSUBSCRIBING = signing.Signer(salt="games.unsubscribe", sep=".")


def send(user: User, notifications: list[Notification]) -> None:
    """One email for notifications of one kind. Raises OSError if it is worth trying again."""
    address = user.verified_email()
    if address is None:
        return
    letters = [write(notification) for notification in notifications]
    if len(letters) == 1:
        subject = f"{letters[0].title}: {letters[0].table}"
    else:
        subject = _("It is your turn in %(count)s games") % {"count": len(letters)}
    unsubscribe = absolute(reverse("unsubscribe", args=[UNSUBSCRIBING.sign(f"{user.pk}-{notifications[0].kind}")]))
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
    same = salted_hmac(
        "games.notice", f"{[notification.pk for notification in notifications]}{message.body}"
    ).hexdigest()
    message.extra_headers["Message-ID"] = f"<{same}@{mail.own_host()}>"
    failure = mail.try_to_send(message)
    mail.note(failure)
    if failure and not failure.is_the_mailboxs:
        raise OSError(failure.words)
    if failure:
        logger.warning("A notification for user %s is dropped, since %s", user.pk, failure.words)


@csrf_exempt  # RFC 8058: a mail provider posts here with no cookie, and the signed link is the proof
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user_id, kind = UNSUBSCRIBING.unsign(token).split("-")
    except signing.BadSignature:
        raise Http404 from None
    user = get_object_or_404(User, pk=user_id)
    switch, all_mail = (
        f"{Notification.Channel.EMAIL}.{kind}",
        [f"{Notification.Channel.EMAIL}.{each}" for each in Notification.Kind],
    )
    # A GET changes nothing, since mail scanners open every link.
    if request.method == "POST":
        stopped = all_mail if "all" in request.POST else [switch]
        user.notifications_off = list(dict.fromkeys([*user.notifications_off, *stopped]))
        user.save(update_fields=["notifications_off"])
    done = {"done": switch in user.notifications_off, "all_done": set(all_mail) <= set(user.notifications_off)}
    return render(request, "notifications/unsubscribe.html", {"kind": Notification.Kind(kind).label, **done})


def try_mail(address: str) -> str | None:
    if not mail.has_mail_server():
        return _("This site has no mail server. Set EMAIL_URL in its environment.")
    body = _("The site at %(link)s can send email.") % {"link": absolute("/")}
    failure = mail.try_to_send(EmailMessage(**mail.letterhead(_("A test")), body=body, to=[address]))
    mail.note(failure)
    return failure.words if failure else None


urlpatterns = [path("u/<str:token>/", unsubscribe, name="unsubscribe")]
