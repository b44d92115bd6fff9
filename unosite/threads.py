from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

P = ParamSpec("P")
T = TypeVar("T")

_THREADS = ThreadPoolExecutor(max_workers=8, thread_name_prefix="socket")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run a socket's blocking work. By default all sockets share one thread, and a slow query stalls them all."""
    result: T = await DatabaseSyncToAsync(work, thread_sensitive=False, executor=_THREADS)(*args, **kwargs)
    return result
