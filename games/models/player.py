from typing import cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games import bots
from games.models.game import Game
from games.rules import MAX_PLAYERS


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
    def temper(self) -> bots.Temper | None:
        return bots.LEVELS[self.level] if self.level else None
