"""Stopping a game's clock: on purpose, because everyone is away, or because the site was down."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from games.engine.deciding import ahead
from games.engine.deciding.table import Table
from games.engine.formats.snapshots import Pause, PausedBy


def pause(table: Table, by: PausedBy, since: datetime | None = None) -> None:
    """The clock is later given back the time from `since`, which is usually now."""
    ends_at = table.now + timedelta(seconds=table.game.limits.abandon_seconds) if by in ("host", "absence") else None
    table.snapshot = replace(table.dealt, pause=Pause(by, since or table.now, ends_at))
    table.game.status = "paused"


def hold(table: Table, by: Literal["moderator", "organiser"]) -> None:
    """Until they lift it. It takes over a pause that is there, since the clock has stood still from then."""
    if standing := table.dealt.pause:
        table.snapshot = replace(table.dealt, pause=replace(standing, by=by, ends_at=None))
    else:
        pause(table, by)


def resume(table: Table) -> None:
    """The clock goes on with the time that it had left."""
    snapshot = table.dealt
    assert snapshot.pause is not None
    table.snapshot = replace(snapshot, pause=None)
    table.game.status = "playing"
    table.set_clock(snapshot.clock.stopped(snapshot.pause.since, table.now))


def credit(table: Table, gaps: list[tuple[datetime, datetime]]) -> bool:
    """Give the clock back those stretches of time. Says whether it had not been given them already."""
    before = table.snapshot
    for start, end in gaps if before else ():
        snapshot = table.dealt
        if snapshot.pause is None:
            table.snapshot = replace(snapshot, clock=snapshot.clock.stopped(start, end))
        else:
            table.snapshot = replace(snapshot, pause=snapshot.pause.stopped(start, end))
    # A stretch may be given back long after it, and has then not touched a try that was begun since.
    cut_short = bool(gaps) and ahead.give_back(table.players, revealed_by=max(end for _start, end in gaps))
    return cut_short or table.snapshot != before
