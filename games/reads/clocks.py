"""The part of a view that says what the table waits for, and until when."""

from collections.abc import Sequence
from datetime import datetime

from games.formats.snapshots import Pause, Snapshot
from games.formats.views import Clocks, PauseView
from games.models import Game, Player
from games.reads.pauses import liftable_from, pauses_left


def clocks_of(game: Game, players: Sequence[Player], snapshot: Snapshot | None, now: datetime) -> Clocks:
    left = pauses_left(game, players)
    clocks = Clocks(window=None, turn_ends_at=None, resting_until=None, paused_by=None, pause=None, pauses_left=left)
    if snapshot is None or game.is_over:
        return clocks
    clock = snapshot.clock
    if snapshot.pause:
        clocks["paused_by"], clocks["pause"] = snapshot.pause.by, _pause(game, players, snapshot.pause)
    elif clock.phase != "turn":
        clocks["window"] = {"kind": clock.phase, "closes_at": clock.ends_at.isoformat()}
    elif not game.lesson:
        clocks["turn_ends_at"] = clock.ends_at.isoformat()
        if clock.rest and (wakes := clock.rest.awake_from(now)) > now:
            clocks["resting_until"] = wakes.isoformat()
    return clocks


def _pause(game: Game, players: Sequence[Player], pause: Pause) -> PauseView:
    host = next((player.name for player in players if player.user_id == game.host_id), None)
    liftable = liftable_from(game, players, pause)
    return {
        "name": host if pause.by == "host" else None,
        "since": pause.since.isoformat(),
        "until": pause.ends_at.isoformat() if pause.ends_at else None,
        "liftable_from": liftable.isoformat() if liftable else None,
    }
