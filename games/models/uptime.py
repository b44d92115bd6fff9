from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q


class Pulse(models.Model):
    """When a process of that kind last showed that it was alive."""

    WEB = "web"
    WORKER = "worker"
    LEDGER = "ledger"  # its row is also the lock on ratings

    kind = models.CharField(max_length=10, primary_key=True)
    at = models.DateTimeField()
    good_until = models.DateTimeField(null=True)  # if it has promised to show it again by then

    def __str__(self) -> str:
        return self.kind

    @staticmethod
    def web_silent_since(longer_than: timedelta, now: datetime) -> datetime | None:
        """The last pulse, if it is older than that or the next one is overdue."""
        silent = Pulse.objects.filter(Q(at__lt=now - longer_than) | Q(good_until__lt=now), kind=Pulse.WEB)
        return silent.values_list("at", flat=True).first()


class Outage(models.Model):
    """A time in which no move could be made. Each game gives it back to its own clock, under its own lock."""

    started_at = models.DateTimeField(unique=True)
    ended_at = models.DateTimeField(db_index=True)

    class Meta:
        ordering = ["started_at"]

    def __str__(self) -> str:
        return f"{self.started_at} to {self.ended_at}"

    @property
    def length(self) -> timedelta:
        return self.ended_at - self.started_at
