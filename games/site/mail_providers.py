"""The usual mail providers that still take a password. Each has STARTTLS on port 587, which fewer hosts block."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PORT = 587
OTHER = "other"


class Provider(NamedTuple):
    label: "StrOrPromise"
    host: str
    hint: "StrOrPromise"
    username: str = ""  # where it is the same for everyone


# The keys are stored.
PROVIDERS = {
    "gmail": Provider(
        "Gmail",
        "smtp.gmail.com",
        _(
            "The login name is your Gmail address. Your usual password will not work: turn on 2-Step Verification, "
            "and make an app password at myaccount.google.com/apppasswords."
        ),
    ),
    "icloud": Provider(
        "iCloud",
        "smtp.mail.me.com",
        _("The login name is your iCloud address. Make an app-specific password at account.apple.com."),
    ),
    "fastmail": Provider(
        "Fastmail",
        "smtp.fastmail.com",
        _("The login name is your Fastmail address. Make an app password in Fastmail’s settings."),
    ),
    "zoho": Provider(
        "Zoho Mail",
        "smtp.zoho.com",
        _(
            "The login name is your Zoho address. With two-factor login, make an app password. If Zoho’s settings "
            "name a server that is not smtp.zoho.com, choose “Another server”."
        ),
    ),
    "brevo": Provider(
        "Brevo",
        "smtp-relay.brevo.com",
        _("Copy the login and an SMTP key, not an API key, from Brevo’s “SMTP & API” page. Verify the sender there."),
    ),
    "mailgun": Provider(
        "Mailgun",
        "smtp.mailgun.org",
        _(
            "Copy the login and the password from your domain’s SMTP credentials. For a domain in the EU region, "
            "choose “Another server” and type smtp.eu.mailgun.org."
        ),
    ),
    "resend": Provider(
        "Resend",
        "smtp.resend.com",
        _("Leave the login name empty. The password is an API key. Verify the sender’s domain in Resend."),
        username="resend",
    ),
    "sendgrid": Provider(
        "SendGrid",
        "smtp.sendgrid.net",
        _("Leave the login name empty. The password is an API key that may send mail. Verify the sender in SendGrid."),
        username="apikey",
    ),
    OTHER: Provider(_("Another server"), "", _("Your provider’s help pages list these under “SMTP”.")),
}
