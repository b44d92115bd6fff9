"""A game, from its waiting room to its result, and its seats."""

import secrets
from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.accounts.site_settings import ChatMode
from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.formats.requests import MAX_TITLE_LENGTH
from games.engine.formats.table_settings import TableSettings
from games.engine.rivals import RIVALS
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, RULES_VERSION, Options
from games.engine.timing import MAX_HEAD_START_MS
from games.models.names import Named

TRIED_AGAIN_AFTER = timedelta(seconds=30)


def new_invite() -> str:
    return secrets.token_urlsafe(12)


def new_revision() -> int:
    """Random, since a count would come round again after a rollback or a restored backup."""
    return secrets.randbits(63)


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

    class Stage(models.TextChoices):
        HEAT = "heat", _("Tournament")
        FINAL = "final", _("Final")
        CONSOLATION = "consolation", _("Just for fun")

    RUNNING = (Status.PLAYING, Status.PAUSED)
    OVER = (Status.FINISHED, Status.ABANDONED)

    name = models.CharField(_("name"), max_length=MAX_TITLE_LENGTH, blank=True, db_default="")
    # Its members may watch.
    group = models.ForeignKey(
        "groups.Group", models.SET_NULL, null=True, related_name="games", db_index=False, verbose_name=_("group")
    )
    round_number = models.PositiveIntegerField(null=True, editable=False)  # null in a group's rematch
    tournament_id = models.BigIntegerField(null=True, editable=False)
    stage = models.CharField(max_length=11, choices=Stage, blank=True, db_default="", editable=False)  # in that
    host = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", verbose_name=_("host"))
    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.WAITING)
    pace = models.CharField(_("pace"), max_length=4, choices=Pace)
    public = models.BooleanField(_("public"))
    seats = models.PositiveSmallIntegerField(_("seats"))
    invite = models.CharField(max_length=32, default=new_invite)
    start_when_full = models.BooleanField(default=False)
    play_now = models.BooleanField(_("opened by Play now"), default=False, db_default=False)
    lesson = models.BooleanField(_("a lesson"), default=False, db_default=False)  # see `engine.deciding.lesson`
    rival = models.CharField(max_length=10, blank=True, db_default="", editable=False)  # whom its bot plays as
    starts_at = models.DateTimeField(null=True)  # it deals by itself then, if two are seated
    waiting_since = models.DateTimeField(null=True)  # once its settings have changed, or its time has passed
    removed = models.ManyToManyField(User, related_name="+")  # before the deal, and kept out
    # Whoever a note has named, or has given up a seat: the seats alone would not find this game for them.
    involved = models.ManyToManyField(User, related_name="+")
    rated = models.BooleanField(_("rated"), default=True)  # as the host chose; a game with a bot never counts
    chat_mode = models.CharField(_("chat"), max_length=7, choices=ChatMode, blank=True, db_default="")  # its host's
    # The stricter of the site's and the group's, copied here so that a view needs no query.
    chat_limit = models.CharField(max_length=7, default=ChatMode.FREE, db_default=ChatMode.FREE)
    with_name_only = models.BooleanField(default=False, db_default=False)  # nor does one dealt to such an account
    # By user id. As secret as on a seat, and kept so that leaving and sitting down again earns no second try.
    slaps_of_leavers = models.JSONField(default=dict, db_default={})
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, related_name="rematch_of")
    first_game_id = models.BigIntegerField(null=True)  # of the run, in a rematch
    # Users' ids and bots' names, with the places that are kept: a rematch's, and those that leavers of a team had.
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
    more_settings = models.JSONField(_("other settings"), default=dict, db_default={})  # those that have no column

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

    seated: list[PlayerRow]  # only on one from `store.read_for_a_list`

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
            models.Index(fields=["host"], condition=~Q(rival=""), name="game_on_the_ladder"),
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

    @staticmethod
    def columns_for(settings: TableSettings) -> dict[str, Any]:
        """A setting is stored in the column of its name or, if it has none, in `more_settings`."""
        more = settings.stored()
        return {name: more.pop(name) for name in _SETTINGS_IN_COLUMNS} | {"more_settings": more}

    @property
    def settings(self) -> TableSettings:
        in_columns = {name: getattr(self, name) for name in _SETTINGS_IN_COLUMNS}
        return TableSettings.from_stored(self.more_settings | in_columns)

    def as_row(self) -> GameRow:
        return GameRow(**{name: getattr(self, name) for name in GameRow.__annotations__})

    def seat_of(self, user: User) -> "Player | None":
        return next((player for player in self.players.all() if player.user_id == user.pk), None)

    @staticmethod
    def set_aside(game_id: int) -> None:
        """Shows a broken game to the moderators. It is tried again now and then, in case it has been mended."""
        now, running = timezone.now(), Game.objects.filter(pk=game_id).exclude(status__in=Game.OVER)
        running.update(
            set_aside_at=Coalesce("set_aside_at", now), deadline=now + TRIED_AGAIN_AFTER, woken=False, awaited=[]
        )

    @property
    def made_name(self) -> str:
        if self.rival:
            return _("Against %(name)s") % {"name": RIVALS[self.rival].name}
        return str(_("First lesson") if self.lesson else _("Table %(number)s") % {"number": self.pk})

    def made_name_for(self, reader: Any) -> str:
        """Only its members are told a group's name."""
        group = self.group_id and reader.is_authenticated and reader.group_names.get(self.group_id)
        if not group:
            return self.made_name
        occasion = _("Round %(number)s") % {"number": self.round_number} if self.round_number else _("Rematch")
        return f"{group} · {self.get_stage_display() or occasion}"

    @property
    def has_head_starts(self) -> bool:
        return (
            self.pk is not None and self.group_id is not None and any(each.head_start_ms for each in self.players.all())
        )

    @property
    def is_over(self) -> bool:
        return self.status in self.OVER

    @property
    def options(self) -> Options:
        return Options(**self.rules)

    def was_won_by(self, player: "Player | PlayerRow") -> bool:
        """What a stand-in wins is not its player's, and a partner who resigned has a lower place."""
        if self.winner is None or player.away:
            return False
        return player.seat == self.winner or (player.place == 1 and self.options.are_partners(player.seat, self.winner))


