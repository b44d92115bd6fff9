"""Nobody times out for time that the site was down. Web processes leave a pulse, and a long gap is an outage."""

import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.actions.lock import locked
from games.actions.steps.outages import (
    CLOCKS_MAY_DIFFER_BY,
    SHORTEST_OUTAGE,
    WORKERS_WAIT_AFTER,
    credit_outages,
    down_since,
)
from games.models import Game, Outage, Pulse
from games.refusals import Refused
from games.runtime import faults
from games.runtime.threads import giving_way

logger = logging.getLogger(__name__)

PULSE_SECONDS = 10


def pulse(*, next_within: timedelta) -> bool:
    """Says whether it ended an outage. Of several processes that start together, only one hears yes.

    It promises the next pulse, and any longer silence is an outage.
    """
    web, now = Pulse.objects.filter(kind=Pulse.WEB), timezone.now()
    on_time = web.filter(good_until__gte=now, at__lt=now + CLOCKS_MAY_DIFFER_BY)
    # In one statement, so that a process that freezes cannot be left holding the row.
    if not faults.is_recent() and on_time.update(at=now, good_until=now + next_within):
        return False
    with transaction.atomic():
        web.select_for_update().get_or_create(kind=Pulse.WEB, defaults={"at": now})
        now = timezone.now()
        Outage.objects.filter(ended_at__gte=now + CLOCKS_MAY_DIFFER_BY).delete()  # the system clock was put back
        since = down_since(SHORTEST_OUTAGE, now)
        if since and not Outage.objects.filter(ended_at=since).update(ended_at=now):
            Outage.objects.update_or_create(started_at=since, defaults={"ended_at": now})
        web.update(at=now, good_until=now + next_within)
    return since is not None


def note_worker() -> None:
    """For the admin's front page."""
    now = timezone.now()
    if not Pulse.objects.filter(kind=Pulse.WORKER, at__gt=now - timedelta(seconds=PULSE_SECONDS)).exists():
        Pulse.objects.update_or_create(kind=Pulse.WORKER, defaults={"at": now})


def web_is_silent() -> bool:
    """While it may turn out to be an outage, workers leave deadlines alone."""
    return down_since(WORKERS_WAIT_AFTER, timezone.now()) is not None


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
            logger.exception("Game %s cannot be given back the outage.", game_id)
