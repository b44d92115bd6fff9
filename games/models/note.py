from django.db import models

from games.models.game import Game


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
