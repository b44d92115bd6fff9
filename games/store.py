"""Reads a table's state and writes its changes. All of the site's literal SQL is here.

The ORM takes longer to build a statement than PostgreSQL takes to run it, so those of every move and heartbeat are
written out. They are the same on SQLite, but for the two places that ask which database it is.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple, cast

import orjson
from django.db import connection, transaction

from games.deciding.changes import Change
from games.deciding.effects import MoveMade, NoticePosted, NoticesWithdrawn
from games.deciding.state import UserRow, changed_fields
from games.formats.moves import logged
from games.models import Game, Message, Notice, Player
from games.models.game import new_revision
from games.refusals import Code, Refused
from unosite.accounts.models import User

LARGEST_ID = 2**63 - 1
ON_POSTGRESQL = connection.vendor == "postgresql"

_OF_A_USER = [f"u.{name}" for name in UserRow.__annotations__]
_OF_A_SEAT = ", ".join(
    [
        *(f"p.{field.column}" for field in Player._meta.concrete_fields if field.name != "seen_move"),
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
_SEATING = f"""(
    SELECT {_ALL_SEATS} FROM games_player p LEFT JOIN accounts_user u ON u.id = p.user_id
    WHERE p.game_id = games_game.id
)"""

_GAME_COLUMNS = ", ".join(field.column or "" for field in Game._meta.concrete_fields)
_GAME = f"SELECT {_GAME_COLUMNS} FROM games_game WHERE id = %s"
_LOCKED_GAME = f"{_GAME} FOR UPDATE" if ON_POSTGRESQL else _GAME  # on SQLite, any transaction holds the one lock
_GAME_AND_SEATING = f"SELECT {_GAME_COLUMNS}, {_SEATING} AS seating FROM games_game WHERE id = %s"
_PLAYERS = f"""
    SELECT {", ".join(field.column or "" for field in Player._meta.concrete_fields)}
    FROM games_player WHERE game_id = %s ORDER BY seat"""
_USERS = f"""
    SELECT {", ".join(_OF_A_USER)} FROM accounts_user u JOIN games_player p ON p.user_id = u.id WHERE p.game_id = %s"""

# What playing changes. The columns that a constraint ties together must all be among these.
_PLAYED = (
    *("revision", "version", "status", "snapshot", "winner", "awaited", "awaited_until", "deadline", "woken"),
    *("has_chat", "ended_at", "to_enter"),
)
_UPDATE = f"UPDATE games_game SET {', '.join(f'{name} = %({name})s' for name in _PLAYED)} WHERE id = %(id)s"
# The version too, since during an upgrade a process of the last release changes games and leaves their revisions.
_IF_UNCHANGED = f" AND revision = %(old_revision)s AND version = %(old_version)s AND {_SEATING} = %(seating)s"
_IF_NO_OUTAGE = """
    AND NOT EXISTS (SELECT 1 FROM games_outage WHERE ended_at > %(up_since)s)
    AND NOT EXISTS (SELECT 1 FROM games_pulse WHERE kind = 'web' AND (at < %(heard_since)s OR good_until < %(at)s))"""
_INSERT_MOVE = """
    INSERT INTO games_move (game_id, version, at, number, seat, body, events, own, client_id)
    SELECT %(id)s, %(version)s, %(at)s, %(number)s, %(seat)s, %(body)s, %(events)s, %(own)s, %(client_id)s"""


class Uptime(NamedTuple):
    """What a timer takes for granted: no outage has ended since one time, and the site was heard from since another."""

    up_since: datetime
    heard_since: datetime


def read_game(game_id: int, *, lock: bool = False) -> Game:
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
        SELECT m.id, m.number, m.author_id, m.text, m.at, m.talk, u.username AS name
        FROM games_message m JOIN accounts_user u ON u.id = m.author_id
        WHERE m.game_id = %s AND m.number < %s AND NOT m.hidden ORDER BY m.number DESC LIMIT %s"""
    return list(Message.objects.raw(sql, [game_id, before, most]))


def read_version(game_id: int) -> int | None:
    return next((version for (version,) in _rows("SELECT version FROM games_game WHERE id = %s", game_id)), None)


def read_seats(game_id: int) -> dict[int, int]:
    """By user id."""
    return dict(_rows("SELECT user_id, seat FROM games_player WHERE game_id = %s AND user_id IS NOT NULL", game_id))


