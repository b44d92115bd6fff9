"""Comings and goings at a table's page. They are no change to the game, so they need no lock."""

from games import store
from games.models import Player
from games.runtime import connections, faults
from unosite.accounts.models import User


def note_visit(user: User, game_id: int, page: str, *, is_open: bool, seen_move: int) -> list[int]:
    """Returns the seats that are connected."""
    seats = store.read_seats(game_id)
    if user.pk in seats:
        connections.note_page(game_id, user.pk, page, is_open=is_open)
        if seen_move:
            with faults.if_possible():
                Player.objects.filter(game=game_id, user=user, seen_move__lt=seen_move).update(seen_move=seen_move)
    return sorted(seats[user_id] for user_id in connections.connected(game_id, seats))
