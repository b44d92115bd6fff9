"""Nobody times out for time in which a game could not be played.

Web processes leave a heartbeat, and a gap in it is an outage. A clock gets that time back before any timer fires.
"""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from games.engine.deciding.pauses import credit
from games.engine.deciding.table import Table
from games.infra import faults
from games.models import Heartbeat, Outage

MIN_OUTAGE = timedelta(minutes=2)
WORKERS_WAIT_AFTER = timedelta(seconds=30)  # of silence from the web processes, since it may become an outage
MAX_HOLD = timedelta(seconds=6)  # PostgreSQL has ended a frozen transaction by then
CLOCKS_MAY_DIFFER_BY = timedelta(seconds=10)

_found_held: dict[int, datetime] = {}  # by game: when this process last waited for its row in vain

logger = logging.getLogger(__name__)

WORKER_HEARTBEAT_SECONDS = 10


def credit_outages(table: Table, game_id: int) -> bool:
    """Give the clock back whatever time the site was down. Says whether there was any."""
    first_try = min(filter(None, (player.try_reveal_at for player in table.players)), default=None)
    counted_from = table.snapshot.clock.counted_from if table.snapshot else first_try
    if counted_from is None or table.game.is_over:
        return False
    # A machine that wakes from sleep can take a move before its next heartbeat has stored the gap.
    # The heartbeat is read first: should it come between the two reads, the second then finds its outage.
    since = down_since(MIN_OUTAGE, table.now)
    # One that ends in the future is from a system clock that has since been put back.
    stored = Outage.objects.filter(ended_at__gt=counted_from).values_list("started_at", "ended_at")
    gaps = [(start, end) for start, end in stored if end < table.now + CLOCKS_MAY_DIFFER_BY]
    if held := _found_held.get(game_id):
        gaps.append((held - MAX_HOLD, min(held + MAX_HOLD, table.now)))
    if since:
        gaps.append((since, table.now))
    return credit(table, sorted(gaps))


def note_if_held(game_id: int, error: Exception) -> None:
    """While a frozen process holds a game's row, nobody can move in it, and that time is given back too."""
    if not faults.is_busy(error):
        return
    now = timezone.now()
    for other, at in _found_held.copy().items():
        if at < now - MIN_OUTAGE:
            _found_held.pop(other, None)
    _found_held[game_id] = now


def knows_of_any(game_id: int) -> bool:
    """Whether this process has seen one that the database may not hold."""
    return faults.is_recent() or game_id in _found_held


def down_since(silent_for: timedelta, now: datetime) -> datetime | None:
    """When moves were last known to work, if they may have stopped since. A lost connection is reason enough."""
    return Heartbeat.web_silent_since(timedelta() if faults.is_recent() else silent_for, now)


def record_heartbeat(*, next_within: timedelta) -> bool:
    """Says whether it ended an outage. Of several processes that start together, only one hears yes.

    It promises the next heartbeat, and any longer silence is an outage.
    """
    web, now = Heartbeat.objects.filter(kind=Heartbeat.WEB), timezone.now()
    on_time = web.filter(good_until__gte=now, at__lt=now + CLOCKS_MAY_DIFFER_BY)
    # In one statement, so that a process that freezes cannot be left holding the row.
    if not faults.is_recent() and on_time.update(at=now, good_until=now + next_within):
        return False
    with transaction.atomic():
        web.select_for_update().get_or_create(kind=Heartbeat.WEB, defaults={"at": now})
        now = timezone.now()
        Outage.objects.filter(ended_at__gte=now + CLOCKS_MAY_DIFFER_BY).delete()  # the system clock was put back
        since = down_since(MIN_OUTAGE, now)
        if since and not Outage.objects.filter(ended_at=since).update(ended_at=now):
            Outage.objects.update_or_create(started_at=since, defaults={"ended_at": now})
        web.update(at=now, good_until=now + next_within)
    return since is not None


def record_worker_heartbeat() -> None:
    """For the admin's front page."""
    now = timezone.now()
    if not Heartbeat.objects.filter(
        kind=Heartbeat.WORKER, at__gt=now - timedelta(seconds=WORKER_HEARTBEAT_SECONDS)
    ).exists():
        Heartbeat.objects.update_or_create(kind=Heartbeat.WORKER, defaults={"at": now})


def web_is_silent() -> bool:
    """While it may turn out to be an outage, workers leave deadlines alone."""
    return down_since(WORKERS_WAIT_AFTER, timezone.now()) is not None
