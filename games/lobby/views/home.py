"""The front page and the lobby, and the buttons and links that lead from them to a table."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.accounts.adapter import note_invitation
from games.accounts.models import User
from games.engine import bots
from games.engine.formats.table_settings import NewTable
from games.engine.refusals import Code, Refused
from games.engine.rules import MIN_PLAYERS
from games.lobby import queries
from games.lobby.forms import EntryForm, entry_form
from games.lobby.services import invitations, opening, seats
from games.lobby.table_form import NewTableForm
from games.lobby.views.paging import page_of
from games.lobby.views.waiting_room import seating_of
from games.models import Game, Invitation
from games.tables import typed_names
from games.tables.queries import awaiting, game_by_invite, is_in_the_group
from games.tables.store import read_for_a_list
from games.web.forms import posted, refusals_on
from games.web.guards import PlayerRequest, explains_refusals, for_players
from games.web.links import local_path, preview_links
from games.web.words import HOUSE_RULES

# A minute for each turn: this is where newcomers read the tips.
AGAINST_BOTS = NewTable(seats=4, public=False, start_when_full=True, turn_seconds=60)
THE_BOTS: list[bots.Level] = ["easy", "normal", "normal"]


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if table := request.GET.get("from"):  # a page whose socket was shut out
        if isinstance(user, User) and table.isdecimal() and queries.was_removed(user, int(table[:18])):
            messages.info(request, Refused(Code.REMOVED).message)
        return redirect("home")
    if not isinstance(user, User):
        return front(request, entry_form(request, by_a_link=False))
    return render(request, "lobby/lobby.html", _lobby(request, user))


def _lobby(request: HttpRequest, user: User) -> dict[str, object]:
    waiting, current, invited = set(awaiting(user)), queries.current_seats(user), list(Invitation.awaiting(user))
    my_turn = [seat for seat in current if seat.game_id in waiting]
    seats = {seat.game_id: seat for seat in (*my_turn, *queries.ended_unseen(user), *current)}
    pages = {
        "mine": page_of(request, "mine", lambda start, stop: list(seats)[start:stop]),
        "open": page_of(request, "open", partial(queries.open_tables, user)),
        "running": page_of(request, "running", partial(queries.games_to_watch, user)),
    }
    found = read_for_a_list([game_id for page in pages.values() for game_id in page.ids])
    games = {key: [found[game_id] for game_id in page.ids if game_id in found] for key, page in pages.items()}
    with_a_seat = [each for each in invited if len(each.game.players.all()) < each.game.seats]
    is_new = queries.is_a_newcomer(user)
    urgent = [*(game for game in games["mine"] if seats[game.pk].seat in game.awaited), *with_a_seat]
    return {
        "invitations": invited,
        "pages": pages,
        "my_games": [(game, seats[game.pk]) for game in games["mine"]],
        "open_tables": games["open"],
        "to_watch": games["running"],
        "company": queries.company(user),
        "is_new": is_new,
        "next_step": urgent[0] if urgent else "lesson" if is_new else "start",  # it has the one yellow button
    }


def front(request: HttpRequest, form: EntryForm | None) -> HttpResponse:
    return render(request, "lobby/front.html", {"rules": HOUSE_RULES, "form": form})


@for_players
def next_game(request: PlayerRequest) -> HttpResponse:
    """The most urgent game that waits for the player, other than the one that they come from."""
    others = [game_id for game_id in awaiting(request.user) if str(game_id) != request.GET.get("after")]
    return redirect("game", others[0]) if others else redirect("home")


@require_POST
@explains_refusals
def against_bots(request: HttpRequest) -> HttpResponseBase:
    return also_for_visitors(request, lambda user: opening.open_table(user, AGAINST_BOTS, THE_BOTS, in_browser=True))


@require_POST
@explains_refusals
def lesson(request: HttpRequest) -> HttpResponseBase:
    """`next` is a page of this site, to which the lesson's end leads on."""
    onward = local_path(request.POST.get("next") or request.GET.get("next", ""))
    query = f"?{urlencode({'next': onward}, safe='/')}" if onward else ""
    return also_for_visitors(request, lambda user: opening.start_lesson(user).get_absolute_url() + query)


@explains_refusals
def with_friends(request: HttpRequest) -> HttpResponseBase:
    """The front page's button leads to a choice between a group and a table."""
    if request.method == "POST":
        return also_for_visitors(request, lambda user: "with_friends")
    return render(request, "lobby/with_friends.html") if request.user.is_authenticated else redirect("home")


def also_for_visitors(request: HttpRequest, start: Callable[[User], Game | str]) -> HttpResponseBase:
    """A visitor sends their name with the button, from the front page."""
    form = entry_form(request, by_a_link=False)
    if form is None or "name" not in request.POST:
        return for_players(lambda request: redirect(start(request.user)))(request)
    return form.enter(request, start) or front(request, form)


@require_POST
@for_players
def play_now(request: PlayerRequest) -> HttpResponse:
    over_days = request.POST.get("pace") == "days"
    if not over_days and queries.live_game_of(request.user):
        messages.info(request, _("You are already in this live game. Finish it, or resign, to find another."))
    return redirect(opening.play_now(request.user, "days" if over_days else "live", in_browser=True))


@require_POST
@for_players
def leave_for_bots(request: PlayerRequest, game_id: int) -> HttpResponse:
    """For someone who is tired of waiting at another's table. If that has just been dealt, they are led to it."""
    seats.leave(request.user, game_id)
    return redirect(opening.open_table(request.user, AGAINST_BOTS, THE_BOTS, in_browser=True))


@for_players
def new(request: PlayerRequest) -> HttpResponse:
    """With `?challenge=` and a user's id, it is a table for two, to which that user is invited."""
    user, rival = request.user, _challenged(request)
    data = posted(request)
    form = NewTableForm(data, like=opening.remembered_settings(user), may_name=typed_names.may_type(user))
    if rival:
        form.initial.update(seats=MIN_PLAYERS, teams="", public=False, start_when_full=True)
    if form.is_valid():
        with refusals_on(form):
            if rival:
                return redirect(invitations.challenge(user, rival, form.table()))
            game = opening.open_table(user, form.table(), in_browser=True)
            opening.remember_settings(user, form.table())
            return redirect(game)
    return render(request, "lobby/new.html", {"form": form, "rival": rival})


def _challenged(request: PlayerRequest) -> User | None:
    user_id = request.GET.get("challenge")
    if not user_id or user_id == str(request.user.pk):
        return None
    if not user_id.isdecimal():
        raise Refused(Code.NOT_FOUND)
    return get_object_or_404(User, pk=int(user_id[:18]), is_active=True)


@explains_refusals
def invitation(request: HttpRequest, invite: str) -> HttpResponse:
    """Open to visitors, who give a name or come back to it after logging in."""
    game, user, form = game_by_invite(invite), request.user, entry_form(request)

    def sit_down(user: User) -> Game:
        seats.join(user, game.pk, invite, in_browser=True)
        return game

    if isinstance(user, User):
        if request.method == "POST":
            return redirect(sit_down(user))
        if game.seat_of(user) or (game.started_at and is_in_the_group(user, game)):
            return redirect(game)
    elif form and (entered := form.enter(request, sit_down)):
        return entered
    if game.status == Game.Status.WAITING and not user.is_authenticated:
        note_invitation(request)
    invited = isinstance(user, User) and game.invitations.filter(guest=user).exists()
    context = {"game": game, "invited": invited, "form": form, **seating_of(game), **preview_links(request)}
    return render(request, "lobby/invitation.html", context)
