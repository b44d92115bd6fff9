"""Loads a table's state, and saves its changes. `tests/tables/test_costs.py` counts the statements."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Model

from games.accounts.models import User
from games.engine.deciding.changes import Change
from games.engine.deciding.state import MessageSent, MoveMade, PlayerRow, UserRow, changed_fields
from games.engine.formats.moves import logged
from games.engine.refusals import Code, Refused
from games.infra.sql import LARGEST_ID, ON_POSTGRESQL, Columns, as_json, fetch, fetch_for, row_lock
from games.models import Game, LoggedMove, Message, Note, Player
from games.models.game import new_revision
from games.notifications import outbox

_GAME = Columns(Game, "games_game")
_PLAYER = Columns(Player, "p", Player.ROW_COLUMNS)
_USER = Columns(User, "u", UserRow.__annotations__)

_COMPARED = ", ".join(
    [
        *(f"p.{name}" for name in _PLAYER.names if name != "missed_the_end"),  # which pages write
        *(f"u.{name}" for name in _USER.names if name != "present_until"),
        "CASE WHEN games_game.pace = 'days' THEN u.present_until END",  # it moves with every heartbeat
    ]
)
_ALL_SEATS = (
    f"string_agg(ROW({_COMPARED})::text, '' ORDER BY p.seat)"
    if ON_POSTGRESQL
    else f"group_concat(json_array({_COMPARED}))"
)
_OF_A_PLAYER = f"{_PLAYER.sql}, {_USER.sql}"  # as `_player` reads them
_SEATS_AND_USERS = "games_player p LEFT JOIN accounts_user u ON u.id = p.user_id"
# One text that differs whenever a game's seats do, or their accounts, which change without any write to the game.
FINGERPRINT = f"(SELECT {_ALL_SEATS} FROM {_SEATS_AND_USERS} WHERE p.game_id = games_game.id)"

# What playing changes. The columns that a constraint ties together must all be among these.
_PLAYED = (
    *("revision", "version", "status", "winner", "awaited", "awaited_until", "deadline", "woken"),
    *("has_chat", "ended_at", "to_enter"),
)
_OF_A_MOVE = ("game_id", "version", "at", "number", "seat", "body", "events", "own", "client_id")
_OF_A_MESSAGE = ("game_id", "number", "at", "hidden", *MessageSent._fields)
_AS_DECIDED_ON = f"""
    games_game.id = c.id
    AND (c.fingerprint IS NULL OR games_game.revision = c.old_revision AND {FINGERPRINT} = c.fingerprint)
    AND (c.up_since IS NULL OR
        NOT EXISTS (SELECT 1 FROM games_outage WHERE ended_at > c.up_since)
        AND NOT EXISTS (SELECT 1 FROM games_pulse WHERE kind = 'web' AND (at < c.heard_since OR good_until < c.now)))"""
_SET = ", ".join([*(f"{name} = c.{name}" for name in _PLAYED), "snapshot = COALESCE(c.snapshot, games_game.snapshot)"])
# SQLite runs in the process, so it takes a statement for each row, with parameters in place of `c`.
_UPDATE_ON_SQLITE = re.sub(r"\bc\.(\w+)", r"%(\1)s", f"UPDATE games_game SET {_SET} WHERE {_AS_DECIDED_ON}")


class Seats(NamedTuple):
    players: Sequence[PlayerRow]  # by seat
    fingerprint: str


def read_game(game_id: int, *, lock: bool) -> Game:
    sql = f"SELECT {_GAME.sql} FROM games_game WHERE id = %s {row_lock('FOR UPDATE') if lock else ''}"
    for row in fetch(sql, [min(game_id, LARGEST_ID)]):
        return _GAME.instance(row)
    raise Refused(Code.NOT_FOUND)


def read_games(game_ids: Collection[int]) -> list[tuple[Game, str]]:
    """Those that exist, each with the fingerprint of its seats."""
    rows = fetch_for(f"SELECT {_GAME.sql}, {FINGERPRINT} FROM games_game WHERE id {{}}", game_ids)
    return [(_GAME.instance(row), row[-1]) for row in rows]


def read_players(game_id: int) -> list[PlayerRow]:
    """By seat. It is a query of its own: joined to the game's, it would read from before the wait for the lock."""
    sql = f"SELECT {_OF_A_PLAYER} FROM {_SEATS_AND_USERS} WHERE p.game_id = %s ORDER BY p.seat"
    return list(map(_player, fetch(sql, [game_id])))


