from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from unosite.accounts import subscriptions
from unosite.accounts.models import LONGEST_USERNAME, MOST_QUIET_HOURS, User, time_zones

HOURS = [(hour, f"{hour:02}:00") for hour in range(24)]


def _time_zone_choices() -> list[tuple[str, Any]]:
    return [("", _("Take it from my browser")), *((zone, zone.replace("_", " ")) for zone in time_zones())]


class LoginForm(allauth.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Name or email")
        self.fields["login"].widget.attrs.pop("maxlength", None)


class SignupForm(allauth.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["maxlength"] = LONGEST_USERNAME  # allauth would state the column's


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    language = forms.ChoiceField(
        label=_("Language"), choices=[("", _("Take it from my browser")), *settings.LANGUAGES], required=False
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_time_zone_choices, required=False)
    quiet_from = forms.TypedChoiceField(label=_("From"), choices=HOURS, coerce=int)
    quiet_until = forms.TypedChoiceField(label=_("Until"), choices=HOURS, coerce=int)

    class Meta:
        model = User
        fields = ["language", "time_zone", "quiet_from", "quiet_until"]

    def clean_quiet_until(self) -> int:
        until: int = self.cleaned_data["quiet_until"]
        if (until - self.cleaned_data.get("quiet_from", until)) % 24 > MOST_QUIET_HOURS:
            raise forms.ValidationError(_("Quiet hours can last at most 10 hours."))
        return until


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)

    def clean(self) -> None:
        if self.errors or not subscriptions.are_keys(self.cleaned_data["p256dh"], self.cleaned_data["auth"]):
            raise forms.ValidationError(_("This browser sent a broken subscription."))
        if not subscriptions.is_push_service(self.cleaned_data["endpoint"]):
            raise forms.ValidationError(_("This browser’s push service is not one that the site knows."))
