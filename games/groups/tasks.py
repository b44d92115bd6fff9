import logging
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from games.engine.timing import REMINDED_BEFORE
from games.groups.models import Group, Round
from games.groups.services import login_requests, rounds, seasons
from games.infra import faults
from games.infra.celery import PeriodicTask, app
from games.infra.threads import delete_in_batches, giving_way

logger = logging.getLogger(__name__)

LEFT_OVER_AFTER = timedelta(seconds=10)


@app.task(name="games.prune_groups", base=PeriodicTask)
def prune_groups() -> None:
    delete_in_batches(Group.objects.filter(members=None).exclude(reports__status="open"))
    delete_in_batches(login_requests.expired(timezone.now()))


@app.task(name="games.tend_groups", base=PeriodicTask)
def tend_groups() -> None:
    now = timezone.now()
    _each(seasons.catch_up_if_behind, seasons.behind(now).values_list("pk", flat=True))
    groups = Group.objects.values_list("pk", flat=True)
    _each(rounds.remind, groups.filter(reminded=False, round_at__range=(now, now + REMINDED_BEFORE)))
    due = Q(round_at__lte=now) | Q(round_at=None, auto_deal_at__lte=timezone.now())
    _each(rounds.deal_if_due, groups.filter(due))
    # Whoever began these has crashed.
    half_dealt = Round.objects.filter(ended_at=None, dealt_at__lt=now - LEFT_OVER_AFTER, tables__game=None)
    _each(rounds.deal_tables, half_dealt.distinct())


def _each(work: Callable[[Any], object], items: Iterable[Any]) -> None:
    """One group's fault must not hold up the others."""
    for item in giving_way(list(items)):
        try:
            work(item)
        except Exception as error:
            if faults.is_unavailable(error):
                raise
            logger.exception("A group's %s (%r) is left for later.", work.__name__, item)
