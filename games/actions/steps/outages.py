"""The times in which a game could not be played, which its clock gets back before any timer fires."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.deciding.pauses import credit
from games.deciding.table import Table
from games.models import Outage, Pulse
from games.runtime import faults

SHORTEST_OUTAGE = timedelta(minutes=2)
WORKERS_WAIT_AFTER = timedelta(seconds=30)  # of silence from the web processes, since it may become an outage
LONGEST_HOLD = timedelta(seconds=6)  # PostgreSQL has ended a frozen transaction by then
CLOCKS_MAY_DIFFER_BY = timedelta(seconds=10)

_found_held: dict[int, datetime] = {}  # by game: when this process last waited for its row in vain


def credit_outages(table: Table, game_id: int) -> bool:
    """Give the clock back whatever time the site was down. Says whether there was any."""
    first_try = min(filter(None, (player.try_reveal_at for player in table.players)), default=None)
    counted_from = table.snapshot.clock.counted_from if table.snapshot else first_try
    if counted_from is None or table.game.is_over:
        return False
    # A machine that wakes from sleep can take a move before its next pulse has stored the gap.
    # The pulse is read first: should it come between the two reads, the second then finds its outage.
    since = down_since(SHORTEST_OUTAGE, table.now)
    # One that ends in the future is from a system clock that has since been put back.
    stored = Outage.objects.filter(ended_at__gt=counted_from).values_list("started_at", "ended_at")
    gaps = [(start, end) for start, end in stored if end < table.now + CLOCKS_MAY_DIFFER_BY]
    if held := _found_held.get(game_id):
        gaps.append((held - LONGEST_HOLD, min(held + LONGEST_HOLD, table.now)))
    if since:
        gaps.append((since, table.now))
    return credit(table, sorted(gaps))


def note_if_held(game_id: int, error: Exception) -> None:
    """While a frozen process holds a game's row, nobody can move in it, and that time is given back too."""
    if not faults.is_busy(error):
        return
    now = timezone.now()
    for other, at in _found_held.copy().items():
        if at < now - SHORTEST_OUTAGE:
            _found_held.pop(other, None)
    _found_held[game_id] = now


def knows_of_any(game_id: int) -> bool:
    """Whether this process has seen one that the database may not hold."""
    return faults.is_recent() or game_id in _found_held


def down_since(silent_for: timedelta, now: datetime) -> datetime | None:
    """When moves were last known to work, if they may have stopped since. A lost connection is reason enough."""
    return Pulse.web_silent_since(timedelta() if faults.is_recent() else silent_for, now)
