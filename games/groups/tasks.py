from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.engine.timing import REMINDED_BEFORE
from games.groups.models import Group, Round
from games.groups.services import login_requests, rounds, seasons
from games.infra.celery import PeriodicTask, app, do_each
from games.infra.threads import delete_in_batches

LEFT_OVER_AFTER = timedelta(seconds=10)


@app.task(name="games.prune_groups", base=PeriodicTask)
def prune_groups() -> None:
    delete_in_batches(Group.objects.filter(members=None).exclude(reports__status="open"))
    delete_in_batches(login_requests.expired(timezone.now()))


@app.task(name="games.tend_groups", base=PeriodicTask)
def tend_groups() -> None:
    now = timezone.now()
    do_each(seasons.catch_up_if_behind, seasons.behind(now).values_list("pk", flat=True))
    groups = Group.objects.values_list("pk", flat=True)
    do_each(rounds.remind, groups.filter(reminded=False, round_at__range=(now, now + REMINDED_BEFORE)))
    due = Q(round_at__lte=now) | Q(round_at=None, auto_deal_at__lte=timezone.now())
    do_each(rounds.deal_if_due, groups.filter(due))
    # Whoever began these has crashed.
    half_dealt = Round.objects.filter(ended_at=None, dealt_at__lt=now - LEFT_OVER_AFTER, tables__game=None)
    do_each(rounds.deal_tables, half_dealt.distinct())