def read_games_awaiting(user_id: int) -> list[int]:
    """Their ids, by time left."""
    sql = """
        SELECT g.id, CAST(g.awaited AS text), p.seat FROM games_player p JOIN games_game g ON g.id = p.game_id
        WHERE p.user_id = %s AND NOT p.ended ORDER BY g.awaited_until NULLS LAST, g.id DESC"""
    return [game_id for game_id, awaited, seat in _rows(sql, user_id) if seat in orjson.loads(awaited)]


def _rows(sql: str, row_id: int) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, [min(row_id, LARGEST_ID)])
        return list(cursor.fetchall())


def write(change: Change, seating: str | None = None, uptime: Uptime | None = None) -> bool:
    """Writes all of the change or none of it, and says which.

    Whoever does not hold the game's lock passes the `seating` that was read with the state. Nothing is then written
    unless the game and its seats are still as they were.
    """
    before, game, effects = cast(Game, change.before.game), cast(Game, change.after.game), change.effects
    game.revision = new_revision()
    if change.after.snapshot and change.is_news and not game.set_aside_at:
        game.snapshot = change.after.snapshot.to_json()
    update = _UPDATE + (_IF_UNCHANGED if seating else "") + (_IF_NO_OUTAGE if uptime else "")
    values = {name: getattr(game, name) for name in ("id", *_PLAYED)} | (uptime._asdict() if uptime else {})
    values |= {"old_revision": before.revision, "old_version": before.version, "seating": seating, "at": change.now}
    moves = [_move_row(made) for made in effects.moves]
    if ON_POSTGRESQL and len(moves) == 1:
        update, values = f"WITH updated AS ({update} RETURNING id) {_INSERT_MOVE} FROM updated", values | moves.pop()

    others = {name: value for name, value in changed_fields(before, game).items() if name not in _PLAYED}
    reseated = seats_differ(change)
    is_one_statement = not (moves or others or reseated or effects.messages or effects.notices or effects.involved)
    # Inside a caller's transaction it takes a savepoint, so that a repeated id does not ruin the whole.
    with nullcontext() if is_one_statement and not connection.in_atomic_block else transaction.atomic():
        if not _execute(update, values):
            return False
        for move in moves:
            _execute(_INSERT_MOVE, values | move)
        if others:
            Game.objects.filter(pk=game.pk).update(revision=game.revision, **others)
        if reseated:
            _write_players(cast(list[Player], change.before.players), cast(list[Player], change.after.players))
        for message in effects.messages:
            Message.objects.create(game_id=game.pk, number=game.version, at=change.now, **message._asdict())
        _write_notices(game.pk, effects.notices)
        if effects.involved:
            game.involved.add(*effects.involved)
    return True


def seats_differ(change: Change) -> bool:
    before, after = change.before.players, change.after.players
    return len(before) != len(after) or any(map(changed_fields, before, after))


def _move_row(made: MoveMade) -> dict[str, Any]:
    body = logged(made.move)
    return {**made._asdict(), "seat": body.get("seat"), "body": body}


def _execute(sql: str, values: dict[str, Any]) -> int:
    adapt_time = connection.ops.adapt_datetimefield_value
    for name, value in (values := dict(values)).items():
        if isinstance(value, datetime):
            values[name] = adapt_time(value)
        elif isinstance(value, list | dict):
            values[name] = orjson.dumps(value).decode()
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return int(cursor.rowcount)


def _write_players(before: Sequence[Player], after: Sequence[Player]) -> None:
    """Leavers go first and the rest in order, so that each seat is free by the time that it is taken."""
    stored = {player.pk: player for player in before}
    if gone := stored.keys() - {player.pk for player in after}:
        Player.objects.filter(pk__in=gone).delete()
    for player in after:
        if player.pk not in stored:
            player.save()
        elif fields := changed_fields(stored[player.pk], player):
            Player.objects.filter(pk=player.pk).update(**fields)


def _write_notices(game_id: int, notices: Sequence[NoticePosted | NoticesWithdrawn]) -> None:
    for is_posted, run in groupby(notices, lambda notice: isinstance(notice, NoticePosted)):
        if is_posted:
            Notice.objects.bulk_create(Notice(game_id=game_id, **notice._asdict()) for notice in run)
            continue
        for kind, user_ids, *_ in run:
            which = {"game": game_id, "kind": kind, "user__in": user_ids}
            Notice.objects.filter(**{key: value for key, value in which.items() if value is not None}).delete()
