"""Notifications are written in the transaction of what they tell, so a crash neither drops nor invents one."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from games.engine.deciding.state import (
    Channel,
    GameRow,
    NotificationKind,
    NotificationPosted,
    NotificationsWithdrawn,
    PlayerRow,
)
from games.engine.deciding.table import Table
from games.engine.formats.snapshots import Snapshot
from games.engine.timing import REMINDED_BEFORE

SHARE_LEFT_AT_A_HURRY = 0.2
# A push waits until a forced move has had its chance. An email waits for turns in other games to join it.
TURN_WAITS: dict[Channel, timedelta] = {"email": timedelta(minutes=3), "push": timedelta(seconds=5)}


class _Turn(NamedTuple):
    seat: int
    began_in: int  # a version


def post(table: Table, kind: NotificationKind, user_ids: Iterable[int], due_at: datetime | None = None) -> None:
    table.effects.notifications += (
        NotificationPosted(
            kind, user_id, channel, due_at or table.now + (wait if kind in ("turn", "full") else timedelta())
        )
        for user_id in user_ids
        for channel, wait in TURN_WAITS.items()
    )


def withdraw(table: Table, kind: NotificationKind, user_ids: list[int] | None = None) -> None:
    table.effects.notifications.append(NotificationsWithdrawn(kind, user_ids))


def summon(table: Table) -> None:
    """For a deal that its players were not waiting at the table for."""
    table.effects.summoned = [player.user_id for player in table.players if player.user_id]
    post(table, "dealt", table.effects.summoned)


def follow_change(table: Table) -> None:
    """Post what the change gives cause for, and withdraw what it has made untrue."""
    if table.before.game.status == "waiting":
        _follow_room(table)
        _follow_set_time(table)
    if not table.over_days or table.snapshot is None:
        return
    _follow_turn(table)
    _follow_reflex(table)
    if table.game.is_over and not table.before.game.is_over:
        post(table, "over", [player.user_id for player in table.players if player.user_id])


def _follow_room(table: Table) -> None:
    if table.game.status != "waiting":
        withdraw(table, "invited")
    if table.game.status == "abandoned":
        seated = (player.user_id for player in table.players)
        post(table, "cancelled", [user_id for user_id in seated if user_id and user_id != table.closed_by])
    was, host = _host_to_start(table.before.game, table.before.players), _host_to_start(table.game, table.players)
    if was and was != host:
        withdraw(table, "full")
    # A bot in the last seat is the host's own doing.
    if host and was != host and (was or _people(table.players) - _people(table.before.players)):
        post(table, "full", [host])


def _follow_set_time(table: Table) -> None:
    was, at = table.before.game.starts_at, table.game.starts_at if table.game.status == "waiting" else None
    reminded, seated = _people(table.before.players) if at == was else set(), _people(table.players)
    if was and was != at:
        withdraw(table, "reminder")
    elif was and reminded - seated:
        withdraw(table, "reminder", sorted(reminded - seated))
    if at != was and table.game.status == "waiting" and not (was and was <= table.now):
        withdraw(table, "moved")
        post(table, "moved", sorted(seated - {table.game.host_id}))
    if at and at - REMINDED_BEFORE > table.now:
        post(table, "reminder", sorted(seated - reminded), at - REMINDED_BEFORE)


def _people(players: Sequence[PlayerRow]) -> set[int]:
    return {player.user_id for player in players if player.user_id}


def _host_to_start(game: GameRow, players: Sequence[PlayerRow]) -> int | None:
    return game.host_id if game.status == "waiting" and len(players) >= game.seats and not game.starts_at else None


def _follow_turn(table: Table) -> None:
    before, clock = table.before.snapshot, table.dealt.clock
    was, turn = _turn(table.before.game.status, before), _turn(table.game.status, table.snapshot)
    player = table.players[turn.seat] if turn else None
    told = [player.user_id] if player and player.user_id and not player.away else []
    if turn != was:
        withdraw(table, "turn")
        post(table, "turn", told)
    elif not before or before.clock.ends_at == clock.ends_at:
        return
    calm = clock.left(table.now) - timedelta(seconds=table.game.limits.turn_seconds * SHARE_LEFT_AT_A_HURRY)
    # In the same turn, one that is already due still holds.
    if turn != was or calm > timedelta():
        withdraw(table, "hurry")
    if calm > timedelta():
        post(table, "hurry", told, clock.later_by(calm, table.now))


def _follow_reflex(table: Table) -> None:
    was, now = _to_slap(table.before.game.status, table.before.snapshot), _to_slap(table.game.status, table.snapshot)
    if done := was - now:
        withdraw(table, "reflex", [user_id for seat in done if (user_id := table.players[seat].user_id)])
    new = (table.players[seat] for seat in now - was)
    post(table, "reflex", [player.user_id for player in new if player.user_id and not player.away])


def _turn(status: str, snapshot: Snapshot | None) -> _Turn | None:
    if status != "playing" or snapshot is None or snapshot.clock.phase != "turn":
        return None
    assert snapshot.position.turn is not None
    return _Turn(snapshot.position.turn, snapshot.marks.moved)


def _to_slap(status: str, snapshot: Snapshot | None) -> set[int]:
    if status != "playing" or snapshot is None or snapshot.clock.phase != "reflex":
        return set()
    return set(snapshot.awaited)
