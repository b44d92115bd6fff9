"""What holds a host's pauses in check, where a rating is at stake."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from games.formats.snapshots import Pause
from games.models import Game, Player
from games.reads.places import is_for_ratings

HOST_PAUSES = 3
LIFTABLE_AFTER: dict[str, timedelta] = {Game.Pace.LIVE: timedelta(minutes=5), Game.Pace.DAYS: timedelta(days=1)}


def pauses_left(game: Game, players: Sequence[Player]) -> int | None:
    """None where there is no limit. At a public table the host has none."""
    if game.public:
        return 0
    return HOST_PAUSES - game.host_pauses if is_for_ratings(game, players) else None


def liftable_from(game: Game, players: Sequence[Player], pause: Pause | None) -> datetime | None:
    """When any player may lift the pause, if that time ever comes."""
    if pause and pause.by == "host" and is_for_ratings(game, players):
        return pause.since + LIFTABLE_AFTER[game.pace]
    return None
