"""The buttons that open a table and fill it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.actions import invitations, seating
from games.actions.rematch import rematch as ask_for_rematch
from games.formats.requests import NewTable
from games.links import link_to
from games.models import Game
from games.reads import lists
from games.reads.access import game_by_invite, game_to_watch, seat_of
from games.refusals import Code, Refused
from games.views.forms import BotForm, NewTableForm
from games.views.guards import PlayerRequest, explains_refusals, for_players, refusals_on
from unosite.accounts.adapter import note_invitation
from unosite.accounts.models import User


@for_players
def new(request: PlayerRequest) -> HttpResponse:
    form = NewTableForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(seating.open_table(request.user, form.table(), in_browser=True))
    return render(request, "games/new.html", {"form": form})


@require_POST
@for_players
def against_bots(request: PlayerRequest) -> HttpResponse:
    """A minute for each turn: this is where newcomers read the tips."""
    wanted = NewTable(seats=4, public=False, start_when_full=True, turn_seconds=60)
    return redirect(seating.open_table(request.user, wanted, ["easy", "normal", "normal"], in_browser=True))


@explains_refusals
def invitation(request: HttpRequest, invite: str) -> HttpResponse:
    """Open to visitors, who come back to it after signing up."""
    game, user = game_by_invite(invite), request.user
    if isinstance(user, User):
        if request.method == "POST":
            seating.join(user, game.pk, invite, in_browser=True)
        if request.method == "POST" or seat_of(user, game.players.all()):
            return redirect(game)
    if game.status == Game.Status.WAITING and not user.is_authenticated:
        note_invitation(request)
    invited = isinstance(user, User) and game.invitations.filter(guest=user).exists()
    # With no hash, since a chat app keeps the picture's address through our upgrades.
    links = {"preview": link_to(request, "/static/preview.png"), "link": link_to(request, request.path)}
    return render(request, "games/invitation.html", {"game": game, "invited": invited, **links})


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
    return redirect(ask_for_rematch(request.user, game_id, in_browser=True))


@require_POST
@for_players
def invite(request: PlayerRequest, game_id: int) -> HttpResponse:
    name = request.POST.get("name", "")[:150]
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
