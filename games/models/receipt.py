from django.db import models


class Receipt(models.Model):
    """Proof that a form or a call was taken, so that it is not taken again. `games.actions.intents` keeps them."""

    key = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(db_index=True)
    outcome = models.TextField(blank=True)  # encrypted; empty while the first request is still under way

    def __str__(self) -> str:
        return self.key
