"""The rows that belong to one game: its log, chat, notes and invitations."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.engine.formats.requests import MAX_CHAT_LENGTH, MAX_ID_LENGTH
from games.models.game import Game


class LoggedMove(models.Model):
    """One entry of a game's log, which is the truth about the game. It is never changed."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField(_("number"))  # from 1
    version = models.PositiveIntegerField()  # the game's version that it made
    seat = models.PositiveSmallIntegerField(_("seat"), null=True)
    body = models.JSONField(_("move"))  # as in a record
    events = models.JSONField()  # with drawn cards: show them only through `rules.see_events`
    own = models.BooleanField(default=False)  # made by the player and not for them; a slap, at its true time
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
