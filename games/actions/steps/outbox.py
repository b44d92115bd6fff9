"""Notices are written in the transaction of what they tell, so a crash neither drops nor invents one."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from games.actions.steps.table import Table
from games.formats.snapshots import Snapshot
from games.models import Game, Notice

Kind, Channel = Notice.Kind, Notice.Channel

SHARE_LEFT_AT_A_HURRY = 0.2
# A push waits until a forced move has had its chance. An email waits for turns in other games to join it.
TURN_WAITS = {Channel.PUSH: timedelta(seconds=5), Channel.EMAIL: timedelta(minutes=3)}


class _Turn(NamedTuple):
    seat: int
    began_in: int  # a version


def post(table: Table, kind: Notice.Kind, user_ids: Iterable[int], due_at: datetime | None = None) -> None:
    Notice.objects.bulk_create(
        Notice(
            user_id=user_id,
            game=table.game,
            kind=kind,
            channel=channel,
            due_at=due_at or table.now + (TURN_WAITS[channel] if kind == Kind.TURN else timedelta()),
        )
        for user_id in user_ids
        for channel in Channel
    )


def withdraw(table: Table, kind: Notice.Kind, **which: object) -> None:
    table.game.notices.filter(kind=kind, **which).delete()


def follow_change(table: Table) -> None:
    """Post what the change gives cause for, and withdraw what it has made untrue."""
    if table.status_before == Game.Status.WAITING != table.game.status:
        withdraw(table, Kind.INVITED)
    if not table.over_days or table.snapshot is None:
        return
    _follow_turn(table)
    _follow_reflex(table)
    if table.game.is_over and table.status_before not in Game.OVER:
        post(table, Kind.OVER, [player.user_id for player in table.players if player.user_id])


def _follow_turn(table: Table) -> None:
    before, clock = table.snapshot_before, table.dealt.clock
    was, turn = _turn(table.status_before, before), _turn(table.game.status, table.snapshot)
    player = table.players[turn.seat] if turn else None
    told = [player.user_id] if player and player.user_id and not player.away else []
    if turn != was:
        withdraw(table, Kind.TURN)
        post(table, Kind.TURN, told)
    elif not before or before.clock.ends_at == clock.ends_at:
        return
    calm = clock.left(table.now) - timedelta(seconds=table.game.turn_seconds * SHARE_LEFT_AT_A_HURRY)
    # In the same turn, one that is already due still holds.
    if turn != was or calm > timedelta():
        withdraw(table, Kind.HURRY)
    if calm > timedelta():
        post(table, Kind.HURRY, told, clock.later_by(calm, table.now))


def _follow_reflex(table: Table) -> None:
    was, now = _to_slap(table.status_before, table.snapshot_before), _to_slap(table.game.status, table.snapshot)
    if done := was - now:
        withdraw(table, Kind.REFLEX, user__in=[table.players[seat].user_id for seat in done])
    new = (table.players[seat] for seat in now - was)
    post(table, Kind.REFLEX, [player.user_id for player in new if player.user_id and not player.away])


def _turn(status: str, snapshot: Snapshot | None) -> _Turn | None:
    if status != Game.Status.PLAYING or snapshot is None or snapshot.clock.phase != "turn":
        return None
    assert snapshot.position.turn is not None
    return _Turn(snapshot.position.turn, snapshot.marks.moved)


def _to_slap(status: str, snapshot: Snapshot | None) -> set[int]:
    if status != Game.Status.PLAYING or snapshot is None or snapshot.clock.phase != "reflex":
        return set()
    return set(snapshot.awaited)
