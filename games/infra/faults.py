"""What this process has seen go wrong with the database or Redis. It cannot be kept in the database."""

import math
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

import kombu.exceptions
import redis
from django.db import Error, InterfaceError, OperationalError

SECONDS_TO_RECONNECT = 3  # clocks stay stopped this long after a fault, while pages find their way back
SECONDS_TO_REPORT = 10

# By the start of PostgreSQL's SQLSTATE, or of SQLite's name for the error.
_BUSY = ("55P03", "40P01", "25P03")  # a lock was not had in time, or a transaction that froze was ended
_UNREACHABLE = ("08", "53300", "57P", "SQLITE_BUSY", "SQLITE_CANTOPEN")
_UNWRITABLE = ("53100", "58", "25006", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")

_failed_at = _write_failed_at = -math.inf


def is_busy(error: BaseException) -> bool:
    """One row is held by someone else, and all the rest works."""
    return _code(error).startswith(_BUSY)


def is_unavailable(error: BaseException) -> bool:
    """Whether the same request may work a little later. A fault of the whole database is noted on the way."""
    global _write_failed_at
    if _code(error).startswith(_UNWRITABLE):
        _write_failed_at = time.monotonic()
    elif not _code(error).startswith(_UNREACHABLE):
        return is_busy(error)
    note()
    return True


def is_redis_away(error: object) -> bool:
    """Also for an error that a library has raised from Redis's, but not for a bug in handling one."""
    if isinstance(error, redis.ConnectionError | redis.TimeoutError | kombu.exceptions.OperationalError):
        return True
    return isinstance(error, BaseException) and is_redis_away(error.__cause__)


def is_an_outage(error: BaseException) -> bool:
    return is_unavailable(error) or is_redis_away(error)


def for_the_log(outage: BaseException) -> BaseException | str:
    """The log knows Redis's errors by their class, and says them once. The database's can run to several lines."""
    return outage if is_redis_away(outage) else str(outage).partition("\n")[0]


@contextmanager
def if_possible() -> Iterator[None]:
    """For a write that a reader can do without, as on a full disk."""
    try:
        yield
    except Error as error:
        if not is_unavailable(error):
            raise


def note() -> None:
    global _failed_at
    _failed_at = time.monotonic()


def is_recent() -> bool:
    return time.monotonic() - _failed_at < SECONDS_TO_RECONNECT


def writes_fail() -> bool:
    return time.monotonic() - _write_failed_at < SECONDS_TO_REPORT


def _code(error: BaseException) -> str:
    cause = error.__cause__
    if not isinstance(error, Error):
        return ""
    if isinstance(cause, sqlite3.Error):
        return str(getattr(cause, "sqlite_errorname", ""))
    # With no SQLSTATE the server said nothing, so the connection is what failed.
    lost = isinstance(error, InterfaceError | OperationalError)
    return getattr(cause, "sqlstate", None) or ("08" if lost else "")
