"""Trying a choice again."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.accounts.faces import faces_of
from games.engine import review
from games.engine.odds import advice
from games.models import Player
from games.solo.boards import Seating
from games.solo.services import reviews
from games.solo.words import move_in_words, percent
from games.tables.queries import game_with_a_record
from games.web.guards import PlayerRequest, for_players


@for_players
def choice(request: PlayerRequest, game_id: int, number: int) -> HttpResponse:
    """The table as its player saw it before that move. `?way=` is the move that is tried, by its place among them."""
    game = game_with_a_record(request.user, game_id)
    played = reviews.played(game)
    if number not in range(1, len(played.steps) + 1):
        raise Http404
    found = next(
        (each for each in review.choices_of(played, played.steps[number - 1].move.seat) if each.number == number), None
    )
    if found is None:
        raise Http404
    players, moves = list(game.players.all()), advice.choices(found.sight)
    seating = Seating([player.name for player in players], faces_of(map(Player.as_row, players)))
    context: dict[str, Any] = {
        "game": game,
        "number": number,
        "player": players[found.made.seat],
        "board": seating.board(found.sight, moves, lambda move: str(moves.index(move))),
        "made": move_in_words(found.made, seating.names),
    }
    if tried := next((move for move in moves if str(moves.index(move)) == request.GET.get("way")), None):
        best, loss = found.compared(tried)
        worth = found.worth(list(dict.fromkeys([best, tried, found.made])))
        context["tried"] = move_in_words(tried, seating.names)
        context["verdict"] = "best" if not loss else "equal" if loss < review.A_MISTAKE else "worse"
        context["chances"] = [
            (move_in_words(move, seating.names), percent(chance), move == found.made, move == tried)
            for move, chance in sorted(worth.items(), key=lambda each: -each[1])
        ]
    return render(request, "solo/choice.html", context)
