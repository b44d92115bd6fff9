"""The rows of a series' next game."""

from collections.abc import Sequence
from datetime import datetime

from games import store
from games.models import Game, Player

_OF_THE_TABLE = (
    *("name", "group_id", "pace", "public", "rated", "start_when_full", "series", "rules", "rules_version"),
    *("turn_seconds", "slap_seconds", "cut_seconds", "abandon_seconds", "reflex_slap", "slap_ahead"),
    *("chat_mode", "chat_limit"),
)
_OF_A_SEAT = (
    *("user", "person", "name", "bot", "score", "page_heard_at", "order_cut", "order_forced", "order_uno"),
    *("slap_ms", "slap_uses", "try_offered"),
)


def closing(players: Sequence[Player]) -> list[int]:
    """The others' accounts stay locked, so that a closing falls wholly before the deal or after it."""
    people = sorted(player.user_id for player in players if player.user_id)
    return [user_id for user_id in people if store.read_user(user_id) is None]


def next_game(game: Game, staying: Sequence[Player], now: datetime) -> Game:
    people = [player.user_id for player in staying if player.user_id]
    return Game.objects.create(
        **{name: getattr(game, name) for name in _OF_THE_TABLE},
        host_id=game.host_id if game.host_id in people else people[0],
        seats=len(staying),
        series_id=game.series_id or game.pk,
        series_number=game.series_number + 1,
        first_game_id=game.first_game_id or game.pk,
        created_at=now,
    )


def seats_at(game: Game, staying: Sequence[Player]) -> list[Player]:
    seats = [
        Player(game_id=game.pk, seat=seat, **{name: getattr(player, name) for name in _OF_A_SEAT})
        for seat, player in enumerate(staying)
    ]
    for seat, player in zip(seats, staying, strict=True):
        seat.try_offered |= player.try_reveal_at is not None  # the game's end cut it short
    return seats
