import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.beat import Scheduler, Service
from celery.worker import state

from unosite.celery import app

SECONDS_TO_STOP = 5


@contextmanager
def worker_and_beat() -> Iterator[None]:
    """A real Celery worker and beat, each on a thread, for as long as the block runs."""
    worker = app.WorkController(without_mingle=True, without_gossip=True, without_heartbeat=True)
    beat = Service(app, max_interval=1, scheduler_cls=Scheduler)
    working = threading.Thread(target=worker.start, name="worker", daemon=True)
    working.start()
    threading.Thread(target=beat.start, name="beat", daemon=True).start()
    try:
        yield
    finally:
        beat.stop()
        # What Celery's own signal handler sets: the worker then finishes its running tasks, and returns.
        state.should_stop = 0  # type: ignore[assignment]
        working.join(SECONDS_TO_STOP)
