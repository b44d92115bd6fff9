import asyncio
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Generic, ParamSpec, TypeVar

from django.conf import settings
from django.db import Error, close_old_connections, connection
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


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run a socket's blocking work. Channels would give all sockets one thread, where a slow query stalls them all."""
    task = partial(work, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_THREADS, _run, task, translation.get_language())


def _run(task: Callable[[], T], language: str | None) -> T:
    translation.activate(language or settings.LANGUAGE_CODE)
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
    """Runs `work` in a thread on all the items that came while it last ran. The busier it is, the less each costs."""

    def __init__(self, work: Callable[[list[Item]], list[T]], seconds_apart: float = 0) -> None:
        self._work, self._seconds_apart = work, seconds_apart
        self._waiting: list[tuple[Item, asyncio.Future[T]]] = []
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
                answers = await in_thread(self._work, [item for item, _ in batch])
            except Exception as error:
                for _, result in batch:
                    with suppress(asyncio.InvalidStateError):  # nobody waits for it any longer
                        result.set_exception(error)
            else:
                for (_, result), answer in zip(batch, answers, strict=True):
                    with suppress(asyncio.InvalidStateError):
                        result.set_result(answer)
            await asyncio.sleep(self._seconds_apart)
