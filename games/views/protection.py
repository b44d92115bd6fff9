"""Reporting, blocking, and hearing back from the moderators."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from games.actions import protection
from games.fields import LinesField
from games.formats.requests import MAX_REASON_LENGTH
from games.reads.access import game_to_watch
from games.views.guards import PlayerRequest, for_players, page_of_the_button, refusals_on
from unosite.accounts.models import User


class ReportForm(forms.Form):
    player = forms.ModelChoiceField(
        User.objects.none(), label=gettext_lazy("About"), required=False, empty_label=gettext_lazy("The whole game")
    )
    reason = LinesField(
        label=gettext_lazy("What happened?"), max_length=MAX_REASON_LENGTH, widget=forms.Textarea({"rows": 4})
    )

    def __init__(self, data: Any, players: QuerySet[User]) -> None:
        super().__init__(data)
        self.fields["player"].queryset = players  # type: ignore[attr-defined]


@for_players
def report(request: PlayerRequest, game_id: int, number: int | None = None) -> HttpResponse:
    """Anyone who may watch a game may report it. `number` is a message's."""
    game = game_to_watch(request.user, game_id)
    message = None if number is None else get_object_or_404(game.messages, number=number, hidden=False)
    others = User.objects.filter(seats__game=game).exclude(pk=request.user.pk)
    form = ReportForm(request.POST if request.method == "POST" else None, others)
    if form.is_valid():
        player = message.author if message else form.cleaned_data["player"]
        with refusals_on(form):
            protection.report(request.user, game, form.cleaned_data["reason"], player, message)
            messages.success(request, _("Thank you. You will hear on your home page when a moderator has looked."))
            return redirect(f"{request.path}?sent")
    context = {"game": game, "message": message, "form": form, "others": [message.author] if message else others}
    return render(request, "games/report.html", context | {"sent": "sent" in request.GET})


@require_POST
@for_players
def block(request: PlayerRequest, user_id: int) -> HttpResponse:
    other = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=user_id)
    (protection.unblock if "undo" in request.POST else protection.block)(request.user, other)
    return redirect(page_of_the_button(request))


@require_POST
@for_players
def dismiss_advisory(request: PlayerRequest, advisory_id: int) -> HttpResponse:
    request.user.advisories.filter(pk=advisory_id).delete()
    return redirect(page_of_the_button(request))
