"""The form that sets the mail server."""

import ipaddress
import re
import unicodedata
import uuid
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_variables

from games.accounts import mail
from games.accounts.mail_account import Encryption, MailAccount
from games.site.mail_providers import OTHER, PORT, PROVIDERS

USUAL_PORTS = {Encryption.STARTTLS: 587, Encryption.TLS: 465, Encryption.NONE: 25}
SERVER = ("host", "port", "encryption")
# A password is kept only while these stay, or whoever has a superuser's open page could send it to their own server.
WHOSE_PASSWORD = (*SERVER, "username")
ADDRESS = re.compile(r"(?:(?P<scheme>[a-z+]+)://)?(?P<host>\[.+\]|[^:/]+)(?::(?P<port>[0-9]{1,5}))?/?")
LOGIN_IN_ADDRESS = re.compile(r".*:.*@", re.DOTALL)
AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false", "autocomplete": "off"}

CHANGED_MEANWHILE = _("The mail settings were changed after this page was opened, so nothing was done.")
NOT_A_HOST = _("Type only the server’s name, such as smtp.example.org.")
NOT_PLAIN = _("Only letters without accents, digits and common signs work here.")


class PastedField(forms.CharField):
    """Copying from a page brings along characters that cannot be seen."""

    def to_python(self, value: Any) -> str:
        return "".join(each for each in super().to_python(value) or "" if unicodedata.category(each) != "Cf").strip()


