"""The buttons that open a table and fill it."""

from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.actions import invitations, seating, table_settings, typed_names
from games.actions.rematch import rematch as ask_for_rematch
from games.deciding.checks import seat_of
from games.formats.requests import MAX_NAME_LENGTH, NewTable
from games.links import link_to
from games.models import Game
from games.reads import lists
from games.reads.access import game_by_invite, game_to_watch, is_in_the_group
from games.reads.result import rematch_for
from games.refusals import Code, Refused
from games.views.forms import BotForm, NewTableForm
from games.views.guards import PlayerRequest, explains_refusals, for_players, refusals_on
from games.views.naming import entry_form
from games.words.calendar import calendar_file
from unosite.accounts.adapter import note_invitation
from unosite.accounts.models import User


@for_players
def new(request: PlayerRequest) -> HttpResponse:
    last = NewTable.model_validate(request.user.last_table) if request.user.last_table else None
    may_name = typed_names.may_type(request.user)
    form = NewTableForm(request.POST if request.method == "POST" else None, like=last, may_name=may_name)
    if form.is_valid():
        with refusals_on(form):
            game = seating.open_table(request.user, form.table(), in_browser=True)
            table_settings.remember(request.user, form.table())
            return redirect(game)
    return render(request, "games/new.html", {"form": form})


@for_players
def change_settings(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = game_to_watch(request.user, game_id)
    if game.host_id != request.user.pk:
        raise Refused(Code.NOT_HOST)
    if game.status != Game.Status.WAITING:
        messages.error(request, _("The settings cannot be changed after the deal."))
        return redirect(game)
    like = game.as_new_table().model_copy(update={"name": game.typed_name_for(request.user)})
    may_name = typed_names.may_type(request.user, game.chat_limit)
    form = NewTableForm(request.POST if request.method == "POST" else None, like=like, may_name=may_name)
    if form.is_valid():
        with refusals_on(form):
            table_settings.change(request.user, game_id, form.changes())
            table_settings.remember(request.user, form.table())
            return redirect(game)
    return render(request, "games/new.html", {"form": form, "game": game})


@explains_refusals
def invitation(request: HttpRequest, invite: str) -> HttpResponse:
    """Open to visitors, who give a name or come back to it after logging in."""
    game, user, form = game_by_invite(invite), request.user, entry_form(request)

    def sit_down(user: User) -> Game:
        seating.join(user, game.pk, invite, in_browser=True)
        return game

    if isinstance(user, User):
        if request.method == "POST":
            return redirect(sit_down(user))
        if seat_of(user, game.players.all()) or (game.started_at and is_in_the_group(user, game)):
            return redirect(game)
    elif form and (entered := form.enter(request, sit_down)):
        return entered
    if game.status == Game.Status.WAITING and not user.is_authenticated:
        note_invitation(request)
    invited = isinstance(user, User) and game.invitations.filter(guest=user).exists()
    context = {"game": game, "invited": invited, "form": form, **preview_links(request)}
    return render(request, "games/invitation.html", context)


def preview_links(request: HttpRequest) -> dict[str, str]:
    """The picture's has no hash, since a chat app keeps its address through our upgrades."""
    return {"preview": link_to(request, "/static/preview.png"), "link": link_to(request, request.path)}


@for_players
def calendar(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = game_to_watch(request.user, game_id)
    if game.starts_at is None or game.status != Game.Status.WAITING:
        return redirect(game)
    return calendar_response(request, game, game.starts_at, f"game-{game.pk}", game.version)


def calendar_response(request: HttpRequest, about: Any, at: datetime, event_id: str, revision: int) -> HttpResponse:
    """`about` is a game or a group."""
    url = link_to(request, about.get_absolute_url())
    content = calendar_file(about.name_for(request.user), at, url, event_id, revision)
    headers = {"Content-Disposition": f'attachment; filename="uno-{event_id}.ics"'}
    return HttpResponse(content, content_type="text/calendar; charset=utf-8", headers=headers)


@require_POST
@for_players
def join(request: PlayerRequest, game_id: int) -> HttpResponse:
    seating.join(request.user, game_id, in_browser=True)
    return redirect("game", game_id)


@require_POST
@for_players
def leave(request: PlayerRequest, game_id: int) -> HttpResponse:
    try:
        seating.leave(request.user, game_id)
    except Refused:
        if not lists.has_left(request.user, game_id):
            raise
    return redirect("home")


@require_POST
@for_players
def add_bot(request: PlayerRequest, game_id: int) -> HttpResponse:
    form = BotForm(request.POST)
    if not form.is_valid():
        raise Refused(Code.MALFORMED, cause=form.errors["level"][0])
    seating.add_bot(request.user, game_id, form.cleaned_data["level"])
    return redirect("game", game_id)


@require_POST
@for_players
def remove(request: PlayerRequest, game_id: int) -> HttpResponse:
    seating.remove(request.user, game_id, request.POST.get("name", ""))
    return redirect("game", game_id)


@require_POST
@for_players
def start(request: PlayerRequest, game_id: int) -> HttpResponse:
    seating.start(request.user, game_id)
    return redirect("game", game_id)


@require_POST
@for_players
def cancel(request: PlayerRequest, game_id: int) -> HttpResponse:
    seating.cancel(request.user, game_id)
    return redirect("home")


@require_POST
@for_players
def rematch(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = game_to_watch(request.user, game_id)
    found = rematch_for(request.user, game) if seat_of(request.user, game.players.all()) else None
    if found in ("to_watch", "missed"):
        messages.info(request, _("The rematch has started without you."))
        return redirect("game", game.rematch_id) if found == "to_watch" else redirect("home")
    return redirect(ask_for_rematch(request.user, game_id, in_browser=True))


@require_POST
@for_players
def invite(request: PlayerRequest, game_id: int) -> HttpResponse:
    name = request.POST.get("name", "")
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(Code.MALFORMED, _("Use at most %(most)s characters."), most=MAX_NAME_LENGTH)
    try:
        invitations.invite(request.user, game_id, name)
    except Refused:
        request.session["refused_guest"] = name  # to be corrected, and not typed again
        raise
    return redirect("game", game_id)


@require_POST
@for_players
def decline(request: PlayerRequest, game_id: int) -> HttpResponse:
    try:
        invitations.decline(request.user, game_id)
    except Refused:  # it was answered already, perhaps on another page
        if not lists.has_left(request.user, game_id):
            return redirect(game_to_watch(request.user, game_id))
    return redirect("home")
