from datetime import time
from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.formats import time_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.accounts import faces
from games.accounts.models import MAX_QUIET_HOURS, MAX_USERNAME_LENGTH, User
from games.accounts.time_zones import spelt_out, time_zones


def _hours() -> list[tuple[int, str]]:
    return [(hour, time_format(time(hour))) for hour in range(24)]


def _time_zone_choices() -> list[tuple[str, Any]]:
    """The page's script adds what the reader's locale calls each."""
    return [("", _("Take it from my browser")), *((zone, spelt_out(zone)) for zone in time_zones())]


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    language = forms.ChoiceField(
        label=_("Language"), choices=[("", _("Take it from my browser")), *settings.LANGUAGES], required=False
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_time_zone_choices, required=False)
    quiet_from = forms.TypedChoiceField(label=_("From"), choices=_hours, coerce=int)
    quiet_until = forms.TypedChoiceField(label=_("Until"), choices=_hours, coerce=int)

    class Meta:
        model = User
        fields = ["language", "time_zone", "quiet_from", "quiet_until"]

    def clean_quiet_until(self) -> int:
        until: int = self.cleaned_data["quiet_until"]
        if (until - self.cleaned_data.get("quiet_from", until)) % 24 > MAX_QUIET_HOURS:
            raise forms.ValidationError(_("Quiet hours can last at most 10 hours."))
        return until

    def store(self) -> None:
        # Only its own columns: the row also holds the presence and the vacation, which others write.
        self.instance.save(update_fields=self.Meta.fields)


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        # The length is checked with the rest, once the name has been tidied.
        widget=forms.TextInput(
            {
                "maxlength": MAX_USERNAME_LENGTH,
                "autocomplete": "nickname",
                "autocapitalize": "words",
                "enterkeyhint": "go",
            }
        ),
    )


class FaceForm(forms.Form):
    avatar = forms.ChoiceField(label=_("Animal"), choices=faces.ANIMALS)
    avatar_color = forms.ChoiceField(label=_("Colour"), choices=faces.COLORS)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=60)


class ClosingForm(forms.Form):
    password = forms.CharField(
        label=_("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user
        if not user.has_usable_password():
            self.fields = {"name": forms.CharField(label=gettext("Type your name to confirm"))}
        if user.is_superuser and not User.superusers().exclude(pk=user.pk).exists():
            warning = gettext("You are this site’s only superuser. Making another will take a restart of the server.")
            self.fields["last_superuser"] = forms.BooleanField(
                label=gettext("Leave the site without a superuser"),
                help_text=warning,
                error_messages={"required": warning},
            )

    def clean_password(self) -> None:
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise ValidationError(gettext("That is not your password."))

    def clean_name(self) -> None:
        if User.named(self.cleaned_data["name"]) != self.user:
            raise ValidationError(gettext("That is not your name."))
