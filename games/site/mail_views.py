"""Setting, testing and removing the mail server, on This site."""

import re
import uuid
from contextlib import suppress
from typing import cast

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from games.accounts import mail
from games.accounts.mail_account import MailAccount
from games.accounts.models import User
from games.accounts.site_settings import ServiceState
from games.notifications.email import try_mail
from games.site.mail_form import CHANGED_MEANWHILE, MailForm
from games.web.forms import posted

THIS_SITE = "admin:site_thissite_changelist"
# A failure is told in the server's or the system's words, which say little to a host. The first that fits is added.
ADVICE = {
    r"^SMTP 53[045]": _("Check the login name and the password. Many providers want an app password or a key."),
    r"^SMTP 5.*(sender|\bfrom\b|domain)": _("Check that your provider lets you send from the sender’s address."),
    r"^SMTP ": "",
    r"certificate": _("The server’s certificate cannot be trusted. Check the server’s name."),
    r"SSL|STARTTLS|AUTH": _("Check the port and the encryption."),
    r"": _("The server cannot be reached. Check its name and port, and that this site’s network lets mail out."),
}


@sensitive_post_parameters()
def set_up(request: HttpRequest) -> HttpResponse:
    """A form that needs mending has a page to itself, since on a phone its place on This site is far down."""
    form = MailForm(posted(request))
    if not form.is_valid():
        context = {**admin.site.each_context(request), "title": _("Email"), "mail_form": form}
        return render(request, "site/admin/mail.html", context)
    if not form.save():
        messages.error(request, CHANGED_MEANWHILE)
        return redirect(THIS_SITE)
    # It stays saved if the test fails, since a provider shows an app password only once.
    address = cast(User, request.user).email or form.cleaned_data["sender"]
    if why := try_mail(address):
        messages.error(request, _("It is saved, but the test failed: %(why)s") % {"why": why})
        if advice := next(words for sign, words in ADVICE.items() if re.search(sign, why, re.IGNORECASE)):
            messages.warning(request, str(advice))
        return redirect("admin:site_thissite_mail")
    messages.success(
        request, _("Saved. A test was sent to %(address)s. See whether it arrives.") % {"address": address}
    )
    return redirect(THIS_SITE)


@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    with suppress(ValueError):
        MailAccount.objects.filter(revision=uuid.UUID(request.POST.get("revision", ""))).delete()
    if MailAccount.objects.exists():
        messages.error(request, CHANGED_MEANWHILE)
    else:
        if not mail.is_server_given():
            ServiceState.objects.filter(pk=ServiceState.Service.MAIL).delete()  # or its alarm would stay for good
        messages.success(request, _("The saved mail server and its password are removed."))
    return redirect(THIS_SITE)
