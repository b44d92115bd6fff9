from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.engine.formats.records import StoredLayout
from games.engine.puzzles.finding import NO_SEED
from games.engine.puzzles.search import OPTIONS
from games.engine.rules import RULES_VERSION, Position
from games.models import Game

PUZZLE_ZONE = ZoneInfo("America/Sao_Paulo")  # one for everyone, so that a family spread over the world has one puzzle
MAX_MARKS = 8


def puzzle_day(moment: datetime | None = None) -> date:
    return timezone.localdate(moment, PUZZLE_ZONE)


class Puzzle(models.Model):
    """Its solution is not stored, since the search that answers each move knows it."""

    class Theme(models.TextChoices):
        PAIR = "pair", _("It turned on a pair.")
        SWAP = "swap", _("It turned on a swap.")
        STACK = "stack", _("It turned on stacking a +2.")
        SKIP = "skip", _("It turned on a skip.")

    day = models.DateField(_("day"), unique=True)
    layout = models.JSONField()  # a record's `position`
    theme = models.CharField(max_length=5, choices=Theme)

    class Meta:
        default_permissions = ()
        verbose_name = _("puzzle")
        verbose_name_plural = _("puzzles")

    def __str__(self) -> str:
        return self.day.isoformat()

    def get_absolute_url(self) -> str:
        return reverse("puzzle", args=[self.day])

    @property
    def position(self) -> Position:
        return StoredLayout.model_validate(self.layout).position(OPTIONS, NO_SEED, RULES_VERSION)


class Attempt(models.Model):
    """How one player has fared with one puzzle, up to the first time that they solved it. A visitor's is not saved."""

    user = models.ForeignKey(User, models.CASCADE, related_name="puzzle_attempts", db_index=False)
    puzzle = models.ForeignKey(Puzzle, models.CASCADE, related_name="attempts")
    # A digest of the moves that led to each, so that a request which comes twice counts once.
    slips = models.JSONField(default=list)
    hints = models.JSONField(default=list)
    solved_at = models.DateTimeField(null=True)
    on_the_day = models.BooleanField(default=False)  # only then does it count for a streak

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "puzzle"], name="one_attempt_at_a_puzzle")]

    def __str__(self) -> str:
        return self.marks

    @property
    def tries(self) -> int:
        return len(self.slips) + bool(self.solved_at)

    @property
    def marks(self) -> str:
        """For a chat. It spoils nothing."""
        return (
            "🟥" * min(len(self.slips), MAX_MARKS)
            + "🟩" * bool(self.solved_at)
            + "💡" * min(len(self.hints), MAX_MARKS)
        )


class Review(models.Model):
    """Each part is made when it is first asked for. A profile needs only the first, which is the cheap one."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="review")
    tallies = models.JSONField(null=True)  # null for a game whose log is broken
    judgement = models.JSONField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.game)
