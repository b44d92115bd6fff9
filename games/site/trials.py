"""A test of mail or push, sent the way that real notices go. Each returns why it failed, or None."""

from datetime import timedelta

from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

from games.links import absolute
from games.notices import web_push
from unosite.accounts import mail, subscriptions
from unosite.accounts.models import ServiceState, User

A_TEST_LASTS = timedelta(minutes=10)


def try_mail(address: str) -> str | None:
    if not mail.has_mail_server():
        return _("This site has no mail server. Set EMAIL_URL in its environment.")
    body = _("The site at %(link)s can send email.") % {"link": absolute("/")}
    failure = mail.try_to_send(EmailMessage(**mail.letterhead(_("A test")), body=body, to=[address]))
    mail.note(failure)
    return failure.words if failure else None


def try_push(user: User) -> str | None:
    """To the user's own devices."""
    devices = list(user.subscriptions.all())
    if not devices:
        return _("First turn on notifications on one of your devices, in your own settings.")
    text = web_push.payload(_("A test"), _("Notifications work."), absolute("/"), "test")
    try:
        for device in devices:
            subscriptions.send(device, text, topic="test", urgent=True, kept_for=A_TEST_LASTS)
    except OSError as error:
        return str(error)
    if user.subscriptions.filter(refused=False).count() == len(devices):
        return None
    return ServiceState.objects.filter(pk=ServiceState.Service.PUSH).values_list("error", flat=True).first()