def read_seats(game_ids: Collection[int]) -> dict[int, Seats]:
    """By game. One statement gives the players and their fingerprint, so it cannot vouch for others."""
    sql = f"""
        SELECT {_OF_A_PLAYER}, {FINGERPRINT}, p.game_id
        FROM {_SEATS_AND_USERS} JOIN games_game ON games_game.id = p.game_id
        WHERE p.game_id {{}} ORDER BY p.game_id, p.seat"""
    by_game = {game_id: list(rows) for game_id, rows in groupby(fetch_for(sql, game_ids), itemgetter(-1))}
    return {key: Seats(list(map(_player, rows)), rows[0][-2]) for key, rows in by_game.items()}


def read_for_a_list(game_ids: Collection[int]) -> dict[int, Game]:
    """By id, each with who is `seated`. Unlike `prefetch_related`, it makes no model for a seat or its user."""
    games = _GAME.in_bulk(game_ids)
    for game in games.values():
        game.seated = []
    sql = f"SELECT {_OF_A_PLAYER}, p.game_id FROM {_SEATS_AND_USERS} WHERE p.game_id {{}} ORDER BY p.seat"
    for row in fetch_for(sql, games):
        games[row[-1]].seated.append(_player(row))
    return games


def _player(row: Sequence[Any]) -> PlayerRow:
    user = _USER.values(row[len(_PLAYER.names) :])
    return PlayerRow(**_PLAYER.values(row), user=UserRow(**user) if user["id"] else None)


def read_user(user_id: int) -> UserRow | None:
    """It is locked as `User.locked` does, and None once it is closing."""
    sql = f"SELECT {_USER.sql} FROM accounts_user u WHERE id = %s AND NOT closing {row_lock('FOR NO KEY UPDATE')}"
    rows = fetch(sql, [user_id])
    return UserRow(**_USER.values(rows[0])) if rows else None


def _typed(model: type[Model], names: Iterable[str]) -> str:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    return ", ".join(f"{name} {fields[name].db_type(connection)}" for name in names)


def _insert_on_postgresql(model: type[Model], names: Sequence[str]) -> str:
    return f"""
        INSERT INTO {model._meta.db_table} ({", ".join(names)})
        SELECT * FROM json_to_recordset(%s) AS given({_typed(model, names)}) WHERE game_id IN (SELECT id FROM change)"""


def _insert_on_sqlite(model: type[Model], names: Sequence[str]) -> str:
    return (
        f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) VALUES ({', '.join(f'%({name})s' for name in names)})"
    )


_INSERTS_ON_SQLITE = _insert_on_sqlite(LoggedMove, _OF_A_MOVE), _insert_on_sqlite(Message, _OF_A_MESSAGE)

# A row that someone has locked is skipped, so that no game waits for another's.
_WRITE_ON_POSTGRESQL = f"""
    WITH change AS (
        SELECT c.* FROM json_to_recordset(%s) AS c(
            id bigint, old_revision bigint, fingerprint text, snapshot text,
            up_since timestamptz, heard_since timestamptz, now timestamptz, {_typed(Game, _PLAYED)}
        ), LATERAL (SELECT FROM games_game WHERE {_AS_DECIDED_ON} FOR NO KEY UPDATE SKIP LOCKED) AS free
    ), logged AS ({_insert_on_postgresql(LoggedMove, _OF_A_MOVE)}
    ), said AS ({_insert_on_postgresql(Message, _OF_A_MESSAGE)})
    UPDATE games_game SET {_SET} FROM change c
    WHERE games_game.id = c.id AND games_game.id = ANY(ARRAY(SELECT id FROM change)) RETURNING c.id"""


class Uptime(NamedTuple):
    """What a timer takes for granted: no outage has ended since one time, and the site was heard from since another."""

    up_since: datetime
    heard_since: datetime


class Write(NamedTuple):
    """A change, and what must still hold for it to be written."""

    change: Change
    fingerprint: str | None = None  # as read with the state. Only the holder of the game's lock leaves it out
    uptime: Uptime | None = None


def write(writes: Sequence[Write]) -> set[int]:
    """Each is for another game, and is written whole or not at all. Returns the ids of the games that were written."""
    for each in writes:
        each.change.after.game.revision = new_revision()
    games, others = list(map(_game_row, writes)), [each.change for each in writes if not is_plain(each.change)]
    moves = [_move_row(each.change, made) for each in writes for made in each.change.effects.moves]
    messages = [_message_row(each.change, sent) for each in writes for sent in each.change.effects.messages]
    is_one_statement = (ON_POSTGRESQL or len(games) + len(moves) + len(messages) == 1) and not others
    # Inside a caller's transaction it takes a savepoint, so that a repeated id does not ruin the whole.
    with nullcontext() if is_one_statement and not connection.in_atomic_block else transaction.atomic():
        if ON_POSTGRESQL:
            written = {
                game_id for (game_id,) in fetch(_WRITE_ON_POSTGRESQL, list(map(as_json, (games, moves, messages))))
            }
        else:
            written = {game["id"] for game in games if _run_on_sqlite(_UPDATE_ON_SQLITE, game)}
            for insert, rows in zip(_INSERTS_ON_SQLITE, (moves, messages), strict=True):
                for row in rows:
                    if row["game_id"] in written:
                        _run_on_sqlite(insert, row)
        for change in others:
            if change.after.game.id in written:
                _write_the_rest(change)
    return written


