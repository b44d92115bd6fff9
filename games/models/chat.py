from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.formats.requests import MAX_CHAT_LENGTH, MAX_ID_LENGTH
from games.models.game import Game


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
