"""Locks for work that spans many transactions. Each dies with its process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection

# Any number will do, so long as every process of the site uses the same one.
MIGRATION_LOCK = 0x554E4F
SECONDS_TO_WAIT = 24 * 3600


@contextmanager
def in_the_data_folder(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Yields whether it was had. An empty database of its own is a lock that works on every system."""
    with closing(sqlite3.connect(settings.DATA_DIR / f"{name}.lock", timeout=SECONDS_TO_WAIT * wait)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if wait or error.sqlite_errorname != "SQLITE_BUSY":
                raise
        yield lock.in_transaction


@contextmanager
def on_the_schema() -> Iterator[None]:
    """Processes that start together take turns to migrate, and wait for a restore."""
    if connection.vendor == "sqlite":
        with in_the_data_folder("migrating"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
