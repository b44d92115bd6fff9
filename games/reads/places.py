"""Whether an ended game counts."""

from collections.abc import Sequence

from games.models import Game, Player
from games.rules import Position

TURNS = ("play", "cut", "draw", "timeout", "challenge")
TURNS_IN_A_REAL_GAME = 3


def is_for_ratings(game: Game, players: Sequence[Player]) -> bool:
    return game.rated and not game.with_name_only and not any(player.bot for player in players)


def is_walkover(game: Game, position: Position) -> bool:
    """Whether resignations ended it before everyone had a turn."""
    if len(position.playing) > 1:
        return False
    turns = list(game.moves.filter(body__do__in=TURNS).values_list("seat", flat=True))
    # Or one who left at the deal would void the whole game that the last two then played.
    if all(turns.count(seat) >= TURNS_IN_A_REAL_GAME for seat in (position.playing[0], position.resigned[-1])):
        return False
    return len(set(turns)) < len(position.hands)
