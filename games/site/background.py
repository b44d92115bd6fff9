"""What a web process does besides answering: it leaves a heartbeat and, with no Redis, is its own worker."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from typing import Any

from celery.beat import Scheduler, Service
from celery.worker import state
from django.conf import settings
from django.db import Error, close_old_connections, connection

from games.infra import faults, process
from games.infra.celery import app
from games.infra.postgresql.base import DatabaseWrapper
from games.models import Outage
from games.tables import outages
from games.tables.tasks import credit_running_games

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_HEARTBEATS = 1
SECONDS_TO_STOP = 5
# After a short outage, only the clocks that someone may be watching are worth a write at once.
SHORT_OUTAGE, WATCHED = timedelta(minutes=2), timedelta(minutes=10)

_starting = threading.Lock()
_running: ExitStack | None = None


def start(*, with_worker: bool) -> None:
    """Only the first call does anything. It returns once an outage that has just ended is stored."""
    global _running
    with _starting:
        if _running:
            return
        DatabaseWrapper.has_timeouts = True
        stack, heartbeat = ExitStack(), HeartbeatThread()
        heartbeat.begin()
        stack.callback(heartbeat.stopping.set)
        if with_worker:
            stack.enter_context(worker_and_beat())
        _running = stack


def stop() -> None:
    if _running:
        _running.close()


def with_background(application: Any) -> Any:
    """ASGI middleware, for a server other than `unosite serve`. One with no lifespan starts it by its first request."""

    async def started(scope: dict[str, Any], receive: Any, send: Any) -> None:
        is_lifespan = scope["type"] == "lifespan"
        if not _running and (is_lifespan or "server" in scope):
            await asyncio.to_thread(start, with_worker=not settings.REDIS_URL)
        if not is_lifespan:
            await application(scope, receive, send)
            return
        await receive()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await asyncio.to_thread(stop)
        await send({"type": "lifespan.shutdown.complete"})

    return started


@contextmanager
def worker_and_beat() -> Iterator[None]:
    """A real Celery worker and beat, each on a thread, for as long as the block runs."""
    worker = app.WorkController()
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


class HeartbeatThread:
    """Shows that this process can write to the database, and so take a move."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.failing = self.was_down = self.short_of_files = False

    def begin(self) -> None:
        self._beat()
        connection.close()
        threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True).start()

    def _keep_beating(self) -> None:
        while not self.stopping.wait(SECONDS_BETWEEN_HEARTBEATS):
            try:
                self._beat()
                close_old_connections()
                self._watch_files()
            except Exception:
                logger.exception("A heartbeat failed.")  # if this thread ended, every deadline would stop

    def _watch_files(self) -> None:
        was_short, self.short_of_files = self.short_of_files, process.is_out_of_files()
        if self.short_of_files and not was_short:
            logger.error(process.OUT_OF_FILES, {"limit": process.file_limit()})

    def _beat(self) -> None:
        process.beating_since = time.monotonic()
        try:
            is_down = outages.record_heartbeat(next_within=timedelta(seconds=process.SECONDS_OF_SILENCE))
        except Error as error:
            faults.is_unavailable(error)
            if not self.failing:
                logger.error("The database cannot be written to, so clocks are stopped: %s", error)
            self.failing, process.heartbeat_at = True, process.heartbeat_at or -1
            return
        finally:
            process.beating_since = None
        self.failing, process.heartbeat_at = False, time.monotonic()
        was_down, self.was_down = self.was_down, is_down
        if was_down and not is_down:
            threading.Thread(target=_credit, daemon=True).start()


def _credit() -> None:
    try:
        is_short = Outage.objects.reverse()[0].length < SHORT_OUTAGE
        credit_running_games(due_within=WATCHED if is_short else None)
    except Error as error:
        logger.warning("Games will be given the outage back as each falls due: %s", error)
    finally:
        connection.close()
