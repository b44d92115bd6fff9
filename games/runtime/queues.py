import logging
import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

logger = logging.getLogger(__name__)

Job = TypeVar("Job")


class BackgroundQueue(Generic[Job]):
    """Hands jobs to `run` in order, on a thread of its own, so that a slow or dead Redis never holds up a move.

    `run` gets all that are waiting at once. Jobs that fail or find the queue full are dropped: heartbeats heal a lost
    push, and the sweep a lost wake.
    """

    def __init__(self, name: str, run: Callable[[list[Job]], None], maxsize: int = 10_000) -> None:
        self._name, self._run = name, run
        self._jobs: queue.Queue[Job] = queue.Queue(maxsize)
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None

    def put(self, job: Job) -> None:
        with self._starting:
            # Started on first use, since a thread does not survive a worker's fork.
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._keep_running, name=self._name, daemon=True)
                self._thread.start()
        try:
            self._jobs.put_nowait(job)
        except queue.Full:
            logger.warning("Some %s were dropped: too many are waiting.", self._name)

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
