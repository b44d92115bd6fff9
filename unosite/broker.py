"""Celery's broker when the whole site is one process."""

from typing import Any

from kombu.transport import memory

LONGEST_WAIT = 0.2


class Transport(memory.Transport):
    """A worker notices that it must stop only between waits, and Celery's own are two seconds long."""

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        super().drain_events(connection, timeout=min(timeout or LONGEST_WAIT, LONGEST_WAIT))
