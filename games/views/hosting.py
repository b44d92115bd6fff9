"""The host's buttons at a running table."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from games.actions import hosting
from games.views.guards import PlayerRequest, for_players

ACTIONS = {"pause": hosting.pause, "resume": hosting.resume, "more_time": hosting.give_time}


@require_POST
@for_players
def press(request: PlayerRequest, game_id: int, button: str) -> HttpResponse:
    ACTIONS[button](request.user, game_id)
    return redirect("game", game_id)
