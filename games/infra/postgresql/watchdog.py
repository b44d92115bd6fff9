"""Ends the wait for a PostgreSQL that hangs.

Its kernel still acknowledges what we send, so TCP notices nothing, and its own timeouts hang with it. A limit on each
query would also end the long ones. So a thread asks for nothing once a second, on a connection of its own.
"""

import logging
import selectors
import socket
import threading
import time
from contextlib import closing, suppress
from typing import Any, Self
from weakref import WeakSet

import psycopg

from games.infra import faults
from games.infra.process import SECONDS_OF_SILENCE

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_PROBES = 1
HANGS = f"PostgreSQL has not answered for {SECONDS_OF_SILENCE} s"

server_hangs = False

_watched: WeakSet["WatchedConnection"] = WeakSet()
_lock = threading.Lock()
_thread: threading.Thread | None = None


class WatchedConnection(psycopg.Connection[Any]):
    """The pool's connections. No other is ever cut."""

    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        connection = super().connect(*args, **kwargs)
        with _lock:
            _watched.add(connection)
        return connection

    def cut(self) -> None:
        """Whoever waits on it gets the error of a lost connection. Closing it would free memory under that thread."""
        with (
            suppress(psycopg.Error, OSError),
            socket.fromfd(number := self.fileno(), socket.AF_INET, socket.SOCK_STREAM) as copy,
        ):
            if self.fileno() == number:  # or it has just been closed, and the number may be another file's
                copy.shutdown(socket.SHUT_RDWR)


def start(conn_params: dict[str, Any]) -> None:
    """Unless it runs already. A thread does not survive a worker's fork."""
    global _thread
    with _lock:
        if _thread is None or not _thread.is_alive():
            _thread = threading.Thread(target=_keep_watching, args=[conn_params], name="watchdog", daemon=True)
            _thread.start()


def _keep_watching(conn_params: dict[str, Any]) -> None:
    """It keeps its connection, since a pooler that is full makes a new one wait, though the server is well."""
    while True:
        try:
            with closing(psycopg.connect(**conn_params)) as probe:
                while _answers(probe):
                    _report(hangs=False)
                    time.sleep(SECONDS_BETWEEN_PROBES)
            _report(hangs=True)
        except psycopg.errors.ConnectionTimeout:
            _report(hangs=True)
        except (psycopg.Error, OSError):  # a server that is down says so to each thread at once
            _report(hangs=False)
            time.sleep(SECONDS_BETWEEN_PROBES)


def _answers(probe: psycopg.Connection[Any]) -> bool:
    """It counts waits and reads no clock, so that a process that was itself frozen does not blame the server."""
    probe.pgconn.send_query(b"")
    with selectors.DefaultSelector() as selector:
        selector.register(probe.fileno(), selectors.EVENT_READ)
        for _ in range(SECONDS_OF_SILENCE * 2):
            selector.select(0.5)
            probe.pgconn.consume_input()
            while not probe.pgconn.is_busy():
                if probe.pgconn.get_result() is None:
                    return True
    return False


def _report(*, hangs: bool) -> None:
    global server_hangs
    if hangs and not server_hangs:
        logger.error("%s, so its connections are cut until it does.", HANGS)
    server_hangs = hangs
    if hangs:
        faults.note()
        with _lock:
            connections = list(_watched)
        for connection in connections:
            connection.cut()
