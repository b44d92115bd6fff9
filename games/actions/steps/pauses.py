"""Stopping a game's clock: on purpose, because everyone is away, or because the site was down."""

from dataclasses import replace
from datetime import datetime, timedelta

from games.actions.steps.table import Table
from games.formats.snapshots import Pause, PausedBy
from games.models import Game, Outage, Pulse
from unosite import faults
from unosite.prepared import FIRST, Select

SHORTEST_OUTAGE = timedelta(minutes=2)
LONGEST_HOLD = timedelta(seconds=6)  # PostgreSQL has ended a frozen transaction by then
CLOCKS_MAY_DIFFER_BY = timedelta(seconds=10)

_found_held: dict[int, datetime] = {}  # by game: when this process last waited for its row in vain

_OUTAGES_AFTER = Select(lambda: Outage.objects.filter(ended_at__gt=FIRST).values_list("started_at", "ended_at"))


def pause(table: Table, by: PausedBy) -> None:
    ends_at = table.now + timedelta(seconds=table.game.abandon_seconds) if by != "moderator" else None
    table.snapshot = replace(table.dealt, pause=Pause(by, table.now, ends_at))
    table.game.status = Game.Status.PAUSED
    table.touch()


def resume(table: Table) -> None:
    """The clock goes on with the time that it had left."""
    snapshot = table.dealt
    assert snapshot.pause is not None
    table.snapshot = replace(snapshot, pause=None)
    table.game.status = Game.Status.PLAYING
    table.set_clock(snapshot.clock.stopped(snapshot.pause.since, table.now))


def credit_outages(table: Table) -> bool:
    """Give the clock back whatever time the site was down. Says whether there was any."""
    if table.snapshot is None or table.game.is_over:
        return False
    # One that ends in the future is from a system clock that has since been put back.
    stored = _OUTAGES_AFTER(table.dealt.clock.counted_from)
    gaps = [(start, end) for start, end in stored if end < table.now + CLOCKS_MAY_DIFFER_BY]
    if held := _found_held.get(table.game.pk):
        gaps.append((held - LONGEST_HOLD, min(held + LONGEST_HOLD, table.now)))
    # A machine that wakes from sleep can take a move before its next pulse has stored the gap.
    if since := down_since(SHORTEST_OUTAGE, table.now):
        gaps.append((since, table.now))
    return credit(table, sorted(gaps))


def note_held(game_id: int, now: datetime) -> None:
    """While a frozen process holds a game's row, nobody can move in it, and that time is given back too."""
    for other, at in _found_held.copy().items():
        if at < now - SHORTEST_OUTAGE:
            _found_held.pop(other, None)
    _found_held[game_id] = now


def down_since(silent_for: timedelta, now: datetime) -> datetime | None:
    """When moves were last known to work, if they may have stopped since. A lost connection is reason enough."""
    return Pulse.web_silent_since(timedelta() if faults.is_recent() else silent_for, now)


def credit(table: Table, gaps: list[tuple[datetime, datetime]]) -> bool:
    before = table.dealt
    for start, end in gaps:
        snapshot = table.dealt
        if snapshot.pause is None:
            table.snapshot = replace(snapshot, clock=snapshot.clock.stopped(start, end))
        else:
            table.snapshot = replace(snapshot, pause=snapshot.pause.stopped(start, end))
    if table.snapshot == before:
        return False
    table.touch()
    return True
