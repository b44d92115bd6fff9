"""A deadline is a column. A wake only says "look now", so it may come twice, late or never.

Quiet hours make thousands of games over days fall due at once. So those take turns on one thread of each worker, and
leave the other threads to live games.
"""

import logging
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from games.engine.refusals import Refused
from games.infra import faults
from games.infra.celery import PeriodicTask, app, is_stopping
from games.infra.threads import giving_way
from games.models import Game
from games.tables import outages, pushes
from games.tables.outages import credit_outages, record_worker_heartbeat, web_is_silent
from games.tables.writing import optimistic
from games.tables.writing.locking import locked

logger = logging.getLogger(__name__)

LOST = timedelta(milliseconds=250)  # a wake that is this late is not coming
WOKEN_AGAIN_AFTER = timedelta(seconds=5)
MAX_IN_ONE_SWEEP = 1000
DAYS_GAMES_AT_A_TIME = 10

_woken_late: dict[tuple[int, datetime], datetime] = {}  # by game and deadline: when a sweep last woke it, overdue


@app.task(name="games.meet_deadline")
def meet_deadline(*game_ids: int, now: datetime | None = None) -> None:
    """Of each of those games."""
    left: Sequence[int] = game_ids
    try:
        left = optimistic.meet_deadlines(game_ids, now or timezone.now())
    except Exception as error:
        if faults.is_unavailable(error):
            logger.warning("Some deadlines are left to the next sweep: %s", str(error).partition("\n")[0])
            return
        logger.exception("Some deadlines failed together, and are tried one by one.")
    for game_id in left:
        _catch_up(game_id, now)


def _catch_up(game_id: int, now: datetime | None) -> None:
    try:
        if _is_due(game_id, now or timezone.now()):
            with suppress(Refused), locked(game_id, only_to_catch_up=True, now=now):  # it may have been set aside
                pass  # taking the lock applies whatever is due
    except Exception as error:
        if faults.is_unavailable(error):
            logger.warning("Game %s's deadline is left to the next sweep: %s", game_id, str(error).partition("\n")[0])
        else:
            logger.exception("Game %s cannot meet its deadline, and is set aside.", game_id)
            Game.set_aside(game_id)


def _is_due(game_id: int, now: datetime) -> bool:
    return Game.objects.filter(pk=game_id, deadline__lte=now).exists() and not web_is_silent()


@app.task(name="games.meet_days_deadlines", base=PeriodicTask)
def meet_days_deadlines() -> None:
    for game_id in giving_way(_due_over_days()):
        meet_deadline(game_id)


def _due_over_days() -> Iterator[int]:
    """The latest first: someone may be watching that window close, while the morning's backlog waits for nobody."""
    tried: set[tuple[int, datetime | None]] = set()
    while not (is_stopping() or web_is_silent()):
        due = Game.objects.filter(pace=Game.Pace.DAYS, deadline__lte=timezone.now()).order_by("-deadline")
        rows = due.values_list("pk", "deadline")[: DAYS_GAMES_AT_A_TIME + len(tried)]
        tried &= set(rows)  # those that are still due, as their row is held by someone else
        fresh = [row for row in rows if row not in tried]
        if not fresh:
            return
        random.shuffle(fresh)  # so that two workers seldom take the same game
        tried.update(fresh)
        yield from (game_id for game_id, _ in fresh)


@app.task(name="games.sweep", base=PeriodicTask)
def sweep() -> None:
    """Wake a worker for every deadline that has come near, or whose wake has been lost."""
    record_worker_heartbeat()
    if web_is_silent():
        return
    now = timezone.now()
    near = Game.objects.filter(Q(woken=False) | Q(deadline__lte=now - LOST), deadline__lte=now + pushes.WAKE_HORIZON)
    for key in [key for key, at in _woken_late.items() if not now - WOKEN_AGAIN_AFTER < at <= now]:
        _woken_late.pop(key, None)
    for game_id, deadline in (
        near.filter(pace=Game.Pace.LIVE).order_by("deadline").values_list("pk", "deadline")[:MAX_IN_ONE_SWEEP]
    ):
        assert deadline is not None
        if (game_id, deadline) not in _woken_late:  # or a backlog would feed itself
            pushes.wake_worker(game_id, deadline)
        if deadline < now:
            _woken_late.setdefault((game_id, deadline), now)

    over_days = near.filter(pace=Game.Pace.DAYS).order_by("-deadline").values_list("deadline", flat=True)
    for deadline in {max(deadline or now, now) for deadline in over_days[:DAYS_GAMES_AT_A_TIME]}:
        pushes.wake_for_days(deadline)


def credit_running_games(*, due_within: timedelta | None) -> None:
    """Only so that players see the right time at once: a game also credits itself before any deadline."""
    running = Game.objects.filter(status__in=Game.RUNNING).order_by("deadline")
    if due_within:
        running = running.filter(deadline__lt=timezone.now() + due_within)
    for game_id in giving_way(list(running.values_list("pk", flat=True))):
        try:
            with locked(game_id) as table:
                credit_outages(table, game_id)
        except Refused:
            pass  # it is set aside
        except Exception as error:
            if faults.is_unavailable(error):
                continue
            outages.logger.exception("Game %s cannot be given back the outage.", game_id)
