"""The rows that belong to one game: its seats, log, chat, notes and invitations."""

from typing import cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.engine import bots
from games.engine.formats.requests import MAX_CHAT_LENGTH, MAX_ID_LENGTH
from games.engine.rules import MAX_PLAYERS
from games.models.game import Game


class Player(models.Model):
    """A seat at a table, taken by a user or a bot."""

    class Level(models.TextChoices):
        EASY = "easy", _("Easy")
        NORMAL = "normal", _("Normal")
        HARD = "hard", _("Hard")

    game = models.ForeignKey(Game, models.CASCADE, related_name="players", db_index=False)
    seat = models.PositiveSmallIntegerField(_("seat"))
    # A game outlives its players' accounts: the others keep their history.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats")
    person = models.BigIntegerField(null=True)  # the user's id, which the ratings still need once `user` is gone
    ended = models.BooleanField(default=False)  # the game has, so lists of current games can skip the seat
    name = models.CharField(_("name"), max_length=150)
    bot = models.CharField(_("bot"), max_length=6, choices=Level, blank=True)
    seen_move = models.PositiveIntegerField(default=0)  # the last one shown on a visible page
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
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> int | str:
        """What tells who this is from one game to the next: a user's id, or a bot's name."""
        return self.person or self.name

    @property
    def level(self) -> bots.Level | None:
        return cast(bots.Level, self.bot) or None

    @property
    def personality(self) -> bots.Personality | None:
        return bots.LEVELS[self.level] if self.level else None


class LoggedMove(models.Model):
    """One entry of a game's log, which is the truth about the game. It is never changed."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField(_("number"))  # from 1
    version = models.PositiveIntegerField()  # the game's version that it made
    seat = models.PositiveSmallIntegerField(_("seat"), null=True)
    body = models.JSONField(_("move"))  # as in a record
    events = models.JSONField()  # with drawn cards: show them only through `rules.see_events`
    own = models.BooleanField(default=False)  # made by the player, and not for them
    # Null rather than empty, since the empty string is an id like any other.
    client_id = models.CharField(max_length=MAX_ID_LENGTH, null=True)  # noqa: DJ001
    at = models.DateTimeField(_("time"))

    class Meta:
        db_table = "games_move"
        verbose_name = _("move")
        verbose_name_plural = _("moves")
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_move_for_a_number"),
            models.UniqueConstraint(
                fields=["game", "seat", "client_id"],
                condition=Q(client_id__isnull=False),
                name="one_move_for_a_client_id",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.number}. {self.body['do']}"


class Message(models.Model):
    """A line of a table's chat."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="messages", db_index=False)
    number = models.PositiveIntegerField()  # the game's version that it made
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="messages", verbose_name=_("author")
    )
    text = models.CharField(_("text"), max_length=MAX_CHAT_LENGTH)
    phrase = models.CharField(max_length=20, blank=True, db_default="")  # a set one, whose `text` is in English
    talk = models.BooleanField(_("broke the silence"), default=False)
    hidden = models.BooleanField(_("hidden"), default=False)
    client_id = models.CharField(max_length=MAX_ID_LENGTH, null=True)  # noqa: DJ001 (as on a move)
    at = models.DateTimeField(_("time"))

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_message_for_a_number"),
            models.UniqueConstraint(
                fields=["game", "author", "client_id"],
                condition=Q(client_id__isnull=False),
                name="one_message_for_a_client_id",
            ),
        ]

    def __str__(self) -> str:
        return self.text


class Note(models.Model):
    """Something that happened at a table and is no move. The game's own row has a copy of the last few, for views."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="all_notes", db_index=False)
    version = models.PositiveIntegerField()  # the game's version that it made
    body = models.JSONField()  # it names people only by the ids in its `users`, which are looked up as it is read

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        indexes = [models.Index(fields=["game", "version"], name="note_of_a_game")]

    def __str__(self) -> str:
        return f"{self.version}. {self.body['kind']}"


class Invitation(models.Model):
    """It lasts until it is accepted or declined, or the table stops waiting."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="invitations", db_index=False)
    guest = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["game", "guest"], name="one_invitation_for_a_guest")]

    def __str__(self) -> str:
        return f"{self.guest} to {self.game}"

    @classmethod
    def awaiting(cls, guest: User) -> "models.QuerySet[Invitation]":
        """Those that they can still answer, from people whom they have not blocked."""
        waiting = cls.objects.filter(guest=guest, game__status=Game.Status.WAITING).exclude(sender__blocked_by=guest)
        return waiting.select_related("game", "sender").prefetch_related("game__players")
