"""The buttons that lead straight into a game."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games import bots
from games.actions import quick_start, seating
from games.formats.requests import NewTable
from games.models import Game
from games.reads import lists
from games.views.guards import PlayerRequest, explains_refusals, for_players
from games.views.lobby import front
from games.views.naming import entry_form
from unosite.accounts.models import User

# A minute for each turn: this is where newcomers read the tips.
AGAINST_BOTS = NewTable(seats=4, public=False, start_when_full=True, turn_seconds=60)
THE_BOTS: list[bots.Level] = ["easy", "normal", "normal"]


@require_POST
@explains_refusals
def against_bots(request: HttpRequest) -> HttpResponseBase:
    return _also_for_visitors(request, lambda user: seating.open_table(user, AGAINST_BOTS, THE_BOTS, in_browser=True))


@require_POST
@explains_refusals
def lesson(request: HttpRequest) -> HttpResponseBase:
    return _also_for_visitors(request, quick_start.start_lesson)


@require_POST
@explains_refusals
def with_friends(request: HttpRequest) -> HttpResponseBase:
    """Leads to the lobby, which offers both a table and a group."""
    return _also_for_visitors(request, lambda user: "home")


def _also_for_visitors(request: HttpRequest, start: Callable[[User], Game | str]) -> HttpResponseBase:
    """A visitor sends their name with the button, from the front page."""
    form = entry_form(request, by_a_link=False)
    if form is None or "name" not in request.POST:
        return for_players(lambda request: redirect(start(request.user)))(request)
    return form.enter(request, start) or front(request, form)


@require_POST
@for_players
def play_now(request: PlayerRequest) -> HttpResponse:
    over_days = request.POST.get("pace") == "days"
    if not over_days and lists.live_game_of(request.user):
        messages.info(request, _("You are already in this live game. Finish it, or resign, to find another."))
    return redirect(quick_start.play_now(request.user, "days" if over_days else "live", in_browser=True))


@require_POST
@for_players
def start_with_bots(request: PlayerRequest, game_id: int) -> HttpResponse:
    quick_start.start_with_bots(request.user, game_id)
    return redirect("game", game_id)


@require_POST
@for_players
def leave_for_bots(request: PlayerRequest, game_id: int) -> HttpResponse:
    """For someone who is tired of waiting at another's table. If that has just been dealt, they are led to it."""
    seating.leave(request.user, game_id)
    return redirect(seating.open_table(request.user, AGAINST_BOTS, THE_BOTS, in_browser=True))
