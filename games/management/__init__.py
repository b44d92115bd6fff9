import sqlite3
from contextlib import closing
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection

# Any number will do, so long as every process of the site uses the same one.
MIGRATION_LOCK = 0x554E4F


class SiteCommand(BaseCommand):
    """A command that migrates first, so that it works on a site that has never been started."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            migrate()
        except OperationalError as error:
            where = "DATABASE_URL" if settings.DATABASE_URL else "UNO_DATA_DIR"
            raise CommandError(f"Cannot open the database ({where}): {error}") from None
        return super().execute(*args, **options)


def migrate() -> None:
    """Several processes may start at once, so they take turns."""
    if connection.vendor == "sqlite":
        # An empty database of its own is a lock that works on every system, and dies with its process.
        with closing(sqlite3.connect(settings.DATA_DIR / "migrating.lock", timeout=600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            call_command("migrate", interactive=False, verbosity=0)
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            call_command("migrate", interactive=False, verbosity=0)
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
