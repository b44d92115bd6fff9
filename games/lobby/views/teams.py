"""The waiting room of a table in teams: who would play with whom, and the host's buttons for that."""

from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.accounts.faces import Face
from games.accounts.models import User
from games.engine.deciding.teams import in_teams
from games.engine.refusals import Code, Refused
from games.engine.rules import MAX_PLAYERS
from games.lobby.forms import SeatForm
from games.lobby.queries import Seated
from games.lobby.services import arranging
from games.models import Game, Player
from games.web.guards import PlayerRequest, for_players


class Chair(NamedTuple):
    player: Player | None = None
    face: Face | None = None
    guest: User | None = None  # for whom it is kept


def teams_of(game: Game, seated: Seated, invited: list[User]) -> dict[str, object]:
    """What `parts/teams.html` draws: the teams of the next deal, which at a rematch waits for those who are invited."""
    options, count = game.options, len(seated)
    known = {player.key: Chair(player, face) for player, face in seated}
    could_start = options.can_deal(count) and not (game.first_game_id and invited)
    order = list(known) if could_start else game.seating_order or list(known)
    known |= {guest.pk: Chair(guest=guest) for guest in invited}
    others = (chair for key, chair in known.items() if key not in order)
    needed = options.players_needed(count)
    free = [None] * (max(game.seats, min(needed, MAX_PLAYERS)) - len(order))
    chairs = [known[key] if key in known else next(others, Chair()) for key in (*order, *free)]
    return {
        "teams": in_teams(chairs, options.teams),
        "missing": needed - count if needed <= MAX_PLAYERS else 0,
        "too_many": count % options.teams if needed > MAX_PLAYERS else 0,
    }


@require_POST
@for_players
def move_to_seat(request: PlayerRequest, game_id: int) -> HttpResponse:
    form = SeatForm(request.POST)
    if not form.is_valid():
        raise Refused(Code.MALFORMED, _("Tap one player, and then another."))
    arranging.move(request.user, game_id, **form.cleaned_data)
    return redirect("game", game_id)


@require_POST
@for_players
def draw_seats(request: PlayerRequest, game_id: int) -> HttpResponse:
    arranging.draw(request.user, game_id)
    return redirect("game", game_id)


@require_POST
@for_players
def fill_teams(request: PlayerRequest, game_id: int) -> HttpResponse:
    arranging.fill_teams(request.user, game_id)
    return redirect("game", game_id)
