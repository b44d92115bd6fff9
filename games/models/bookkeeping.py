"""What the site keeps so that a crash or a repeated request loses nothing and doubles nothing."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q

from games.models.game import Game


class Notification(models.Model):
    """A row of the outbox. It is written in the transaction that caused it, and deleted once sent or outdated."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notifications")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="notifications")
    # One about no game comes with its words, says what it is about, and is dropped if it could not leave in time.
    letter = models.JSONField(null=True)
    topic = models.CharField(max_length=32, blank=True, db_default="")
    true_until = models.DateTimeField(null=True)
    kind = models.CharField(max_length=20)  # `notifications.kinds` has them
    channel = models.CharField(max_length=20)
    due_at = models.DateTimeField()
    # While a worker is sending it. Should the worker die, another takes it after this.
    leased_until = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    failing_since = models.DateTimeField(null=True)
    sent_to = models.JSONField(default=list)  # the ids of the devices that have had this push already

    class Meta:
        db_table = "games_notice"
        indexes = [models.Index(fields=["channel", "due_at"], name="notice_due")]

    def __str__(self) -> str:
        return f"{self.channel}.{self.kind}"


class PendingGameUpdate(models.Model):
    """A change of an account that one of its games has yet to hear of. `profiles.game_updates` says why."""

    VACATION, CLOSING, RENAMING = "vacation", "closing", "renaming"

    # Plain ids: writing a foreign key would wait for that game's lock.
    user_id = models.BigIntegerField(db_index=True)
    game_id = models.BigIntegerField()
    kind = models.CharField(max_length=10)  # one of those above, or a moderator's action
    moderator_id = models.BigIntegerField(null=True)
    at = models.DateTimeField()

    class Meta:
        db_table = "games_chore"

    def __str__(self) -> str:
        return f"{self.kind} at game {self.game_id}"


class IdempotencyKey(models.Model):
    """Proof that a form or a call was taken, so that it is not taken again. `web.idempotency` keeps them."""

    key = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(db_index=True)
    outcome = models.TextField(blank=True)  # encrypted; empty while the first request is still under way

    class Meta:
        db_table = "games_receipt"

    def __str__(self) -> str:
        return self.key


class Heartbeat(models.Model):
    """When a process of that kind last showed that it was alive."""

    WEB = "web"
    WORKER = "worker"

    kind = models.CharField(max_length=10, primary_key=True)
    at = models.DateTimeField()
    good_until = models.DateTimeField(null=True)  # if it has promised to show it again by then

    class Meta:
        db_table = "games_pulse"

    def __str__(self) -> str:
        return self.kind

    @staticmethod
    def web_silent_since(longer_than: timedelta, now: datetime) -> datetime | None:
        """The last heartbeat, if it is older than that or the next one is overdue."""
        silent = Heartbeat.objects.filter(Q(at__lt=now - longer_than) | Q(good_until__lt=now), kind=Heartbeat.WEB)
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


class Lease(models.Model):
    """Held by the one process that is doing a long job. It is no transaction, so the job locks nothing."""

    job = models.CharField(max_length=20, primary_key=True)
    until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.job
