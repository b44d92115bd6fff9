from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.engine.formats.requests import MAX_TITLE_LENGTH
from games.engine.formats.table_settings import NewTable
from games.models.game import Game, new_invite
from games.models.names import Named


def _person() -> Any:
    """A closed account leaves its bare number behind, and keeps its line in the standings."""
    return models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, null=True, db_constraint=False, related_name="+"
    )


class Group(Named):
    name = models.CharField(_("name"), max_length=MAX_TITLE_LENGTH, blank=True)
    invite = models.CharField(max_length=32, default=new_invite, unique=True)
    table = models.JSONField()  # a body of `POST /games`
    table_named_by = models.BigIntegerField(null=True, editable=False)  # the user who typed the name in it
    removed = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")  # the link no longer admits them
    auto_deal = models.BooleanField(_("deals by itself"), default=False)
    auto_deal_at = models.DateTimeField(null=True)  # between such rounds
    round_at = models.DateTimeField(null=True)  # the time that an organiser has set for the next
    weekly = models.JSONField(null=True)  # a `Weekly`, which sets that time anew whenever it has come
    reminded = models.BooleanField(default=False)  # of that time
    # For calendars: a round at a set time is one event, until it is dealt, and each new time a revision of it.
    event_number = models.PositiveIntegerField(default=1, db_default=1)
    event_revision = models.PositiveIntegerField(default=0, db_default=0)
    revision = models.BigIntegerField(default=0, db_default=0)  # it rises each time that its lock is taken
    created_at = models.DateTimeField(_("opened"))
    closed_at = models.DateTimeField(_("closed"), null=True)

    class Meta:
        verbose_name = _("group")
        verbose_name_plural = _("groups")
        default_permissions = ()  # moderating is one permission, the game's

    def get_absolute_url(self) -> str:
        return reverse("group", args=[self.pk])

    def replace_link(self) -> None:
        self.invite = new_invite()
        self.save(update_fields=["invite"])

    def waiting_tables(self) -> list[int]:
        """The ids of its rematches that are not yet dealt, in the order for taking their locks."""
        return list(self.games.filter(status=Game.Status.WAITING).order_by("pk").values_list("pk", flat=True))

    def last_round(self) -> "Round | None":
        return self.rounds.order_by("number").last()

    @property
    def made_name(self) -> str:
        return str(_("Group %(number)s") % {"number": self.pk})

    @property
    def new_table(self) -> NewTable:
        return NewTable.model_validate(self.table)

    @property
    def topic(self) -> str:
        """Of its notifications."""
        return f"group-{self.pk}"


class MemberQuerySet(models.QuerySet["Member"]):
    def able(self) -> "MemberQuerySet":
        return self.filter(user__is_active=True).exclude(user__banned_until__gt=timezone.now())

    def who_are_in(self) -> "MemberQuerySet":
        """A vacation stops its player's clock, and so would hold up the whole round."""
        return self.able().filter(sits_out=False, was_away=False).exclude(user__vacation_until__gt=timezone.now())


class Member(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    is_organiser = models.BooleanField(default=False)
    sits_out = models.BooleanField(default=False)
    was_away = models.BooleanField(default=False)  # at the end of a game, and has not been back
    in_browser = models.BooleanField(default=False)  # joined there, so gets a page's standing orders
    head_start_ms = models.PositiveSmallIntegerField(default=0, db_default=0)  # on the slap, from the next deal on
    joined_at = models.DateTimeField()

    objects = MemberQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["group", "user"], name="one_membership")]

    def __str__(self) -> str:
        return str(self.user)


class LoginRequest(models.Model):
    """Someone asks to be let back in as a member. Their session holds its id, so the code alone logs nobody in."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="login_requests")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="login_requests", db_index=False)
    code = models.CharField(max_length=6)
    created_at = models.DateTimeField()
    vouchers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    by_owner = models.BooleanField(default=False)  # a browser that was logged in to the account has said yes
    refused = models.BooleanField(default=False)
    used_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "code"], name="one_request_for_a_code")]

    def __str__(self) -> str:
        return f"{self.user} #{self.pk}"


class Round(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    dealt_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        get_latest_by = "number"
        indexes = [models.Index(fields=["group"], condition=Q(ended_at=None), name="round_running")]
        constraints = [models.UniqueConstraint(fields=["group", "number"], name="one_round_for_a_number")]

    def __str__(self) -> str:
        return str(_("Round %(number)s") % {"number": self.number})


class RoundTable(models.Model):
    """All of a round's are written at once. Each then gets its game in a transaction of its own."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="tables", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="tables")
    people = models.JSONField()  # users' ids, by seat; none for a series' later games, which are no new meeting
    teams = models.PositiveSmallIntegerField(default=0, db_default=0)  # bots sit after its people, to make them equal
    game = models.OneToOneField(Game, models.CASCADE, null=True, related_name="round_table")
    counted = models.BooleanField(default=False)  # its game has ended, has its scores, and awaits no next game

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["group", "-id"], name="round_table_newest"),
            models.Index(fields=["group"], condition=Q(counted=False), name="round_table_uncounted"),
        ]

    def __str__(self) -> str:
        return f"{self.round}: {self.game}"


class Season(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="seasons", db_index=False)
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    time_zone = models.CharField(max_length=64, blank=True, db_default="")  # of the organiser who set `ends_at`
    # The next season takes over these two.
    rounds = models.PositiveSmallIntegerField(null=True)  # it ends after that many
    knockout = models.PositiveSmallIntegerField(
        default=0, db_default=0
    )  # that many of its best then play for the title
    rounds_played = models.PositiveIntegerField(default=0, db_default=0)  # those that ended in it
    knockout_winner = models.BigIntegerField(null=True)  # a user's id

    class Meta:
        default_permissions = ()
        get_latest_by = "number"
        indexes = [
            models.Index(fields=["ends_at"], condition=Q(ended_at=None), name="season_due"),
            models.Index(
                fields=["ended_at"], condition=Q(knockout__gt=0, knockout_winner=None), name="season_undecided"
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["group", "number"], name="one_season_for_a_number")]

    def __str__(self) -> str:
        return str(_("Season %(number)s") % {"number": self.number})

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.group_id, self.number])

    @property
    def last_day(self) -> date | None:
        """One that ends at midnight has the day before as its last, wherever its reader is."""
        end = self.ended_at or self.ends_at
        if end is None or end != self.ends_at:
            return end and timezone.localdate(end)
        return timezone.localdate(end - timedelta(microseconds=1), ZoneInfo(self.time_zone) if self.time_zone else None)


class Score(models.Model):
    """What one game gave one person."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="scores")
    game = models.ForeignKey(Game, models.CASCADE, related_name="scores", db_index=False)
    user = _person()
    points = models.PositiveSmallIntegerField()
    won = models.BooleanField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["game", "user"], name="one_score_for_a_game")]

    def __str__(self) -> str:
        return f"{self.user_id}: {self.points}"


class Total(models.Model):
    """One person's scores in one season, added up so that the group's page need not."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="totals", db_index=False)
    user = _person()
    points = models.PositiveIntegerField()
    games = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    form = models.JSONField()  # the points of the last few games, oldest first

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["season", "user"], name="one_total_for_a_season")]

    def __str__(self) -> str:
        return f"{self.user_id}: {self.points}"
