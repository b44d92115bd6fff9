from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.accounts.models import User
from games.engine.refusals import Code, Refused
from games.groups.access import check_organises
from games.groups.models import Member
from games.groups.views.login_requests import ask_in
from games.groups.views.playing import doorstep
from games.lobby.queries import is_a_newcomer
from games.lobby.views.home import also_for_visitors
from games.tournaments import access, queries
from games.tournaments.board import Board, ShownRound
from games.tournaments.forms import GameNightForm, PlanForm, SomeoneForm
from games.tournaments.models import Entrant
from games.tournaments.schemas import CheckIn
from games.tournaments.services import entries, organising
from games.web import rate_limits
from games.web.forms import posted, refusals_on
from games.web.guards import PlayerRequest, explains_refusals, for_players
from games.web.links import link_for_phones, link_to

# Unless all are asked for, so that the page takes as long for a school as for a family.
TABLES_SHOWN, SIDES_SHOWN = 8, 40

ORGANISERS_BUTTONS: dict[str, Any] = {
    "start": organising.start,
    "pause": organising.pause,
    "resume": organising.resume,
    "cancel": organising.cancel,
}


@explains_refusals
def game_night(request: HttpRequest) -> HttpResponseBase:
    """A visitor comes with their name, by the front page's button."""
    if request.method == "POST" and "kind" not in request.POST:
        return also_for_visitors(request, lambda user: "game_night")
    return _choose_the_night(request)


@for_players
def _choose_the_night(request: PlayerRequest) -> HttpResponse:
    user = request.user
    form = GameNightForm(posted(request), user, request.GET.get("group", ""))
    if form.is_valid():
        with refusals_on(form):
            kind = form.cleaned_data["kind"]
            pace = "days" if kind == "days" else "live"
            return redirect(organising.game_night(user, form.group_id(), pace=pace, in_pairs=kind == "pairs"))
    return render(request, "tournaments/game_night.html", {"form": form})


@for_players
def tournament(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    """With `?onward`, as from the result of a game, it leads on to the player's next table if that is dealt."""
    found, member = queries.visit(request.user, tournament_id)
    board, is_whole = Board(found), "all" in request.GET
    me = next((entrant for entrant in board.entrants if entrant.user_id == request.user.pk), None)
    seats = request.user.seats.filter(ended=False, game__tournament_id=found.pk)
    my_game = seats.values_list("game", flat=True).last() if me and not me.left else None
    if "onward" in request.GET:
        return redirect("game", my_game) if my_game and not found.is_over else redirect(found)
    takes_entries = found.takes_entries()
    may_enter = takes_entries and me is None and (not found.season_id or request.user.pk in found.qualified)
    path = reverse("night", args=[access.code_of(found)]) if takes_entries and not found.season_id else None
    context = {
        "tournament": found,
        "group": found.group,
        "board": board,
        "member": member,
        "me": me,
        "my_side": next(
            (line for line in board.sides if any(each.id == request.user.pk for each in line.people)), None
        ),
        "my_game": my_game,
        "may_enter": may_enter,
        "step": _next_step(board, member, me, my_game, may_enter=may_enter),
        "sides": board.sides[: None if is_whole else SIDES_SHOWN],
        "rounds": [(each, _tables_shown(each, request.user, is_whole)) for each in reversed(board.rounds)],
        "is_new": is_a_newcomer(request.user),
        "next_game": queries.next_game(found),
        "join_url": path and link_for_phones(request, path),
        "invitation": _("Come and play in our UNO tournament!"),
        "message": board.as_message(request.user),
        "address": link_to(request, found.get_absolute_url()),
    }
    return render(request, "tournaments/tournament.html", context)


def _next_step(board: Board, member: Member, me: Entrant | None, my_game: int | None, *, may_enter: bool) -> str | None:
    """The page's one yellow button."""
    tournament = board.tournament
    if tournament.is_over:
        return "share" if board.champions else None
    if member.is_organiser and tournament.paused:
        return "resume"
    if member.is_organiser and board.plan:
        return "start"
    if my_game:
        return "play"
    return "join" if may_enter else "invite" if me and member.is_organiser and tournament.round == 0 else None


def _tables_shown(shown: ShownRound, user: User, is_whole: bool) -> list[Any]:
    return sorted(shown.tables, key=lambda table: user.pk not in table.row.people)[: None if is_whole else TABLES_SHOWN]


@require_POST
@for_players
def join(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    wanted = CheckIn(partner=SomeoneForm(request.POST).chosen()) if "name" in request.POST else CheckIn()
    entries.check_in(request.user, tournament_id, wanted)
    return redirect("tournament", tournament_id)


@require_POST
@for_players
def leave(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    entries.leave(request.user, tournament_id, SomeoneForm(request.POST).chosen())
    return redirect("tournament", tournament_id)


@require_POST
@for_players
def press(request: PlayerRequest, tournament_id: int, button: str) -> HttpResponse:
    ORGANISERS_BUTTONS[button](request.user, tournament_id)
    return redirect(reverse("tournament", args=[tournament_id], query={"onward": 1}))


@for_players
def plan(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    found, member = queries.visit(request.user, tournament_id)
    check_organises(member)
    form = PlanForm(posted(request), found, request.user)
    if form.is_valid():
        with refusals_on(form):
            organising.change(request.user, tournament_id, form.changes())
            return redirect(found)
    return render(request, "tournaments/plan.html", {"tournament": found, "form": form})


@explains_refusals
def night(request: HttpRequest, invite: str, *, asks: bool = False) -> HttpResponse:
    """Behind a QR code. It admits to the group and checks in, for as long as the check-in is open."""
    try:
        with rate_limits.guessing(request):
            found = access.by_code(invite)
    except Refused as refused:
        return render(request, "tournaments/closed.html", {"why": refused.message}, status=refused.status)
    user, is_open = request.user, found.takes_entries()
    if isinstance(user, User) and user.memberships.filter(group=found.group).exists():
        if not is_open or found.entrants.filter(user=user).exists():
            return redirect(found)
    elif not is_open:
        return render(request, "tournaments/closed.html", {"why": Refused(Code.CHECK_IN_CLOSED).message}, status=404)
    if asks:
        return ask_in(request, found.group)
    return doorstep(request, found.group, lambda user: entries.walk_in(user, found))
