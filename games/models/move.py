from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.formats.requests import MAX_ID_LENGTH
from games.models.game import Game


class Move(models.Model):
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
