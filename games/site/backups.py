"""Copies of a SQLite database, in a folder beside it: one a day, and one before each upgrade."""

import logging
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from games.accounts.site_settings import ServiceState, SiteSettings

logger = logging.getLogger(__name__)

BEFORE_AN_UPGRADE_KEPT_FOR = timedelta(days=30)
TRIED_AGAIN_AFTER = timedelta(hours=1)


def are_made() -> bool:
    return connection.vendor == "sqlite"


def folder() -> Path:
    return _database().parent / "backups"


def last_made() -> datetime | None:
    """By the site, or with `unosite backup`."""
    return max(map(_made_at, [*folder().glob("*.sqlite3"), *folder().glob("last-by-hand")]), default=None)


def copy_to(file: Path) -> None:
    """A consistent copy, even while the site runs. Raises OSError, and then leaves no file."""
    file.touch(mode=0o600, exist_ok=False)  # it holds every hand, and the logins
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(file)])
    except DatabaseError as error:
        file.unlink()
        raise OSError(None, str(error)) from None


def note_one_by_hand() -> None:
    folder().mkdir(mode=0o700, exist_ok=True)
    (folder() / "last-by-hand").touch()


def keep_up() -> None:
    """Makes today's if it is missing, and only then removes the oldest."""
    if not are_made():
        return
    now, kept, service = timezone.now(), SiteSettings.current().backups_kept, ServiceState.Service.BACKUP
    name, failing = f"daily-{now:%Y-%m-%d}.sqlite3", ServiceState.objects.filter(pk=service, is_failing=True)
    if not kept:
        failing.delete()
    elif failing.filter(failed_at__gt=now - TRIED_AGAIN_AFTER).exists():
        return
    elif not (folder() / name).exists():
        try:
            _make(name)
        except OSError as error:
            logger.error("The daily backup cannot be written: %s", error.strerror)
            ServiceState.note_failure(service, error.strerror or "")
            return
        ServiceState.note_success(service)
    for old in sorted(folder().glob("daily-*.sqlite3"), reverse=True)[kept:]:
        old.unlink(missing_ok=True)
    for old in folder().glob("before-upgrade-*.sqlite3"):
        if _made_at(old) < now - BEFORE_AN_UPGRADE_KEPT_FOR:
            old.unlink(missing_ok=True)


def before_migrating(plan: list[Any], **signal: Any) -> None:
    """It is named by how far the database had got, so trying a failed upgrade again cannot replace the good copy."""
    if plan and are_made() and (applied := len(MigrationRecorder(connection).applied_migrations())):
        try:
            _make(f"before-upgrade-{timezone.now():%Y-%m-%d}-{applied}.sqlite3")
        except OSError as error:
            why = f"Nothing was upgraded, since no backup can be written in {folder()}: {error.strerror}."
            raise CommandError(why) from None


def _make(name: str) -> None:
    """It gets its name only once it is whole."""
    folder().mkdir(mode=0o700, exist_ok=True)
    draft = folder() / f"{name.split('-')[0]}.part"
    draft.unlink(missing_ok=True)
    if shutil.disk_usage(folder()).free < 2 * _database().stat().st_size:
        raise OSError(None, "it would leave the disk too full to play")
    copy_to(draft)
    draft.replace(folder() / name)


def _database() -> Path:
    return Path(connection.settings_dict["NAME"])


def _made_at(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)
