"""A running game at a glance, for the lobby's small tables."""

from typing import NamedTuple

from games import rules
from games.formats.snapshots import Snapshot, UnreadableSnapshot
from games.models import Game, Player
from games.reads.faces import faces_of
from unosite.accounts.faces import Face


class Glance(NamedTuple):
    top: rules.Card
    color: rules.Color
    my_cards: int
    on_turn: Player
    face_on_turn: Face


def glance_at(game: Game, seat: int) -> Glance | None:
    """None before the deal, and for a game that cannot be read: one such must not take the lobby with it."""
    try:
        sight = rules.see(Snapshot.from_json(game.snapshot).position, None)
    except UnreadableSnapshot:
        return None
    if sight.turn is None:
        return None
    players = game.players.all()
    return Glance(sight.top, sight.color, sight.hand_sizes[seat], players[sight.turn], faces_of(players)[sight.turn])
