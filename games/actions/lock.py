from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from games.actions.steps.pauses import credit_outages
from games.actions.steps.saving import save
from games.actions.steps.schedule import next_due
from games.actions.steps.table import Table
from games.models import Game
from games.refusals import Refused


@contextmanager
def locked(game_id: int) -> Iterator[Table]:
    """The one door through which a game changes.

    Whatever is overdue happens first, each in a transaction of its own, so it stands even when the caller's
    change is then refused and rolled back. On SQLite `select_for_update` does nothing, and the transaction,
    being IMMEDIATE, is the lock.
    """
    credited = False
    while True:
        with transaction.atomic():
            try:
                game = Game.objects.select_for_update().get(pk=game_id)
            except Game.DoesNotExist:
                raise Refused("not_found") from None
            table = Table(game, timezone.now())
            due = next_due(table)
            if due is None or due.at > table.now:
                yield table
                save(table)
                return
            # Only what is due for time that the site was up may happen.
            if credited or not (credited := credit_outages(table)):
                due.happen()
            save(table)
