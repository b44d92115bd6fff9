"""A game's address, which is its waiting room until the deal, and that room's buttons."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.accounts.models import User
from games.engine.formats.requests import MAX_NAME_LENGTH
from games.engine.refusals import Code, Refused
from games.history.replay import rematch_for
from games.infra.sql import LARGEST_ID
from games.lobby import queries
from games.lobby.forms import BotForm
from games.lobby.services import invitations, opening, seats
from games.lobby.services.opening import BOTS_OFFERED_AFTER
from games.lobby.table_form import NewTableForm
from games.lobby.views.teams import teams_of
from games.models import Game
from games.tables import game_view, presence, typed_names
from games.tables.queries import game_to_watch
from games.tables.views import page_context, table_page
from games.web.forms import posted, refusals_on
from games.web.guards import PlayerRequest, for_players
from games.web.links import calendar_response
from games.web.log_text import tell_note

MAX_OFFERED = 8  # of the people whom one has played with
MAX_ACTIONS_TOLD = 3


@for_players
def game(request: PlayerRequest, game_id: int) -> HttpResponse:
    try:
        game = game_to_watch(request.user, game_id)
    except Refused:
        if invited := request.user.invitations.filter(game__pk=min(game_id, LARGEST_ID)).first():
            return redirect("invitation", invited.game.invite)
        raise
    view = game_view.view_of(request.user, game)
    if view["top"] is not None:
        return table_page(request, game, view)
    if game.is_over:
        presence.note_cancelling_seen(request.user, game_id)
        presence.note_end_seen(request.user, game_id)
    return render(
        request,
        "lobby/waiting_room.html",
        page_context(request, game) | _room(request, game) | {"boot": {"view": view}},
    )


def seating_of(game: Game, invited: Sequence[User] = ()) -> dict[str, object]:
    """What `parts/seats.html` draws. Those who are invited are shown in the free seats."""
    free = game.seats - len(game.players.all())
    return {
        "seated": queries.seated(game),
        "free": free,
        "invited_guests": invited,
        "empty": range(free - len(invited)),
    }


def _room(request: PlayerRequest, game: Game) -> dict[str, object]:
    players, awaited = game.players.all(), [each.guest for each in game.invitations.select_related("guest")]
    free, is_seated = game.seats - len(players), game.seat_of(request.user) is not None
    here = [*(player.user_id for player in players if player.user_id), *(guest.pk for guest in awaited)]
    is_host = game.host_id == request.user.pk
    awaits_a_rematch = game.first_game_id is not None and bool(awaited)
    seats_are_kept = awaits_a_rematch and free <= len(awaited)
    may_start = is_host and game.options.can_deal(len(players))
    starts_next = may_start and not (game.starts_at or seats_are_kept)
    shown = awaited if is_seated or game.first_game_id else []
    teams = teams_of(game, queries.seated(game), shown) if game.options.teams else {}
    return seating_of(game, shown) | {
        **teams,
        "bot_form": BotForm(),
        "is_host": is_host,
        "may_start": may_start,
        "may_arrange": is_host and len(players) > 1,
        "starts_next": starts_next,
        "invites_next": is_host and free > 0 and not (starts_next or game.play_now or awaited),
        "offers_bots": is_seated
        and game.public
        and game.pace == "live"
        and not (game.starts_at or game.first_game_id or teams),
        "bots_after_ms": BOTS_OFFERED_AFTER // timedelta(milliseconds=1),
        "awaited": awaited,
        "awaits_a_rematch": awaits_a_rematch,
        "seats_are_kept": seats_are_kept,
        "may_sit": free > 0 and (game.first_game_id is None or request.user in awaited),
        "played_with": queries.played_with(request.user).exclude(pk__in=here)[:MAX_OFFERED] if is_seated else [],
        "tally": queries.tally(game) if game.first_game_id else [],
        "name_only": [player.name for player in players if player.user and player.user.name_only],
        "news": _room_news(game),
        "guest": request.session.pop("refused_guest", ""),
    }


def _room_news(game: Game) -> list[str]:
    """Who has declined and not been asked again or sat down since, why there is a new host, and what else was done."""
    here = {*game.invitations.values_list("guest", flat=True), *(player.user_id for player in game.players.all())}
    last = {note["users"]["other"] or note["users"]["name"]: note for note in game.notes}
    declined = [note for user_id, note in last.items() if note["kind"] == "declined" and user_id not in here]
    hosts = [note for note in game.notes if note["kind"] == "hosts" and note["users"]["name"] == game.host_id]
    changes = [note for note in game.notes if note["kind"] in ("changed", "too_few")]
    actions = [note for note in game.notes if note["kind"] == "moderated"]
    told = actions[-1:] if game.is_over else (*declined, *hosts[-1:], *changes[-1:], *actions[-MAX_ACTIONS_TOLD:])
    return list(map(tell_note, told))


@for_players
def change_settings(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = game_to_watch(request.user, game_id)
    if game.host_id != request.user.pk:
        raise Refused(Code.NOT_HOST)
    if game.status != Game.Status.WAITING:
        messages.error(request, _("The settings cannot be changed after the deal."))
        return redirect(game)
    like = game.settings.replace(name=game.typed_name_for(request.user))
    may_name = typed_names.may_type(request.user, game.chat_limit)
    form = NewTableForm(posted(request), like=like, may_name=may_name)
    if form.is_valid():
        with refusals_on(form):
            opening.change_settings(request.user, game_id, form.changes())
            opening.remember_settings(request.user, form.table())
            return redirect(game)
    return render(request, "lobby/new.html", {"form": form, "game": game})


@for_players
def calendar(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = game_to_watch(request.user, game_id)
    if game.starts_at is None or game.status != Game.Status.WAITING:
        return redirect(game)
    return calendar_response(request, game, game.starts_at, f"game-{game.pk}", game.version)


@require_POST
@for_players
def join(request: PlayerRequest, game_id: int) -> HttpResponse:
    seats.join(request.user, game_id, in_browser=True)
    return redirect("game", game_id)


@require_POST
@for_players
def leave(request: PlayerRequest, game_id: int) -> HttpResponse:
    try:
        seats.leave(request.user, game_id)
    except Refused:
        if not queries.has_left(request.user, game_id):
            raise
    return redirect("home")


@require_POST
@for_players
def add_bot(request: PlayerRequest, game_id: int) -> HttpResponse:
    form = BotForm(request.POST)
    if not form.is_valid():
        raise Refused(Code.MALFORMED, cause=form.errors["level"][0])
    seats.add_bot(request.user, game_id, form.cleaned_data["level"])
    return redirect("game", game_id)


@require_POST
@for_players
def remove(request: PlayerRequest, game_id: int) -> HttpResponse:
    seats.remove(request.user, game_id, request.POST.get("name", ""))
    return redirect("game", game_id)


@require_POST
@for_players
def start(request: PlayerRequest, game_id: int) -> HttpResponse:
    seats.start(request.user, game_id)
    return redirect("game", game_id)


@require_POST
@for_players
def cancel(request: PlayerRequest, game_id: int) -> HttpResponse:
    seats.cancel(request.user, game_id)
    return redirect("home")


@require_POST
@for_players
def rematch(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = game_to_watch(request.user, game_id)
    found = rematch_for(request.user, game) if game.seat_of(request.user) else None
    if found in ("to_watch", "missed"):
        messages.info(request, _("The rematch has started without you."))
        return redirect("game", game.rematch_id) if found == "to_watch" else redirect("home")
    new_partners = "new_partners" in request.POST
    return redirect(invitations.rematch(request.user, game_id, new_partners=new_partners, in_browser=True))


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
        if not queries.has_left(request.user, game_id):
            return redirect(game_to_watch(request.user, game_id))
    return redirect("home")


@require_POST
@for_players
def start_with_bots(request: PlayerRequest, game_id: int) -> HttpResponse:
    opening.start_with_bots(request.user, game_id)
    return redirect("game", game_id)
