"""Reads a table's state and writes its changes. All the literal SQL of games is here.

The ORM takes longer to build a statement than PostgreSQL takes to run it, so those of every move, join and heartbeat
are written out. `tests/actions/test_costs.py` counts them.
"""

from games.store.reading import (
    read_admission,
    read_game,
    read_game_and_seating,
    read_games_awaiting,
    read_messages,
    read_players,
    read_seats,
    read_user,
    read_versions,
)
from games.store.writing import Uptime, Write, is_plain, queue_for_a_seat, write

__all__ = [
    "Uptime",
    "Write",
    "is_plain",
    "queue_for_a_seat",
    "read_admission",
    "read_game",
    "read_game_and_seating",
    "read_games_awaiting",
    "read_messages",
    "read_players",
    "read_seats",
    "read_user",
    "read_versions",
    "write",
]
