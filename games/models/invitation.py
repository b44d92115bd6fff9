from django.conf import settings
from django.db import models

from games.models.game import Game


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