class SenderField(PastedField, forms.EmailField):
    def clean(self, value: Any) -> str:
        name, _at, domain = super().clean(value).rpartition("@")
        address = f"{name}@{_in_ascii(domain)}"
        if not re.fullmatch(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", address, re.ASCII):
            raise forms.ValidationError(_("Enter a valid email address."))
        self.run_validators(address)  # it may have grown
        return address


class MailForm(forms.Form):
    prefix = "mail"

    revision = forms.CharField(widget=forms.HiddenInput, required=False)
    provider = forms.ChoiceField(
        label=_("Who sends the site’s mail"),
        choices=[(key, each.label) for key, each in PROVIDERS.items()],
        widget=forms.RadioSelect,
    )
    host = PastedField(
        label=_("Server"), required=False, widget=forms.TextInput({**AS_TYPED, "inputmode": "url"}), max_length=253
    )
    port = forms.IntegerField(
        label=_("Port"),
        help_text=_("Leave it empty for the usual one."),
        required=False,
        min_value=1,
        max_value=65535,
        widget=forms.TextInput({"inputmode": "numeric"}),  # a browser would not send a hidden number that is wrong
    )
    encryption = forms.ChoiceField(label=_("Encryption"), choices=Encryption.choices, required=False)
    username = PastedField(label=_("Login name"), required=False, max_length=254, widget=forms.TextInput(AS_TYPED))
    password = PastedField(
        label=_("Password or key"),
        required=False,
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),  # or a browser fills in the admin's own
    )
    sender = SenderField(
        label=_("The sender’s address"),
        help_text=_("Players see it. It must be one that your provider lets you send from, such as your own."),
        max_length=254,
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(None if data is None else data.copy(), label_suffix="")
        self.stored, self.is_server_given = MailAccount.stored(), mail.is_server_given()
        self.revision_read = str(self.stored.revision) if self.stored else ""
        self.has_a_stored_server = bool(self.stored and self.stored.host)
        self.initial = {"revision": self.revision_read, "sender": self.stored and self.stored.sender}
        if self.is_server_given:
            given = mail.given_server()
            how = Encryption.TLS if given["use_ssl"] else Encryption.STARTTLS if given["use_tls"] else Encryption.NONE
            self._lock("EMAIL_URL", provider=OTHER, host=given["host"], port=given["port"], encryption=how)
            self._lock("EMAIL_URL", username="", password="")
        elif self.stored and self.has_a_stored_server:
            self.initial.update({name: getattr(self.stored, name) for name in ("provider", *WHOSE_PASSWORD)})
            if self.stored.password:
                self.fields["password"].help_text = _("One is saved. Leave this empty to keep it.")
        if settings.GIVEN_SENDER:
            self._lock("UNO_EMAIL_FROM", sender=settings.GIVEN_SENDER)
        self.is_all_given = self.is_server_given and bool(settings.GIVEN_SENDER)

    def _lock(self, variable: str, **values: object) -> None:
        self.initial.update(values)
        for name in values:
            # A plain field, since what the environment gives is not this form's to refuse.
            was = self.fields[name]
            wins = _("%(variable)s is set in the environment, and wins.") % {"variable": variable}
            self.fields[name] = forms.Field(
                label=was.label, widget=was.widget, help_text=wins, disabled=True, required=False
            )

    def providers(self) -> list[tuple[Any, object]]:
        """Each radio button, with its hint."""
        return [(radio, PROVIDERS[radio.data["value"]].hint) for radio in self["provider"].subwidgets]

    def has_lost_a_password(self) -> bool:
        return bool(self.data.get(self.add_prefix("password")))

    def clean_host(self) -> str:
        typed: str = self.cleaned_data["host"]
        if LOGIN_IN_ADDRESS.match(typed):
            raise forms.ValidationError(_("The login name and the password go in their own fields."))
        return typed

    @sensitive_variables()
    def clean(self) -> None:
        self._show_again(host=LOGIN_IN_ADDRESS.sub("", self.data.get(self.add_prefix("host"), "")))
        if self.cleaned_data.get("revision") != self.revision_read:
            self._show_again(revision=self.revision_read)  # whoever sends it now has been told
            self.add_error(None, CHANGED_MEANWHILE)
            self.add_error(None, _("To replace them with what is below, send the form again."))
        if not self.is_server_given and "provider" in self.cleaned_data:
            self._clean_server()
            self._clean_login()

    def _show_again(self, **values: str) -> None:
        for name, value in values.items():
            self.data[self.add_prefix(name)] = value  # type: ignore[index]

    def _clean_server(self) -> None:
        data, provider = self.cleaned_data, PROVIDERS[self.cleaned_data["provider"]]
        if provider.host:
            for name in SERVER:
                self.errors.pop(name, None)  # they are out of sight
            data.update(host=provider.host, port=PORT, encryption=Encryption.STARTTLS)
        elif all(name in data for name in SERVER):
            typed = data["host"].lower()
            found = ADDRESS.fullmatch(f"[{typed}]" if ":" in typed and _ip(typed) else typed)
            host = _host(found["host"]) if found else ""
            if not found or not host or not 0 < int(found["port"] or 1) <= 65535:
                self.add_error("host", NOT_A_HOST)
                return
            how = data["encryption"] or Encryption.STARTTLS
            how = Encryption.TLS if found["scheme"] in ("smtps", "smtp+ssl", "ssl") else how
            port = int(found["port"] or data["port"] or USUAL_PORTS[how])
            if how != Encryption.NONE:  # these two ports say how they encrypt, and the wrong way would only hang
                how = {465: Encryption.TLS, 587: Encryption.STARTTLS}.get(port, how)
            data.update(host=host, port=port, encryption=how)

    @sensitive_variables()
    def _clean_login(self) -> None:
        data, provider = self.cleaned_data, PROVIDERS[self.cleaned_data["provider"]]
        if provider.username:
            self.errors.pop("username", None)
            data["username"] = provider.username
        if data.get("host") == PROVIDERS["gmail"].host and "password" in data:
            data["password"] = "".join(data["password"].split())  # Google shows it in groups of four
        for name in ("username", "password"):
            if not re.fullmatch(r"[ -~]*", data.get(name, "")):  # all that `smtplib` can send
                self.add_error(name, NOT_PLAIN)
        if not all(name in data for name in (*WHOSE_PASSWORD, "password")):
            return
        if not data["username"]:
            if provider.host or data["password"]:
                self.add_error("username", _("This field is required."))
        elif data["encryption"] == Encryption.NONE and not _is_surely_private(data["host"]):
            self.add_error("encryption", _("Choose an encryption, or others could read the password on its way."))
        elif not data["password"]:
            if not (self.stored and self.stored.password):
                self.add_error("password", _("This field is required."))
            elif all(getattr(self.stored, name) == data[name] for name in WHOSE_PASSWORD):
                data["password"] = self.stored.password
            else:
                self.add_error("password", _("The server or the login name has changed, so type the password again."))

    @sensitive_variables()
    def save(self) -> bool:
        """False if another request has changed the row since this one read it."""
        values = {
            name: self.cleaned_data[name]
            for name, field in self.fields.items()
            if not field.disabled and name != "revision"
        }
        if self.stored is None:
            return MailAccount.objects.get_or_create(pk=MailAccount.ONLY_ID, defaults={"port": 0, **values})[1]
        if all(getattr(self.stored, name) == value for name, value in values.items()):
            return True
        return bool(MailAccount.objects.filter(revision=self.revision_read).update(revision=uuid.uuid4(), **values))


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return None if "%" in host else ipaddress.ip_address(host)
    except ValueError:
        return None


def _in_ascii(name: str) -> str:
    try:
        return name.encode("idna").decode()
    except UnicodeError:
        return ""


def _host(typed: str) -> str:
    """Empty if it is neither a name nor an address."""
    if address := _ip(typed.strip("[]")):
        return str(address)
    name = _in_ascii(typed.removesuffix("."))
    return name if re.fullmatch(r"[\w.-]{1,253}", name) else ""


def _is_surely_private(host: str) -> bool:
    """Any other name may lead anywhere."""
    address = _ip(host)
    return address.is_private if address else host == "localhost"
