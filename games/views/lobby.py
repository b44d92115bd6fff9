from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.reads import lists
from games.refusals import Code, Refused
from games.views.guards import PlayerRequest, for_players
from games.views.naming import EntryForm, entry_form
from games.words.options import HOUSE_RULES
from unosite.accounts.models import User


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if table := request.GET.get("from"):  # a page whose socket was shut out
        if isinstance(user, User) and table.isdecimal() and lists.was_removed(user, int(table[:18])):
            messages.info(request, Refused(Code.REMOVED).message)
        return redirect("home")
    if not isinstance(user, User):
        return front(request, entry_form(request, by_a_link=False))
    context = {
        "invitations": lists.invitations(user),
        "mine": lists.current_games(user),
        "ended": lists.ended_unseen(user),
        "open": lists.open_tables(user),
        "running": lists.games_to_watch(user),
        "playing": lists.people_playing(),
        "is_new": not user.results.exists(),
    }
    return render(request, "games/lobby.html", context)


def front(request: HttpRequest, form: EntryForm | None) -> HttpResponse:
    return render(request, "games/front.html", {"rules": HOUSE_RULES, "form": form})


@for_players
def next_game(request: PlayerRequest) -> HttpResponse:
    """The most urgent game that waits for the player, other than the one that they come from."""
    others = [game_id for game_id in lists.awaiting(request.user) if str(game_id) != request.GET.get("after")]
    return redirect("game", others[0]) if others else redirect("home")
