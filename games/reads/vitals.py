"""How the site is doing. It all comes from the database, so any process gives the same answers."""

from datetime import timedelta

from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone

from games.models import Game, Move, Notice, Pulse

WORKER_SILENCE = timedelta(seconds=30)


def worker_is_alive() -> bool:
    return Pulse.objects.filter(kind=Pulse.WORKER, at__gt=timezone.now() - WORKER_SILENCE).exists()


def moves_made() -> int:
    """The last id, since counting the rows would read them all."""
    return Move.objects.aggregate(last=Max("pk"))["last"] or 0


def lateness() -> float:
    """A game that is set aside is late from then on, though its deadline keeps being put off."""
    now = timezone.now()
    overdue = Game.objects.filter(deadline__lt=now).aggregate(first=Min("deadline"))["first"]
    stopped = games_set_aside().aggregate(first=Min("set_aside_at"))["first"]
    return (now - min(overdue or now, stopped or now)).total_seconds()


def games_set_aside() -> QuerySet[Game]:
    return Game.objects.filter(set_aside_at__isnull=False)


def outbox_depth() -> int:
    return Notice.objects.filter(Q(due_at__lte=timezone.now()) | Q(failures__gt=0)).count()
