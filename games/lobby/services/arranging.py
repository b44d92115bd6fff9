"""The host's say in who sits where, which decides who is whose partner."""

from random import SystemRandom

from games.accounts.models import User
from games.engine.deciding.state import PlayerRow
from games.engine.formats.game_view import View
from games.engine.refusals import NOBODY_SITS_THERE, Refused
from games.engine.rules import Objection
from games.lobby.services import seats
from games.tables.writing.locking import LockedTable


def move(user: User, game_id: int, name: str, seat: int) -> View:
    """They change places with whoever is there, so a second call changes nothing."""
    with seats.hosting(user, game_id) as table:
        player, order = seats.player_named(table, name), list(table.players)
        if seat >= len(order):
            raise Refused(Objection.NO_SUCH_SEAT, NOBODY_SITS_THERE)
        order[player.seat], order[seat] = order[seat], player
        _reseat(table, order)
    return table.view(user)


def draw(user: User, game_id: int) -> View:
    with seats.hosting(user, game_id) as table:
        _reseat(table, SystemRandom().sample(table.players, len(table.players)))
    return table.view(user)


def fill_teams(user: User, game_id: int) -> View:
    with seats.hosting(user, game_id) as table:
        seats.fill_with_bots(table)
    return table.view(user)


def _reseat(table: LockedTable, players: list[PlayerRow]) -> None:
    """The places that are kept for others stay where they are."""
    keys = [player.key for player in players]
    in_turn = iter(keys)
    table.game.seating_order = [next(in_turn) if key in keys else key for key in table.game.seating_order]
    table.players[:] = players
    for seat, player in enumerate(players):
        player.seat = seat