def is_plain(change: Change) -> bool:
    """Whether it takes only the first statement of `write`, as all but a few of a live game's changes do."""
    effects = change.effects
    has_rows = effects.notes or effects.notifications or effects.involved
    return not (has_rows or _other_columns(change) or change.alters_seats)


def _game_row(write: Write) -> dict[str, Any]:
    change = write.change
    game, snapshot = change.after.game, change.after.snapshot
    row = {name: getattr(game, name) for name in ("id", *_PLAYED)}
    row["snapshot"] = snapshot.to_json() if snapshot and change.is_news and not game.set_aside_at else None
    row["up_since"], row["heard_since"] = write.uptime or (None, None)
    return row | {"old_revision": change.before.game.revision, "fingerprint": write.fingerprint, "now": change.now}


def _move_row(change: Change, made: MoveMade) -> dict[str, Any]:
    game, body = change.after.game, logged(made.move)
    of_the_move = (made.number, body.get("seat"), body, made.events, made.own, made.client_id)
    return dict(zip(_OF_A_MOVE, (game.id, game.version, change.now, *of_the_move), strict=True))


def _message_row(change: Change, sent: MessageSent) -> dict[str, Any]:
    game = change.after.game
    return dict(zip(_OF_A_MESSAGE, (game.id, game.version, change.now, False, *sent), strict=True))


def _run_on_sqlite(sql: str, row: dict[str, Any]) -> int:
    for name, value in row.items():
        if isinstance(value, datetime):
            row[name] = connection.ops.adapt_datetimefield_value(value)
        elif isinstance(value, list | dict):
            row[name] = as_json(value)
    with connection.cursor() as cursor:
        cursor.execute(sql, row)
        return int(cursor.rowcount)


def _other_columns(change: Change) -> dict[str, Any]:
    changed = changed_fields(change.before.game, change.after.game)
    if changed.pop("settings", None):
        was, now = (Game.columns_for(state.game.settings) for state in (change.before, change.after))
        changed |= {name: value for name, value in now.items() if value != was[name]}
    return {name: value for name, value in changed.items() if name not in _PLAYED}


def _write_the_rest(change: Change) -> None:
    game, effects = change.after.game, change.effects
    if columns := _other_columns(change):
        Game.objects.filter(pk=game.id).update(revision=game.revision, **columns)
    _write_players(game.id, change.before.players, change.after.players)
    if effects.notes:
        Note.objects.bulk_create(Note(game_id=game.id, version=note["version"], body=note) for note in effects.notes)
    if effects.notifications:
        outbox.write(game.id, effects.notifications)
    if effects.involved:
        involved = Game.involved.through
        involved.objects.bulk_create(
            (involved(game_id=game.id, user_id=user_id) for user_id in effects.involved), ignore_conflicts=True
        )


def _write_players(game_id: int, before: Sequence[PlayerRow], after: Sequence[PlayerRow]) -> None:
    stored = {player.id: player for player in before if player.id}
    if gone := stored.keys() - {player.id for player in after if player.id}:
        Player.objects.filter(pk__in=gone).delete()
    seats = {player.id: player.seat for player in after if player.id}
    if moved := {key: seat for key, seat in seats.items() if seat != stored[key].seat}:
        _move_players(moved)
    for player in after:
        if player.id is None:
            columns = {name: getattr(player, name) for name in Player.ROW_COLUMNS}
            player.id = Player.objects.create(game_id=game_id, user_id=player.user_id, **columns).pk
        elif columns := changed_fields(replace(stored[player.id], seat=player.seat), player):
            user = {"user": player.user_id} if "user" in columns else {}
            Player.objects.filter(pk=player.id).update(**columns | user)


def _move_players(seats: dict[int, int]) -> None:
    """By id. The rows are written anew, since two who change places at a full table have no free seat to do it by."""
    rows = Player.objects.filter(pk__in=seats)
    players = list(rows)
    rows.delete()
    for player in players:
        player.seat = seats[player.pk]
    Player.objects.bulk_create(players)
