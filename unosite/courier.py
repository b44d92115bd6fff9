import asyncio
import logging
import queue
import threading
from collections.abc import Callable, Coroutine
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)

Errand = Callable[[], Coroutine[Any, Any, None]]


class Courier:
    """Runs errands in order on a thread of its own, so that a slow or dead Redis never holds up a move.

    An errand that fails or finds no room is dropped: heartbeats heal a lost push, and the sweep a lost wake.
    """

    def __init__(self, room: int) -> None:
        self._errands: queue.Queue[Errand] = queue.Queue(room)
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None

    def send(self, errand: Errand) -> None:
        with self._starting:
            # Started on first use, since a thread does not survive a worker's fork.
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="courier", daemon=True)
                self._thread.start()
        try:
            self._errands.put_nowait(errand)
        except queue.Full:
            logger.warning("A push was dropped: too many are waiting.")

    def wait(self) -> None:
        """Block until every errand sent so far has been run."""
        self._errands.join()

    def _run(self) -> None:
        # One loop for good: the Redis layer opens a new connection for every loop that it meets.
        loop = asyncio.new_event_loop()
        while True:
            loop.run_until_complete(self._run_from(self._errands.get()))

    async def _run_from(self, errand: Errand) -> None:
        """And all that wait behind it, since starting the loop costs more than most errands."""
        while True:
            try:
                await errand()
            except Exception as error:
                logger.warning("A push failed: %r", error)
            finally:
                self._errands.task_done()
            if self._errands.empty():
                return
            errand = self._errands.get()


courier = Courier(room=10_000)


def push(group: str, message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    courier.send(lambda: layer.group_send(group, message))
