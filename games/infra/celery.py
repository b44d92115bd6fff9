"""The Celery app, the base of its repeated tasks, and its broker when the whole site is one process."""

import logging
import threading
from collections.abc import Callable, Iterable
from typing import Any

from celery import Celery, Task
from celery.signals import worker_init, worker_ready
from celery.worker import state
from kombu.transport import memory

from games.infra import faults
from games.infra.postgresql.base import DatabaseWrapper
from games.infra.process import tune_the_interpreter
from games.infra.threads import giving_way

logger = logging.getLogger(__name__)

MAX_SECONDS_TO_WAIT = 0.2

app = Celery("unosite")
app.config_from_object("django.conf:settings", namespace="CELERY")
worker_ready.connect(tune_the_interpreter)

_busy: dict[object, threading.Lock] = {}  # by job
_asked_again: set[object] = set()


def is_stopping() -> bool:
    """A worker stops only once its tasks have ended, so one that works through a backlog asks between steps."""
    return state.should_stop is not None


class InProcessBroker(memory.Transport):
    """A worker notices that it must stop only between waits, and Celery's own are two seconds long."""

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        super().drain_events(connection, timeout=min(timeout or MAX_SECONDS_TO_WAIT, MAX_SECONDS_TO_WAIT))


@worker_init.connect
def limit_database_waits(**signal: Any) -> None:
    DatabaseWrapper.has_timeouts = True


@worker_init.connect
def keep_to_itself(sender: Any, **signal: Any) -> None:
    """Celery's own heartbeat is tried again until Redis is back, and the worker cannot be stopped meanwhile.

    The site has a heartbeat of its own, and its workers have nothing to tell each other.
    """
    sender.options.update(without_heartbeat=True, without_gossip=True, without_mingle=True)


class PeriodicTask(Task):  # type: ignore[type-arg]
    """A job that beat asks for again and again.

    It takes one thread at most, so that a slow one leaves the others to live deadlines. If it is asked for while it is
    under way, it runs once more afterwards. A database or a Redis that is away is worth no traceback.
    """

    def __call__(self, *args: Any) -> None:
        job = (self.name, *args)
        busy = _busy.setdefault(job, threading.Lock())
        _asked_again.add(job)
        while job in _asked_again and busy.acquire(blocking=False):
            try:
                _asked_again.discard(job)
                self.run(*args)
            except Exception as error:
                if not faults.is_an_outage(error):
                    raise
                logger.warning("%s is left for later: %s", self.name, faults.for_the_log(error))
            finally:
                busy.release()


def do_each(work: Callable[[Any], object], items: Iterable[Any]) -> None:
    """One item's fault must not hold up the others."""
    for item in giving_way(list(items)):
        try:
            work(item)
        except Exception as error:
            if faults.is_unavailable(error):
                raise
            logger.exception("%s (%r) is left for later.", work.__name__, item)
