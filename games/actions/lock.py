from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from games.actions.steps.pauses import credit_outages
from games.actions.steps.saving import save
from games.actions.steps.schedule import next_due
from games.actions.steps.table import Due, Table
from games.reads.access import game_and_players


@contextmanager
def locked(game_id: int, *, only_to_catch_up: bool = False) -> Iterator[Table]:
    """The one door through which a game changes.

    Whatever is overdue happens first, each in a transaction of its own, so it stands even when the caller's
    change is then refused and rolled back. A caller that is here `only_to_catch_up` shares the last of those
    transactions. On SQLite `select_for_update` does nothing, and the transaction, being IMMEDIATE, is the lock.
    """
    credited = False
    while True:
        with transaction.atomic():
            table = Table(*game_and_players(game_id, lock=True), timezone.now())
            if due := _overdue(table):
                # Only what is due for time that the site was up may happen.
                if credited or not (credited := credit_outages(table)):
                    due.happen()
                if not only_to_catch_up or _overdue(table):
                    save(table)
                    continue
            yield table
            save(table)
            return


def _overdue(table: Table) -> Due | None:
    due = next_due(table)
    return due if due and due.at <= table.now else None
