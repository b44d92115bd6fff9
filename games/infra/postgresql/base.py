"""Django's PostgreSQL backend, with a pool that notices at once when the server goes or hangs, and when it is back."""

import threading
import time
from typing import Any
from weakref import WeakSet

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

from games.infra import faults
from games.infra.postgresql import watchdog

SECONDS_TO_WAIT_FOR_THE_POOL = 10
# The first frees a thread that waits for a frozen process's row. The second frees the row.
TIMEOUTS = "SET lock_timeout = '900ms'; SET idle_in_transaction_session_timeout = '5s'"
APPLICATION_NAME = "unosite"  # in `pg_stat_activity`, it tells a running site from a command
SET_UP = f"{TIMEOUTS}; SET application_name = '{APPLICATION_NAME}'"


class DatabaseWrapper(base.DatabaseWrapper):
    has_timeouts = False  # only in a web process or a worker: a migration or a shell may take its time

    _with_timeouts: WeakSet[Any] = WeakSet()
    _probing = threading.Lock()
    _refusal: str | None = None

    def __init__(self, settings_dict: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if pool := settings_dict["OPTIONS"].get("pool"):
            pool["connection_class"] = watchdog.WatchedConnection
        super().__init__(settings_dict, *args, **kwargs)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool's own wait is short, so that a full pool can be told from a server that is down."""
        give_up_at = time.monotonic() + SECONDS_TO_WAIT_FOR_THE_POOL
        if self.has_timeouts:
            watchdog.start(conn_params | {"application_name": APPLICATION_NAME})
        while not watchdog.server_hangs:
            try:
                return self._checked(super().get_new_connection(conn_params))
            except psycopg.OperationalError:
                if not self.pool or time.monotonic() > give_up_at:
                    raise
                if not watchdog.server_hangs:
                    self._check_server(conn_params)
        raise psycopg.OperationalError(watchdog.HANGS)

    def _checked(self, connection: Any) -> Any:
        """The pool's own check waits longer after each dead connection, and after a restart all of them are dead."""
        if not self.pool:
            return connection
        needs_timeouts = self.has_timeouts and connection not in self._with_timeouts
        try:
            connection.execute(SET_UP if needs_timeouts else "", prepare=False)
        except psycopg.Error as error:
            faults.note()
            self.pool.putconn(connection)
            if not watchdog.server_hangs:
                self.pool.check()
            raise PoolTimeout(str(error)) from None
        if needs_timeouts:
            self._with_timeouts.add(connection)
        return connection

    @classmethod
    def _check_server(cls, conn_params: dict[str, Any]) -> None:
        """One thread asks, and the others take the last answer."""
        if cls._probing.acquire(blocking=False):
            try:
                psycopg.connect(**conn_params).close()
                cls._refusal = None
            except psycopg.OperationalError as error:
                cls._refusal = str(error)
            finally:
                cls._probing.release()
        if cls._refusal:
            raise psycopg.OperationalError(cls._refusal)
