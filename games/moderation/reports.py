"""Reporting a game, a player or a message, by page and by API."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from ninja import Router, Status
from pydantic import Field

from games.accounts.models import User
from games.engine.formats import Request
from games.engine.formats.requests import MAX_REASON_LENGTH, Name, Reason, example
from games.engine.refusals import Code, Refused
from games.models import Report
from games.notifications import outbox
from games.notifications.base import Words
from games.notifications.kinds import Reported
from games.profiles.services import lock_accounts
from games.tables.queries import game_to_watch
from games.web import rate_limits
from games.web.api import ApiRequest, answers
from games.web.forms import LinesField, posted, refusals_on
from games.web.guards import PlayerRequest, for_players, user_named

router = Router(tags=["The caller"])


def file_report(user: User, reason: str, *, now: datetime | None = None, **about: Any) -> None:
    """`about` is a `group`, or a `game` with its `player` and `message`. A repeat of an open one updates its reason."""
    rate_limits.check(user, rate_limits.REPORTS)
    about["status"] = Report.Status.OPEN
    with transaction.atomic():
        lock_accounts(user, about.get("player"))
        if not user.reports_made.filter(**about, about_closed_account=False).update(reason=reason):
            _tell_moderators(user.reports_made.create(**about, reason=reason, created_at=now or timezone.now()))


def _tell_moderators(report: Report) -> None:
    """The notification holds nobody's name or words, since mail and lock screens are read by others."""
    told = User.moderators().exclude(pk__in=[report.reporter_id or 0, report.player_id or 0])
    page = reverse("admin:games_report_change", args=[report.pk])

    def words(reader: User) -> Words:
        return {"about": str(report), "lines": [_("A player asks the moderators to look at something.")], "path": page}

    outbox.post(Reported, report.topic, told, words)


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
def report_page(request: PlayerRequest, game_id: int, number: int | None = None) -> HttpResponse:
    """Anyone who may watch a game may report it. `number` is a message's."""
    game = game_to_watch(request.user, game_id)
    message = None if number is None else get_object_or_404(game.messages, number=number, hidden=False)
    others = User.objects.filter(seats__game=game).exclude(pk=request.user.pk)
    form = ReportForm(posted(request), others)
    if form.is_valid():
        player = message.author if message else form.cleaned_data["player"]
        with refusals_on(form):
            file_report(request.user, form.cleaned_data["reason"], game=game, player=player, message=message)
            messages.success(request, _("Thank you. You will hear on your home page when a moderator has looked."))
            return redirect(f"{request.path}?sent")
    context = {"game": game, "message": message, "form": form, "others": [message.author] if message else others}
    return render(request, "moderation/report.html", context | {"sent": "sent" in request.GET})


class NewReport(Request):
    """About the whole game, unless it names a player or a message."""

    model_config = example(reason="Someone is stalling on purpose.")

    reason: Reason
    player: Name | None = None
    message: int | None = Field(None, ge=0, description="A chat message's `number`")


@router.post("/games/{int:id}/report", response=answers(None, 204))
def report(request: ApiRequest, id: int, body: NewReport) -> Status[None]:
    """Tells the moderators. Anyone who may watch a game may report it."""
    game, player, message = game_to_watch(request.auth, id), None, None
    if body.message is not None:
        message = game.messages.filter(number=body.message, hidden=False).first()
        if message is None:
            raise Refused(Code.NO_SUCH_MESSAGE)
        player = message.author
    elif body.player is not None:
        player = user_named(body.player)
        if player == request.auth or game.seat_of(player) is None:
            raise Refused(Code.NOT_AT_TABLE, name=player.username)
    file_report(request.auth, body.reason, game=game, player=player, message=message)
    return Status(204, None)


urlpatterns = [
    path("games/<int:game_id>/report/", report_page, name="report"),
    path("games/<int:game_id>/report/<int:number>/", report_page, name="report_message"),
]
