import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, transaction
from django.utils import timezone

from games.actions.steps.pauses import credit, credit_outages, note_held
from games.actions.steps.saving import save
from games.actions.steps.schedule import next_due
from games.actions.steps.table import Due, Table
from games.models import Game
from games.reads.access import game_and_players
from games.refusals import Refused
from unosite import faults

logger = logging.getLogger(__name__)


class _Broken(Exception):
    pass


@contextmanager
def locked(game_id: int, *, only_to_catch_up: bool = False, even_if_broken: bool = False) -> Iterator[Table]:
    """The one door through which a game changes.

    Whatever is overdue happens first, each in a transaction of its own, so it stands even when the caller's
    change is then refused and rolled back. A caller that is here `only_to_catch_up` shares the last of those
    transactions. On SQLite `select_for_update` does nothing, and the transaction, being IMMEDIATE, is the lock.

    A game that cannot be read or caught up is set aside and refused. A caller that takes it `even_if_broken` finds
    `game.set_aside_at` set, and may end the game or change its seats, but not its snapshot.
    """
    try:
        yield from _caught_up(game_id, only_to_catch_up)
    except Error as error:
        if faults.is_busy(error):
            note_held(game_id, timezone.now())
        raise
    except _Broken as broken:
        logger.error("Game %s cannot meet its deadline, and is set aside.", game_id, exc_info=broken.__cause__)
        Game.set_aside(game_id)
        if not even_if_broken:
            raise Refused("set_aside") from None
        with transaction.atomic():
            table = Table(*game_and_players(game_id, lock=True), timezone.now(), even_if_unreadable=True)
            yield table
            save(table)


def _caught_up(game_id: int, only_to_catch_up: bool) -> Iterator[Table]:
    credited = False
    while True:
        with transaction.atomic():
            loaded = game_and_players(game_id, lock=True)
            with _blaming_the_game():
                table = Table(*loaded, timezone.now())
                _take_back_up(table)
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


@contextmanager
def _blaming_the_game() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if faults.is_unavailable(error):
            raise
        raise _Broken from error


def _take_back_up(table: Table) -> None:
    """A game that was set aside gets that time back. If it is still broken, this is rolled back with the rest."""
    if since := table.game.set_aside_at:
        table.game.set_aside_at = None
        table.touch()
        if table.snapshot:
            credit(table, [(since, table.now)])


def _overdue(table: Table) -> Due | None:
    due = next_due(table)
    return due if due and due.at <= table.now else None
