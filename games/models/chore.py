from django.db import models


class Chore(models.Model):
    """A change of an account that one of its games has yet to hear of. `games.actions.chores` says why."""

    VACATION, CLOSING, RENAMING = "vacation", "closing", "renaming"

    # Plain ids: writing a foreign key would wait for that game's lock.
    user_id = models.BigIntegerField(db_index=True)
    game_id = models.BigIntegerField()
    kind = models.CharField(max_length=10)  # one of those above, or a moderator's action
    moderator_id = models.BigIntegerField(null=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.kind} at game {self.game_id}"
