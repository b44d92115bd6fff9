"""Work that must not hold up a move: a socket's queries, calls to Redis, and long jobs."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.db.models import QuerySet
from django.utils import translation

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")

# Handing a connection back and having the next one checked costs a fifth of a move, so a busy thread seldom does.
SECONDS_TO_TRUST_A_CONNECTION = 0.5

# A thread that waits for SQLite's write lock looks again every 0.1 s, so a shorter rest could go unnoticed.
SECONDS_TO_WORK, SECONDS_TO_REST = 0.12, 0.15

_THREADS = ThreadPoolExecutor(max_workers=8, thread_name_prefix="socket")
_own = threading.local()

logger = logging.getLogger(__name__)

Job = TypeVar("Job")

BATCH = 500
MAX_JOBS_WAITING = 10_000


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run a socket's blocking work. Channels would give all sockets one thread, where a slow query stalls them all."""
    language = translation.get_language()

    def task() -> T:
        translation.activate(language or settings.LANGUAGE_CODE)
        return work(*args, **kwargs)

    return await asyncio.get_running_loop().run_in_executor(_THREADS, _run, task)


def _run(task: Callable[[], T]) -> T:
    if time.monotonic() > getattr(_own, "trusted_until", 0):
        close_old_connections()
        _own.trusted_until = time.monotonic() + SECONDS_TO_TRUST_A_CONNECTION
    try:
        return task()
    except Error:
        _own.trusted_until = 0
        raise


def release_connection() -> None:
    """Before a long wait, so that a crowd of waiting threads cannot empty the pool."""
    if not connection.in_atomic_block:
        close_old_connections()


def giving_way(steps: Iterable[T]) -> Iterator[T]:
    """For a long job of short transactions. On SQLite it rests between them, so that moves get the one write lock.

    All jobs rest at the same moments, or each would fill the others' rests.
    """
    period, rest_at = SECONDS_TO_WORK + SECONDS_TO_REST, time.monotonic() + SECONDS_TO_WORK
    for step in steps:
        now = time.monotonic()
        if now > rest_at and connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(-now % period, SECONDS_TO_REST / 2))
            rest_at = time.monotonic() // period * period + SECONDS_TO_WORK
        yield step


class Batches(Generic[Item, T]):
    """Runs `work` on all the items that came while it last ran. The busier it is, the less each costs.

    It has a thread of its own, so nothing else can keep it waiting. Its work speaks no reader's language.
    """

    def __init__(self, work: Callable[[list[Item]], list[T]], seconds_apart: float = 0) -> None:
        self._work, self._seconds_apart = work, seconds_apart
        self._waiting: list[tuple[Item, asyncio.Future[T]]] = []
        self._thread = ThreadPoolExecutor(1, work.__name__)
        self._working: asyncio.Task[None] | None = None

    async def submit(self, item: Item) -> T:
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._keep_working())
        return await result

    async def _keep_working(self) -> None:
        while batch := self._waiting:
            self._waiting = []
            try:
                task = partial(self._work, [item for item, _ in batch])
                answers = await asyncio.get_running_loop().run_in_executor(self._thread, _run, task)
            except Exception as error:
                for _, result in batch:
                    with suppress(asyncio.InvalidStateError):  # nobody waits for it any longer
                        result.set_exception(error)
            else:
                for (_, result), answer in zip(batch, answers, strict=True):
                    with suppress(asyncio.InvalidStateError):
                        result.set_result(answer)
            if self._seconds_apart:
                await asyncio.sleep(self._seconds_apart)


class BackgroundQueue(Generic[Job]):
    """Hands jobs to `run` in order, on a thread of its own, so that a slow or dead Redis never holds up a move.

    `run` gets all that are waiting at once. Jobs that fail or find the queue full are dropped: heartbeats heal a lost
    push, and the sweep a lost wake.
    """

    def __init__(self, name: str, run: Callable[[list[Job]], None], seconds_apart: float = 0) -> None:
        self._name, self._run, self._seconds_apart = name, run, seconds_apart
        self._jobs: queue.Queue[Job] = queue.Queue(MAX_JOBS_WAITING)
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None
        self._is_dropping = False

    def put(self, job: Job) -> None:
        with self._starting:
            # Started on first use, since a thread does not survive a worker's fork.
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._keep_running, name=self._name, daemon=True)
                self._thread.start()
        try:
            self._jobs.put_nowait(job)
        except queue.Full:
            if not self._is_dropping:
                logger.warning("Some %s were dropped: too many are waiting.", self._name)
            self._is_dropping = True
        else:
            self._is_dropping = False

    def join(self) -> None:
        """Block until every job put so far has been run."""
        self._jobs.join()

    def _keep_running(self) -> None:
        while True:
            jobs = [self._jobs.get()]
            jobs += [self._jobs.get() for _ in range(self._jobs.qsize())]
            try:
                self._run(jobs)
            except Exception as error:
                logger.warning("Some %s failed: %r", self._name, error)
            for _ in jobs:
                self._jobs.task_done()
            if self._seconds_apart:
                time.sleep(self._seconds_apart)


def delete_in_batches(rows: QuerySet[Any]) -> None:
    keys = list(rows.values_list("pk", flat=True))
    for first in giving_way(range(0, len(keys), BATCH)):
        rows.filter(pk__in=keys[first : first + BATCH]).delete()
