"""Who may act at a table."""

from collections.abc import Iterable
from typing import TypeVar

from games.deciding.state import GameRow, PlayerRow, UserRow
from games.deciding.table import Table
from games.refusals import Code, Refused

_Player = TypeVar("_Player", bound=PlayerRow)


def seat_of(user: UserRow, players: Iterable[_Player]) -> _Player | None:
    return next((player for player in players if player.user_id == user.id), None)


def check_may_watch(user: UserRow, game: GameRow, players: Iterable[PlayerRow]) -> None:
    """To a stranger, a private table is no different from one that does not exist."""
    if not game.public and seat_of(user, players) is None:
        raise Refused(Code.NOT_FOUND)


def seated(table: Table, user: UserRow) -> PlayerRow:
    """The user's seat. Their standing is the table's own reading, so a ban holds for a socket that missed the news."""
    player = seat_of(user, table.players)
    if player is None or player.user is None:
        check_may_watch(user, table.game, table.players)
        raise Refused(Code.NOT_SEATED)
    if player.user.banned_until and player.user.banned_until > table.now:
        raise Refused(Code.BANNED)
    if not player.user.is_active:
        raise Refused(Code.UNAUTHORIZED)
    return player
