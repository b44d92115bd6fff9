"""What a table waits for and until when, and what holds a host's pauses in check."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.formats.game_view import Clocks, PauseView
from games.engine.formats.snapshots import Pause, Snapshot
from games.tables.queries import is_for_ratings

HOST_PAUSES = 3  # where a rating is at stake
LIFTABLE_AFTER = {"live": timedelta(minutes=5), "days": timedelta(days=1)}


def clocks_of(game: GameRow, players: Sequence[PlayerRow], snapshot: Snapshot | None, now: datetime) -> Clocks:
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


def _pause(game: GameRow, players: Sequence[PlayerRow], pause: Pause) -> PauseView:
    host = next((player.name for player in players if player.user_id == game.host_id), None)
    liftable = liftable_from(game, players, pause)
    return {
        "name": host if pause.by == "host" else None,
        "since": pause.since.isoformat(),
        "until": pause.ends_at.isoformat() if pause.ends_at else None,
        "liftable_from": liftable.isoformat() if liftable else None,
    }


def pauses_left(game: GameRow, players: Sequence[PlayerRow]) -> int | None:
    """None where there is no limit. The host of a public table or of a lesson has none."""
    if game.settings.public or game.lesson:
        return 0
    return HOST_PAUSES - game.host_pauses if is_for_ratings(game, players) else None


def liftable_from(game: GameRow, players: Sequence[PlayerRow], pause: Pause | None) -> datetime | None:
    """When any player may lift the pause, if that time ever comes."""
    if pause and pause.by == "host" and is_for_ratings(game, players):
        return pause.since + LIFTABLE_AFTER[game.settings.pace]
    return None
