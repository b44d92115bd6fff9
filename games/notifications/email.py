"""Notifications by email, and the link that stops them."""

import logging
from datetime import timedelta

from django.core import signing
from django.core.mail import EmailMessage
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import csrf_exempt

from games.accounts import mail
from games.accounts.models import User
from games.notifications.base import Kind, Transport
from games.notifications.kinds import KINDS
from games.web.links import absolute

logger = logging.getLogger(__name__)

UNSUBSCRIBING = signing.Signer(salt="games.unsubscribe", sep=".")


class Email(Transport):
    channel, label = "email", gettext_lazy("Email")
    delay = timedelta(minutes=3)  # for turns in other games to join it
    joins_several = True

    def exists(self) -> bool:
        return mail.has_mail_server()

    def send(self, user: User, notifications: list[Kind]) -> None:
        if address := user.verified_email():
            failure = mail.try_to_send(_message(user, address, notifications))
            mail.note(failure)
            if failure and not failure.is_the_mailboxs:
                raise OSError(failure.words)
            if failure:
                logger.warning("A notification for user %s is dropped, since %s", user.pk, failure.words)


def _message(user: User, address: str, notifications: list[Kind]) -> EmailMessage:
    kind, letters = notifications[0], [each.letter() for each in notifications]
    subject = f"{letters[0].title}: {letters[0].about}"
    if len(letters) > 1:
        subject = str(kind.title_of_several) % {"count": len(letters)}
    unsubscribe = absolute(reverse("unsubscribe", args=[UNSUBSCRIBING.sign(f"{user.pk}-{kind.name}")]))
    parts = ["\n".join([f"{letter.title}: {letter.about}", "", *letter.lines, "", letter.url]) for letter in letters]
    body = "\n\n\n".join([*parts, "-- \n" + _("Stop emails like this one:") + f" {unsubscribe}\n"])
    headers = {
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    panels = [
        mail.Panel(each.title, [each.about, *each.lines, each.url], each.url, _("Have a look")) for each in letters
    ]
    message = mail.compose(address, subject, body, panels, unsubscribe=unsubscribe, headers=headers)
    # A retry has the same id, so a mailbox that got the first try after all can drop the second.
    same = salted_hmac("games.notice", f"{[each.row.pk for each in notifications]}{body}").hexdigest()
    message.extra_headers["Message-ID"] = f"<{same}@{mail.own_host(mail.sender_of(message))}>"
    return message


@csrf_exempt  # RFC 8058: a mail provider posts here with no cookie, and the signed link is the proof
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user_id, kind = UNSUBSCRIBING.unsign(token).split("-")
    except signing.BadSignature:
        raise Http404 from None
    user, email = get_object_or_404(User, pk=user_id), Email()
    # A GET changes nothing, since mail scanners open every link.
    if request.method == "POST":
        if "all" in request.POST:
            user.channels_off = sorted({*user.channels_off, email.channel})
        else:
            user.notifications_off = sorted({*user.notifications_off, email.switch(kind)})
        user.save(update_fields=["channels_off", "notifications_off"])
    done = {"done": not email.is_on(user, kind), "all_done": email.channel in user.channels_off}
    return render(request, "notifications/unsubscribe.html", {"kind": KINDS[kind].label, **done})


def try_mail(address: str) -> str | None:
    if not mail.has_mail_server():
        return _("This site has no mail server. Set one up under Email, on This site.")
    body = _("The site at %(link)s can send email.") % {"link": absolute("/")}
    failure = mail.try_to_send(mail.compose(address, _("A test"), body, [mail.Panel(_("A test"), [body])]))
    mail.note(failure)
    return failure.words if failure else None


urlpatterns = [path("u/<str:token>/", unsubscribe, name="unsubscribe")]
