from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.solo import queries
from games.solo.services import ladder
from games.web.guards import PlayerRequest, for_players


@for_players
def rivals(request: PlayerRequest) -> HttpResponse:
    return render(request, "solo/rivals.html", {"ladder": queries.ladder_of(request.user)})


@require_POST
@for_players
def challenge(request: PlayerRequest, rival: str) -> HttpResponse:
    return redirect(ladder.challenge(request.user, rival, in_browser=True))
