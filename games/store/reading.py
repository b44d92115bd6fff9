from collections.abc import Collection
from typing import Any, NamedTuple

import orjson
from django.db import connection

from games.deciding.state import UserRow
from games.models import Game, Message, Player
from games.refusals import Code, Refused
from unosite.accounts.models import User

LARGEST_ID = 2**63 - 1
ON_POSTGRESQL = connection.vendor == "postgresql"

_ONLY_FOR_PAGES = ("seen_move", "seen_chat", "missed_the_end")
_OF_A_USER = [f"u.{name}" for name in UserRow.__annotations__]
_OF_A_SEAT = ", ".join(
    [
        *(f"p.{field.column}" for field in Player._meta.concrete_fields if field.name not in _ONLY_FOR_PAGES),
        *(name for name in _OF_A_USER if name != "u.present_until"),
        "CASE WHEN games_game.pace = 'days' THEN u.present_until END",  # it moves with every heartbeat
    ]
)
_ALL_SEATS = (
    f"string_agg(ROW({_OF_A_SEAT})::text, '' ORDER BY p.seat)"
    if ON_POSTGRESQL
    else f"group_concat(json_array({_OF_A_SEAT}))"
)
# One text that differs whenever a game's seats do, or their accounts, which change without any write to the game.
SEATING = f"""(
    SELECT {_ALL_SEATS} FROM games_player p LEFT JOIN accounts_user u ON u.id = p.user_id
    WHERE p.game_id = games_game.id
)"""

_GAME_COLUMNS = ", ".join(field.column or "" for field in Game._meta.concrete_fields)
_GAME = f"SELECT {_GAME_COLUMNS} FROM games_game WHERE id = %s"
_LOCKED_GAME = f"{_GAME} FOR UPDATE" if ON_POSTGRESQL else _GAME  # on SQLite, any transaction holds the one lock
_GAME_AND_SEATING = f"SELECT {_GAME_COLUMNS}, {SEATING} AS seating FROM games_game WHERE id = %s"
_PLAYERS = f"""
    SELECT {", ".join(field.column or "" for field in Player._meta.concrete_fields)}
    FROM games_player WHERE game_id = %s ORDER BY seat"""
_USERS = f"""
    SELECT {", ".join(_OF_A_USER)} FROM accounts_user u JOIN games_player p ON p.user_id = u.id WHERE p.game_id = %s"""


class Admission(NamedTuple):
    is_invited: bool
    is_blocked: bool  # by someone who is seated
    was_removed: bool
    is_rematch: bool


def read_game(game_id: int, *, lock: bool) -> Game:
    return _one_game(_LOCKED_GAME if lock else _GAME, game_id)


def read_game_and_seating(game_id: int) -> tuple[Game, str | None]:
    game = _one_game(_GAME_AND_SEATING, game_id)
    return game, vars(game).pop("seating")


def _one_game(sql: str, game_id: int) -> Game:
    for game in Game.objects.raw(sql, [min(game_id, LARGEST_ID)]):
        return game
    raise Refused(Code.NOT_FOUND)


def read_players(game_id: int) -> list[Player]:
    """By seat. Their users have only the fields that a table reads."""
    players = list(Player.objects.raw(_PLAYERS, [game_id]))
    users = {user.pk: user for user in User.objects.raw(_USERS, [game_id])}
    for player in players:
        player.user = users.get(player.user_id or 0)
    return players


def read_messages(game_id: int, before: int, most: int) -> list[Message]:
    """Those that are not hidden, newest first, each with its author's `name`."""
    sql = """
        SELECT m.id, m.number, m.author_id, m.text, m.phrase, m.at, m.talk, u.username AS name
        FROM games_message m JOIN accounts_user u ON u.id = m.author_id
        WHERE m.game_id = %s AND m.number < %s AND NOT m.hidden ORDER BY m.number DESC LIMIT %s"""
    return list(Message.objects.raw(sql, [game_id, before, most]))


def read_user(user_id: int) -> User | None:
    """With the fields that a table reads, and locked as `reads.access.still_open` does. None once it is closing."""
    sql = f"SELECT {', '.join(_OF_A_USER)} FROM accounts_user u WHERE id = %s AND NOT closing"
    return next(iter(User.objects.raw(f"{sql} FOR NO KEY UPDATE" if ON_POSTGRESQL else sql, [user_id])), None)


def read_admission(game_id: int, user_id: int) -> Admission:
    sql = """
        SELECT
            EXISTS (SELECT 1 FROM games_invitation WHERE game_id = %(game)s AND guest_id = %(user)s),
            EXISTS (
                SELECT 1 FROM accounts_user_blocked b JOIN games_player p ON p.user_id = b.from_user_id
                WHERE p.game_id = %(game)s AND b.to_user_id = %(user)s),
            EXISTS (SELECT 1 FROM games_game_removed WHERE game_id = %(game)s AND user_id = %(user)s),
            EXISTS (SELECT 1 FROM games_game WHERE rematch_id = %(game)s)"""
    return Admission(*fetch(sql, {"game": game_id, "user": user_id})[0])


def read_versions(game_ids: Collection[int]) -> dict[int, int]:
    return dict(_rows_for("SELECT id, version FROM games_game WHERE id {}", game_ids))


def read_seats(game_ids: Collection[int]) -> dict[int, dict[int, int]]:
    """By game, and then by user."""
    sql = "SELECT game_id, user_id, seat FROM games_player WHERE game_id {} AND user_id IS NOT NULL"
    seats: dict[int, dict[int, int]] = {game_id: {} for game_id in game_ids}
    for game_id, user_id, seat in _rows_for(sql, game_ids):
        seats[game_id][user_id] = seat
    return seats


def read_games_awaiting(user_ids: Collection[int]) -> dict[int, list[int]]:
    """For each user, the ids of the games that wait for them, by time left."""
    sql = """
        SELECT p.user_id, p.seat, g.id, CAST(g.awaited AS text)
        FROM games_player p JOIN games_game g ON g.id = p.game_id
        WHERE p.user_id {} AND NOT p.ended ORDER BY g.awaited_until NULLS LAST, g.id DESC"""
    games: dict[int, list[int]] = {user_id: [] for user_id in user_ids}
    for user_id, seat, game_id, awaited in _rows_for(sql, user_ids):
        if seat in orjson.loads(awaited):
            games[user_id].append(game_id)
    return games


def _rows_for(sql: str, ids: Collection[int]) -> list[Any]:
    """The ids are one parameter, so that the statement is the same however many there are."""
    known = [row_id for row_id in ids if row_id <= LARGEST_ID]
    if ON_POSTGRESQL:
        return fetch(sql.format("= ANY(%s::bigint[])"), [known])
    return fetch(sql.format("IN (SELECT value FROM json_each(%s))"), [as_json(known)])


def fetch(sql: str, values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()
