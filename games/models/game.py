"""A game, from its waiting room to its result."""

import secrets
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.site_settings import ChatMode
from games.engine import timing
from games.engine.formats.requests import MAX_TITLE_LENGTH
from games.engine.formats.table_settings import NewTable
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, RULES_VERSION, Options
from games.engine.timing import Limits

TRIED_AGAIN_AFTER = timedelta(seconds=30)


class Named(models.Model):
    """A table or a group. Whoever has blocked the player who named it sees the name that the site made for it."""

    name: Any
    made_name: Any
    named_by = models.BigIntegerField(null=True, editable=False)  # a user's id

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.name or self.made_name)

    def typed_name_for(self, reader: Any) -> str:
        return "" if self.named_by and reader.is_authenticated and reader.has_blocked(self.named_by) else self.name

    def name_for(self, reader: Any) -> str:
        return str(self.typed_name_for(reader) or self.made_name)


class RemovedName(models.Model):
    """One that a moderator took from a table or a group. Only a hash is kept, since it may name a person."""

    digest = models.CharField(max_length=64, primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest


def new_invite() -> str:
    return secrets.token_urlsafe(12)


def new_revision() -> int:
    """Random, since a count would come round again after a rollback or a restored backup."""
    return secrets.randbits(63)


def columns(wanted: NewTable) -> dict[str, Any]:
    """A table's settings as they are stored. `Game.as_new_table` is the way back."""
    plain = wanted.model_dump(include={"pace", "seats", "public", "start_when_full", "starts_at", "rated"})
    plain["series"] = wanted.series and wanted.series.model_dump(exclude_none=True)
    plain["chat_mode"] = wanted.chat_mode or ""
    return plain | {"name": wanted.name or "", "rules": asdict(wanted.rules.options()), **asdict(wanted.limits())}


class GameQuerySet(models.QuerySet["Game"]):
    def update(self, **fields: Any) -> int:
        return super().update(**{"revision": new_revision(), **fields})


class Game(Named):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting for players")
        PLAYING = "playing", _("Playing")
        PAUSED = "paused", _("Paused")
        FINISHED = "finished", _("Finished")
        ABANDONED = "abandoned", _("Abandoned")

    class Pace(models.TextChoices):
        LIVE = "live", _("Live")
        DAYS = "days", _("Over days")

    class SlapMode(models.TextChoices):
        WINDOW = "window", _("A short window")
        REFLEX = "reflex", _("Reflex slap")
        AHEAD = "ahead", _("Slap taken ahead")

    RUNNING = (Status.PLAYING, Status.PAUSED)
    OVER = (Status.FINISHED, Status.ABANDONED)

    name = models.CharField(_("name"), max_length=MAX_TITLE_LENGTH, blank=True, db_default="")
    # Its members may watch. That is all that a game knows of `games.groups`.
    group = models.ForeignKey(
        "groups.Group", models.SET_NULL, null=True, related_name="games", db_index=False, verbose_name=_("group")
    )
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("host")
    )
    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.WAITING)
    pace = models.CharField(_("pace"), max_length=4, choices=Pace)
    public = models.BooleanField(_("public"))
    seats = models.PositiveSmallIntegerField(_("seats"))
    invite = models.CharField(max_length=32, default=new_invite)
    start_when_full = models.BooleanField(default=False)
    play_now = models.BooleanField(_("opened by Play now"), default=False, db_default=False)
    lesson = models.BooleanField(_("a lesson"), default=False, db_default=False)  # see `engine.deciding.lesson`
    starts_at = models.DateTimeField(null=True)  # it deals by itself then, if two are seated
    waiting_since = models.DateTimeField(null=True)  # once its settings have changed, or its time has passed
    removed = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")  # before the deal, and kept out
    # Whoever a note has named, or has given up a seat: the seats alone would not find this game for them.
    involved = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    rated = models.BooleanField(_("rated"), default=True)  # as the host chose; a game with a bot never counts
    chat_mode = models.CharField(_("chat"), max_length=7, choices=ChatMode, blank=True, db_default="")  # its host's
    # The stricter of the site's and the group's, copied here so that a view needs no query.
    chat_limit = models.CharField(max_length=7, default=ChatMode.FREE, db_default=ChatMode.FREE)
    with_name_only = models.BooleanField(default=False, db_default=False)  # nor does one dealt to such an account
    # By user id. As secret as on a seat, and kept so that leaving and sitting down again earns no second try.
    slaps_of_leavers = models.JSONField(default=dict, db_default={})
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, related_name="rematch_of")
    # These are a rematch's: the first game of the run, and the last one's seats, as users' ids and bots' names.
    first_game_id = models.BigIntegerField(null=True)
    seating_order = models.JSONField(default=list, db_default=[])

    series = models.JSONField(null=True)  # its goal: {"points": N} or {"wins": N}
    series_id = models.BigIntegerField(null=True)  # the id of its first game, in the later ones
    series_number = models.PositiveIntegerField(default=1, db_default=1)
    series_winner = models.PositiveSmallIntegerField(null=True)  # a seat, in its last game
    next_game_at = models.DateTimeField(null=True)  # from this game's end until the next is dealt
    next_game_id = models.BigIntegerField(null=True)

    rules = models.JSONField(_("house rules"))
    rules_version = models.PositiveSmallIntegerField(default=RULES_VERSION)
    turn_seconds = models.FloatField(_("seconds for a turn"))
    slap_seconds = models.FloatField(_("seconds for a slap"))
    cut_seconds = models.FloatField(_("seconds for a cut"))
    abandon_seconds = models.FloatField()
    slap_mode = models.CharField(_("the slap"), max_length=6, choices=SlapMode, default=SlapMode.WINDOW)

    # With the rules and the moves, these rebuild every position.
    seed = models.CharField(max_length=64, blank=True)
    dealer = models.PositiveSmallIntegerField(default=0)
    position = models.JSONField(null=True)  # as in a record, if it began from one instead of a deal

    version = models.PositiveIntegerField(default=0)
    # New at every `save` and `update`, even one that makes no version. It marks a cached state as stale.
    revision = models.BigIntegerField(default=0, db_default=0)
    # JSON, kept as text: pydantic reads and writes that directly, and no query looks inside.
    snapshot = models.TextField(blank=True)
    has_chat = models.BooleanField(default=False)  # spares a quiet table's moves a query
    annulled = models.BooleanField(_("annulled"), default=False)
    walkover = models.BooleanField(_("walkover"), default=False)  # resignations ended it before all had a turn
    host_pauses = models.PositiveSmallIntegerField(default=0)  # those spent in a rated game
    notes = models.JSONField(default=list)  # the last few, each with the `users` whom it names
    # Copied out of the snapshot, for lists.
    awaited = models.JSONField(default=list)  # the seats of the people that it waits for
    awaited_until = models.DateTimeField(null=True)
    winner = models.PositiveSmallIntegerField(null=True)
    # When a worker must next look. It may give a bot's hand away, so no player is shown it.
    deadline = models.DateTimeField(null=True)
    woken = models.BooleanField(default=False)  # a wake was queued as it was set, so the sweep need not queue one
    set_aside_at = models.DateTimeField(_("set aside"), null=True)  # its state is unreadable, or its timer raises

    created_at = models.DateTimeField(_("opened"))
    started_at = models.DateTimeField(_("started"), null=True)
    ended_at = models.DateTimeField(_("ended"), null=True)
    to_enter = models.BooleanField(default=False)  # in the ratings, by a worker
    entered_at = models.DateTimeField(null=True)

    objects = GameQuerySet.as_manager()

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        indexes = [
            models.Index(fields=["deadline"], condition=Q(deadline__isnull=False), name="game_deadline"),
            models.Index(fields=["status", "public", "-id"], name="game_lobby"),
            models.Index(fields=["set_aside_at"], condition=Q(set_aside_at__isnull=False), name="game_set_aside"),
            models.Index(fields=["ended_at"], condition=Q(to_enter=True), name="game_to_enter"),
            models.Index(fields=["first_game_id"], condition=Q(first_game_id__isnull=False), name="game_rematches"),
            models.Index(fields=["series_id"], condition=Q(series_id__isnull=False), name="game_series"),
            models.Index(fields=["group"], condition=Q(group__isnull=False), name="game_of_a_group"),
            models.Index(fields=["group"], condition=Q(annulled=True), name="game_annulled"),
            models.Index(fields=["host"], condition=Q(lesson=True), name="game_lesson"),
        ]
        constraints = [
            # On the field, it would give PostgreSQL a second index to write at every move.
            models.UniqueConstraint(fields=["invite"], name="one_game_for_an_invite"),
            models.CheckConstraint(condition=Q(seats__range=(MIN_PLAYERS, MAX_PLAYERS)), name="game_seat_count"),
            models.CheckConstraint(
                condition=~Q(status="playing") | Q(deadline__isnull=False), name="game_in_play_has_a_deadline"
            ),
            models.CheckConstraint(
                condition=Q(status="finished", winner__isnull=False) | (~Q(status="finished") & Q(winner=None)),
                name="game_has_a_winner_when_finished",
            ),
        ]

    def save(self, *args: Any, update_fields: Any = None, **options: Any) -> None:
        self.revision = new_revision()
        super().save(*args, update_fields=update_fields and {*update_fields, "revision"}, **options)

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])

    def as_new_table(self) -> NewTable:
        """The request that would open one like it."""
        plain = ("pace", "seats", "public", "start_when_full", "starts_at", "rated", "rules", "series")
        clocks = ("turn_seconds", "slap_seconds", "cut_seconds", "abandon_seconds")
        chosen = {name: getattr(self, name) for name in (*plain, *clocks)}
        chosen |= {"name": self.name or None, "chat_mode": self.chat_mode or None, "slap_mode": self.limits.slap_mode}
        return NewTable.model_validate(chosen)

    @staticmethod
    def set_aside(game_id: int) -> None:
        """Shows a broken game to the moderators. It is tried again now and then, in case it has been mended."""
        now, running = timezone.now(), Game.objects.filter(pk=game_id).exclude(status__in=Game.OVER)
        running.update(
            set_aside_at=Coalesce("set_aside_at", now), deadline=now + TRIED_AGAIN_AFTER, woken=False, awaited=[]
        )

    @property
    def made_name(self) -> str:
        return str(_("First lesson") if self.lesson else _("Table %(number)s") % {"number": self.pk})

    @property
    def is_over(self) -> bool:
        return self.status in self.OVER

    @property
    def expires_at(self) -> datetime:
        """When it closes, should it never start."""
        since = self.starts_at or self.waiting_since or self.created_at
        return since + timedelta(days=14 if self.pace == self.Pace.DAYS else 1)

    @property
    def options(self) -> Options:
        return Options(**self.rules)

    @property
    def limits(self) -> Limits:
        seconds = (self.turn_seconds, self.slap_seconds, self.cut_seconds, self.abandon_seconds)
        return Limits(*seconds, cast(timing.SlapMode, self.slap_mode))
