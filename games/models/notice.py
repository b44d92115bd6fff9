from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models.game import Game


class Notice(models.Model):
    """A row of the outbox. It is written in the transaction that caused it, and deleted once sent or outdated."""

    class Kind(models.TextChoices):
        TURN = "turn", _("It is your turn")
        HURRY = "hurry", _("Your time is running out")
        REFLEX = "reflex", _("A reflex slap awaits you")
        TIMEOUT = "timeout", _("You ran out of time")
        INVITED = "invited", _("You are invited")
        OVER = "over", _("The game is over")
        FULL = "full", _("Your table is ready to start")
        CANCELLED = "cancelled", _("A table was cancelled")
        REMINDER = "reminder", _("Your game starts soon")
        MOVED = "moved", _("The time of your game has changed")
        DEALT = "dealt", _("Your game has begun")
        SEASON = "season", _("A season has ended")
        REPORT = "report", _("A report awaits a moderator")

    class Channel(models.TextChoices):
        EMAIL = "email", _("Email")
        PUSH = "push", _("Push")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notices")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="notices")
    # One about no game comes with its words, says what it is about, and is dropped if it could not leave in time.
    letter = models.JSONField(null=True)
    topic = models.CharField(max_length=32, blank=True, db_default="")
    true_until = models.DateTimeField(null=True)
    kind = models.CharField(max_length=12, choices=Kind)
    channel = models.CharField(max_length=5, choices=Channel)
    due_at = models.DateTimeField()
    # While a worker is sending it. Should the worker die, another takes it after this.
    leased_until = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    failing_since = models.DateTimeField(null=True)
    sent_to = models.JSONField(default=list)  # the ids of the devices that have had this push already

    class Meta:
        indexes = [models.Index(fields=["channel", "due_at"], name="notice_due")]

    def __str__(self) -> str:
        return f"{self.channel}.{self.kind}"
