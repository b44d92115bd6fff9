"""What forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.time_zones import zone_in_words
from games.engine.formats.table_settings import MAX_TIME_AHEAD
from games.engine.refusals import Refused


class LinesField(forms.CharField):
    """A browser sends each line break as two characters, which would count twice towards the limit."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class SetTimeField(forms.DateTimeField):
    """In the player's time zone, which it names."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        self.help_text = _("In your time zone, %(zone)s.") % {"zone": zone_in_words()}
        return super().get_bound_field(form, field_name)

    def clean(self, value: Any) -> datetime | None:
        at: datetime | None = super().clean(value)
        if at and at <= timezone.now():
            raise forms.ValidationError(_("That time has already passed."))
        if at and at > timezone.now() + MAX_TIME_AHEAD:
            raise forms.ValidationError(_("Choose a time within a year from now."))
        return at and at.astimezone(UTC)


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. Unlike `request.POST or None`, it binds a form that was sent empty."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """The form comes back with the reason, and with all that was typed."""
    try:
        yield
    except Refused as refused:
        form.add_error(None, refused.message)
