import logging
import threading
from collections.abc import Callable
from typing import Any

from celery import Task
from celery.signals import worker_init

from games.actions import chores, closing, deadlines, pruning
from games.models import Notice
from games.notices import delivery
from games.ratings import entering
from games.runtime import faults
from games.runtime.postgresql.base import DatabaseWrapper
from unosite.celery import app

logger = logging.getLogger(__name__)

_busy = {job: threading.Lock() for job in ("days", "ratings", "chores", "groups", "backup", *Notice.Channel)}
_asked_again: set[str] = set()


@worker_init.connect
def limit_database_waits(**signal: Any) -> None:
    DatabaseWrapper.has_timeouts = True


class Repeated(Task):  # type: ignore[type-arg]
    """Beat asks again within seconds, so an unavailable database is worth a line and no traceback."""

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            self.run(*args, **kwargs)
        except Exception as error:
            if not faults.is_unavailable(error):
                raise
            logger.warning("%s is left for later: %s", self.name, str(error).partition("\n")[0])


@app.task(name="games.meet_deadline")
def meet_deadline(game_id: int) -> None:
    deadlines.meet_deadline(game_id)


@app.task(name="games.meet_days_deadlines", base=Repeated)
def meet_days_deadlines() -> None:
    on_one_thread("days", deadlines.meet_days_deadlines)


@app.task(name="games.sweep", base=Repeated)
def sweep() -> None:
    deadlines.sweep()


@app.task(name="games.deliver", base=Repeated)
def deliver(channel: str) -> None:
    on_one_thread(channel, lambda: delivery.deliver(Notice.Channel(channel)))


@app.task(name="games.enter_ended_games", base=Repeated)
def enter_ended_games() -> None:
    on_one_thread("ratings", entering.enter_ended_games)


@app.task(name="games.finish_chores", base=Repeated)
def finish_chores() -> None:
    on_one_thread("chores", chores.finish_left_over, closing.finish_left_over)


@app.task(name="games.prune", base=Repeated)
def prune() -> None:
    pruning.prune()


def on_one_thread(job: str, *works: Callable[[], object]) -> None:
    """A slow job must not take the threads that live deadlines need. If it is under way, it runs once more after."""
    _asked_again.add(job)
    while job in _asked_again and _busy[job].acquire(blocking=False):
        try:
            _asked_again.discard(job)
            for work in works:
                work()
        finally:
            _busy[job].release()
