from collections.abc import Callable
from typing import Any

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from games.accounts import logins, new_names
from games.accounts.models import User
from games.accounts.new_names import NameTaken
from games.accounts.site_settings import SiteSettings
from games.accounts.time_zones import time_zones
from games.engine.formats.requests import MAX_NAME_LENGTH
from games.models import Player
from games.profiles.forms import NameForm
from games.web.forms import posted, refusals_on


class BotForm(forms.Form):
    level = forms.ChoiceField(label=_("Bot's level"), choices=Player.Level.choices, initial="normal")


class SeatForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    seat = forms.IntegerField(min_value=0)


class EntryForm(NameForm):
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-time-zone": True}))
    was_taken = False

    def enter(self, request: HttpRequest, act: Callable[[User], Any]) -> HttpResponse | None:
        """Makes the account, has it `act`, and leads it to what that returns. None if the form must be shown again."""
        if not self.is_valid():
            return None
        if too_many := ratelimit.consume_or_429(request, action="signup"):
            return too_many  # type: ignore[no-any-return]
        zone = self.cleaned_data["time_zone"]
        known = {"time_zone": zone if zone in time_zones() else "", "browser_language": translation.get_language()}
        try:
            # One transaction, so that a table which has just filled leaves no account behind with that name.
            with refusals_on(self), transaction.atomic():
                user = new_names.new_account(self.cleaned_data["name"], **known)
                page, secret = resolve_url(act(user)), logins.issue_link(user)
        except ValidationError as error:
            self.add_error("name", error)
            if isinstance(error, NameTaken):
                self.data, self.was_taken = {"name": error.suggestion, "time_zone": zone}, True
        if self.errors:
            return None
        response: HttpResponse = perform_login(request, user, redirect_url=page)
        logins.hand_over_link(response, secret)
        return response


def entry_form(request: HttpRequest, *, by_a_link: bool = True) -> EntryForm | None:
    """None for someone who is logged in, and where a name alone lets nobody in."""
    if request.user.is_authenticated or not settings.NAME_ONLY_ACCOUNTS:
        return None
    if not (by_a_link or SiteSettings.current().open_signup):
        return None
    return EntryForm(posted(request))
