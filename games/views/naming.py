"""Coming in with a name alone, and changing one's name or face."""

from collections.abc import Callable
from typing import Any

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _

from games.actions import naming
from games.views.guards import PlayerRequest, for_players, refusals_on
from unosite.accounts import faces, way_back
from unosite.accounts.models import LONGEST_USERNAME, SiteSettings, User, time_zones
from unosite.accounts.new_names import NameTaken


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        # The length is checked with the rest, once the name has been tidied.
        widget=forms.TextInput(
            {"maxlength": LONGEST_USERNAME, "autocomplete": "nickname", "autocapitalize": "words", "enterkeyhint": "go"}
        ),
    )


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
                user = naming.new_account(self.cleaned_data["name"], **known)
                page, secret = resolve_url(act(user)), way_back.issue(user)
        except ValidationError as error:
            self.add_error("name", error)
            if isinstance(error, NameTaken):
                self.data, self.was_taken = {"name": error.suggestion, "time_zone": zone}, True
        if self.errors:
            return None
        response: HttpResponse = perform_login(request, user, redirect_url=page)
        way_back.hand_over(response, secret)
        return response


def entry_form(request: HttpRequest, *, by_a_link: bool = True) -> EntryForm | None:
    """None for someone who is logged in, and where a name alone lets nobody in."""
    if request.user.is_authenticated or not settings.NAME_ONLY_ACCOUNTS:
        return None
    if not (by_a_link or SiteSettings.current().open_signup):
        return None
    return EntryForm(request.POST if request.method == "POST" else None)


@for_players
def rename(request: PlayerRequest) -> HttpResponse:
    form = NameForm(
        request.POST if request.method == "POST" else None,
        initial={"name": "" if request.user.must_rename else request.user.username},
    )
    onward = request.GET.get("next", "")
    if form.is_valid():
        with refusals_on(form):
            naming.rename(request.user, form.cleaned_data["name"])
            messages.success(request, _("You are now %(name)s.") % {"name": request.user.username})
            return redirect(onward if url_has_allowed_host_and_scheme(onward, None) and "/" in onward else "settings")
    return render(request, "games/rename.html", {"form": form})


class FaceForm(forms.Form):
    avatar = forms.ChoiceField(label=_("Animal"), choices=faces.ANIMALS)
    avatar_color = forms.ChoiceField(label=_("Colour"), choices=faces.COLORS)


@for_players
def choose_face(request: PlayerRequest) -> HttpResponse:
    form = FaceForm(request.POST if request.method == "POST" else None, initial=request.user.face._asdict())
    if form.is_valid():
        naming.choose_face(request.user, faces.Face(**form.cleaned_data))
        return redirect("profile", request.user.pk)
    return render(request, "games/face.html", {"form": form})
