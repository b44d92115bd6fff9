"""A player's tokens, their data, and the way out."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from asgiref.sync import sync_to_async
from django import forms
from django.contrib import auth, messages
from django.core.exceptions import ValidationError
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from games.actions.closing import close_account
from games.reads import export
from games.runtime.threads import release_connection
from games.views.guards import PlayerRequest, for_players
from games.views.repeats import ShownOnce
from unosite.accounts.models import Token, User
from unosite.accounts.sockets import recheck_sockets

MAX_TOKENS = 20


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What is it for?"), max_length=60)


class ClosingForm(forms.Form):
    password = forms.CharField(
        label=gettext_lazy("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user
        if not user.has_usable_password():
            self.fields = {"name": forms.CharField(label=_("Type your name to confirm"))}
        if user.is_superuser and not User.superusers().exclude(pk=user.pk).exists():
            warning = _("You are this site’s only superuser. Making another will take a restart of the server.")
            self.fields["last_superuser"] = forms.BooleanField(
                label=_("Leave the site without a superuser"), help_text=warning, error_messages={"required": warning}
            )

    def clean_password(self) -> None:
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise ValidationError(_("That is not your password."))

    def clean_name(self) -> None:
        if User.named(self.cleaned_data["name"]) != self.user:
            raise ValidationError(_("That is not your name."))


@for_players
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def tokens(request: PlayerRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        if request.user.tokens.count() < MAX_TOKENS:
            form, secret = TokenForm(), Token.issue(request.user, form.cleaned_data["name"])
            get_adapter().send_notification_mail("token_made", request.user)
        else:
            form.add_error(None, _("You have %(most)s tokens. Revoke one first.") % {"most": MAX_TOKENS})
    page = render(request, "games/tokens.html", {"form": form, "secret": secret, "tokens": request.user.tokens.all()})
    return ShownOnce(page.content) if secret else page


@require_POST
@for_players
def revoke_token(request: PlayerRequest, token_id: int) -> HttpResponse:
    request.user.tokens.filter(pk=token_id).delete()
    recheck_sockets(request.user.pk)
    return redirect("tokens")


@for_players
def download(request: PlayerRequest) -> HttpResponseBase:
    pieces = export.as_json(request.user)
    headers = {"Content-Disposition": 'attachment; filename="uno-account.json"', "Content-Type": "application/json"}
    if not isinstance(request, ASGIRequest):
        return HttpResponse(pieces, headers=headers)
    # Django 5.2 would gzip each piece by itself, and a browser keeps only the first.
    return StreamingHttpResponse(_one_by_one(pieces), headers=headers | {"Content-Encoding": "identity"})


async def _one_by_one(pieces: Iterator[str]) -> AsyncIterator[str]:
    """Under ASGI, Django reads a plain iterator to its end before it sends any of it."""

    def next_piece() -> str:
        piece = next(pieces, "")
        release_connection()
        return piece

    while piece := await sync_to_async(next_piece)():
        yield piece


@for_players
@reauthentication_required(enabled=lambda request: not request.user.has_usable_password())  # type: ignore[untyped-decorator]
def close(request: PlayerRequest) -> HttpResponse:
    """Where there is a password, the form itself asks for it."""
    form = ClosingForm(request.POST if request.method == "POST" else None, request.user)
    if form.is_valid():
        close_account(request.user)
        auth.logout(request)
        messages.success(request, _("Your account is closed."))
        return redirect("home")
    return render(request, "games/close.html", {"form": form})