class Player(models.Model):
    """A seat at a table, taken by a user or a bot."""

    class Level(models.TextChoices):
        EASY = "easy", _("Easy")
        NORMAL = "normal", _("Normal")
        HARD = "hard", _("Hard")

    ROW_COLUMNS = [name for name in PlayerRow.__annotations__ if name not in ("user", "personality")]

    game = models.ForeignKey(Game, models.CASCADE, related_name="players", db_index=False)
    seat = models.PositiveSmallIntegerField(_("seat"))
    # A game outlives its players' accounts: the others keep their history.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="seats")
    person = models.BigIntegerField(null=True)  # the user's id, which the ratings still need once `user` is gone
    ended = models.BooleanField(default=False)  # the game has, so lists of current games can skip the seat
    name = models.CharField(_("name"), max_length=150)
    bot = models.CharField(_("bot"), max_length=6, choices=Level, blank=True)
    seen_move = models.PositiveIntegerField(default=0)  # the last one shown on a visible page
    seen_version = models.PositiveIntegerField(default=0, db_default=0)  # likewise, which tells of notes
    seen_chat = models.PositiveIntegerField(default=0, db_default=0)  # the number of the last message that was read
    missed_the_end = models.BooleanField(default=False, db_default=False)  # of a game over days
    # When the table's page last answered: in the waiting room, or to a chance to cut. Null for a program's seat.
    page_heard_at = models.DateTimeField(null=True)
    by_play_now = models.BooleanField(default=False, db_default=False)
    timeouts = models.PositiveSmallIntegerField(default=0)  # in a row
    away = models.BooleanField(_("away"), default=False)
    replaced = models.BooleanField(default=False)  # by a moderator: away, with no way back
    place = models.PositiveSmallIntegerField(null=True)  # from 1, fixed as the game ends; equals share one
    score = models.PositiveIntegerField(default=0, db_default=0)  # in a series, with this game's once it has ended
    won_series = models.BooleanField(default=False, db_default=False)  # as `series_winner`, or as their partner
    head_start_ms = models.PositiveSmallIntegerField(_("head start (ms)"), default=0, db_default=0)  # on the slap
    # They made a move that the snapshot does not know of: earlier in the series, or under an earlier release.
    moved_before = models.BooleanField(default=False, db_default=False)
    order_cut = models.BooleanField(default=False)
    order_forced = models.BooleanField(default=True)
    order_uno = models.BooleanField(default=True)
    # These are as secret as the hand, from moderators too.
    plan = models.JSONField(null=True)  # as in the view
    slap_ms = models.PositiveIntegerField(null=True)  # of the last try at a slap taken ahead
    slap_uses = models.PositiveSmallIntegerField(default=0, db_default=0)  # the 9s that have used it
    try_offered = models.BooleanField(default=True, db_default=True)
    try_reveal_at = models.DateTimeField(null=True)  # while a try is under way
    try_revealed = models.BooleanField(default=False, db_default=False)
    secret_ids = models.JSONField(default=list, db_default=[])  # of the last few plans and tries

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        ordering = ["seat"]
        indexes = [
            models.Index(fields=["user"], condition=Q(ended=False), name="player_current"),
            models.Index(fields=["user"], condition=Q(missed_the_end=True), name="player_missed_the_end"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "seat"], name="one_player_in_a_seat"),
            models.UniqueConstraint(fields=["game", "user"], name="one_seat_for_a_user"),
            models.CheckConstraint(condition=Q(seat__lt=MAX_PLAYERS), name="seat_is_at_the_table"),
            models.CheckConstraint(condition=Q(user=None) | Q(bot=""), name="player_is_user_or_bot"),
            models.CheckConstraint(condition=Q(head_start_ms__lte=MAX_HEAD_START_MS), name="head_start_is_small"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> int | str:
        """What tells who this is from one game to the next: a user's id, or a bot's name."""
        return self.person or self.name

    def as_row(self) -> PlayerRow:
        stored = {name: getattr(self, name) for name in self.ROW_COLUMNS}
        return PlayerRow(**stored, user=self.user.as_row() if self.user else None)


_SETTINGS_IN_COLUMNS = [field.name for field in Game._meta.fields if field.name in TableSettings.model_fields]
