"""The queries of every join, view and heartbeat, in literal SQL for the same reason as the store's."""

from collections.abc import Collection
from typing import Any, NamedTuple

import orjson
from django.db import connection

from games.models import Message

LARGEST_ID = 2**63 - 1
ON_POSTGRESQL = connection.vendor == "postgresql"


class Admission(NamedTuple):
    is_invited: bool
    is_blocked: bool  # by someone who is seated
    was_removed: bool
    is_rematch: bool


def read_messages(game_id: int, before: int, most: int) -> list[Message]:
    """Those that are not hidden, newest first, each with its author's `name`."""
    sql = """
        SELECT m.id, m.number, m.author_id, m.text, m.phrase, m.at, m.talk, u.username AS name
        FROM games_message m JOIN accounts_user u ON u.id = m.author_id
        WHERE m.game_id = %s AND m.number < %s AND NOT m.hidden ORDER BY m.number DESC LIMIT %s"""
    return list(Message.objects.raw(sql, [game_id, before, most]))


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


def queue_for_a_seat(pace: str) -> None:
    """Until the transaction ends, nobody else looks for a table of that pace. SQLite's own lock does the same."""
    if ON_POSTGRESQL:
        fetch("SELECT pg_advisory_xact_lock(hashtext(%s))", [f"play now {pace}"])
