"""Nobody times out for time that the site was down. Web processes leave a pulse, and a long gap is an outage."""

import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.actions.lock import locked
from games.actions.steps.pauses import SHORTEST_OUTAGE, credit_outages
from games.models import Game, Outage, Pulse

logger = logging.getLogger(__name__)

PULSE_SECONDS = 10


@transaction.atomic
def pulse() -> bool:
    """Says whether it ended an outage. Of several processes that start together, only one hears yes."""
    last, _ = Pulse.objects.select_for_update().get_or_create(kind=Pulse.WEB, defaults={"at": timezone.now()})
    now = timezone.now()
    was_down = now - last.at > SHORTEST_OUTAGE
    if was_down:
        Outage.objects.create(started_at=last.at, ended_at=now)
    last.at = now
    last.save()
    return was_down


def note_worker() -> None:
    """For the admin's front page."""
    now = timezone.now()
    if not Pulse.objects.filter(kind=Pulse.WORKER, at__gt=now - timedelta(seconds=PULSE_SECONDS)).exists():
        Pulse.objects.update_or_create(kind=Pulse.WORKER, defaults={"at": now})


def web_is_silent() -> bool:
    """While it may turn out to be an outage, workers leave deadlines alone."""
    return Pulse.web_silent_since(timedelta(seconds=3 * PULSE_SECONDS), timezone.now()) is not None


def credit_running_games() -> None:
    """Only so that players see the right time at once: a game also credits itself before any deadline."""
    running = Game.objects.filter(status__in=Game.RUNNING).order_by("deadline")
    for game_id in list(running.values_list("pk", flat=True)):
        try:
            with locked(game_id) as table:
                credit_outages(table)
        except Exception:
            logger.exception("Game %s cannot be given back the outage.", game_id)
