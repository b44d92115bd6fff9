"""What ended games add up to. All of it can be rebuilt from the games, by `unosite rebuild_ratings`."""

from collections import Counter
from statistics import median
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.models.game import Game

SLAP_STEP_MS = 10  # a median is rounded down to this
PROVISIONAL_GAMES = 10


def _person(**options: Any) -> Any:
    """A closed account leaves its bare number behind, so that its opponents' ratings still rebuild the same."""
    return models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, db_constraint=False, db_index=False, **options
    )


class Tally(models.Model):
    cuts = models.PositiveIntegerField(default=0)
    cuts_suffered = models.PositiveIntegerField(default=0)
    catches = models.PositiveIntegerField(default=0)
    catches_suffered = models.PositiveIntegerField(default=0)

    COUNTS = ("cuts", "cuts_suffered", "catches", "catches_suffered")

    class Meta:
        abstract = True


class Result(Tally):
    """How one game went for one person. Ids rise in the order in which games were entered."""

    class Outcome(models.TextChoices):
        WON = "won", _("Won")
        LOST = "lost", _("Lost")
        NONE = "none", _("No result")

    user = _person(related_name="results")
    game = models.ForeignKey(Game, models.CASCADE, related_name="results", db_index=False)
    pace = models.CharField(max_length=4, choices=Game.Pace)
    ended_at = models.DateTimeField()
    outcome = models.CharField(max_length=4, choices=Outcome)
    place = models.PositiveSmallIntegerField()  # from 1; equals share one
    team = models.PositiveSmallIntegerField(null=True)
    slaps = models.JSONField(default=list)  # the ms of those that the person made themselves
    rated = models.BooleanField()
    rating = models.IntegerField(null=True)  # after the game
    rating_change = models.IntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "user"], name="one_result_for_a_game")]
        indexes = [
            models.Index(fields=["user", "-id"], name="result_history"),
            models.Index(fields=["user", "pace", "-id"], condition=Q(rated=True), name="result_chart"),
        ]

    def __str__(self) -> str:
        return f"{self.game_id}: {self.outcome}"


class Standing(Tally):
    """One person at one pace."""

    user = _person(related_name="standings")
    pace = models.CharField(max_length=4, choices=Game.Pace)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    streak = models.PositiveIntegerField(default=0)
    best_streak = models.PositiveIntegerField(default=0)
    best_slap = models.PositiveIntegerField(null=True)
    slaps = models.JSONField(default=dict)  # how many took each number of ms
    rated_games = models.PositiveIntegerField(default=0)
    mu = models.FloatField(null=True)
    sigma = models.FloatField(null=True)
    rating = models.IntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "pace"], name="one_standing_for_a_pace")]
        indexes = [
            models.Index(fields=["pace", "-rating", "id"], condition=Q(rating__isnull=False), name="leaderboard")
        ]

    def __str__(self) -> str:
        return f"{self.user_id}, {self.pace}: {self.rating}"

    @property
    def provisional(self) -> bool:
        return self.rated_games < PROVISIONAL_GAMES

    @property
    def median_slap(self) -> int | None:
        if not self.slaps:
            return None
        middle = int(median(Counter({int(ms): count for ms, count in self.slaps.items()}).elements()))
        return max(middle - middle % SLAP_STEP_MS, self.best_slap or 0)


class Rivalry(models.Model):
    """Head to head, from one side. Games as partners are no part of it."""

    user = _person(related_name="rivalries")
    rival = _person(related_name="+")
    games = models.PositiveIntegerField(default=0)
    ahead = models.PositiveIntegerField(default=0)
    behind = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "rival"], name="one_rivalry_for_a_pair")]

    def __str__(self) -> str:
        return f"{self.user_id} against {self.rival_id}"


class Partnership(models.Model):
    """The games that two people have played in one team, from one side."""

    user = _person(related_name="partnerships")
    partner = _person(related_name="+")
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "partner"], name="one_partnership_for_a_pair")]

    def __str__(self) -> str:
        return f"{self.user_id} with {self.partner_id}"
