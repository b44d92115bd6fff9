import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection

from games.actions import uptime

logger = logging.getLogger(__name__)


@contextmanager
def pulsing() -> Iterator[None]:
    """Show that a web process is alive, from before it takes a move until it stops."""
    stopping = threading.Event()

    def keep_pulsing() -> None:
        while not stopping.wait(uptime.PULSE_SECONDS):
            _with_the_database(_pulse)

    _with_the_database(_pulse)
    threading.Thread(target=keep_pulsing, name="pulse", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _pulse() -> None:
    if uptime.pulse():
        # On a big site this takes long enough to look like another outage, so it has its own thread.
        threading.Thread(target=_with_the_database, args=[uptime.credit_running_games], daemon=True).start()


def _with_the_database(work: Callable[[], None]) -> None:
    try:
        work()
    except DatabaseError as error:
        logger.warning("The database does not answer: %s", error)
    finally:
        connection.close()
