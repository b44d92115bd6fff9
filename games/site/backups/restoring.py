"""Putting a backup in the place of the site's database and keys, in one step that happens whole or not at all."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import Error, connection
from django.utils import timezone

from games.accounts.site_settings import ServiceState
from games.site.backups import BackupError, archive, files, keys, local, postgresql, schema
from games.site.backups.archive import Unpacked
from games.site.backups.files import Progress

RUNNING = "the site is running. Stop it first, with its workers"
DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def check(backup: Unpacked) -> None:
    if schema.FIRST not in backup.migrations:
        raise BackupError(archive.NOT_A_BACKUP)
    if schema.unknown(backup.migrations):
        raise BackupError(archive.LATER)
    if backup.keys and settings.GIVEN_KEY and backup.keys["secret-key"] != settings.GIVEN_KEY:
        raise BackupError(
            "UNO_SECRET_KEY is not the key that it was made with, so everyone would be logged out. "
            "Unset that variable, or set it to what secret-key in the zip holds"
        )


def refuse_if_running() -> None:
    if postgresql.is_in_use() if connection.vendor == "postgresql" else _sqlite_is_in_use():
        raise BackupError(RUNNING)


def _sqlite_is_in_use() -> bool:
    """Any open connection bars this lock. As the last one closes, it also moves the `-wal` into the database."""
    connection.close()
    if not archive.sqlite_file().exists():
        return False
    with closing(sqlite3.connect(archive.sqlite_file(), timeout=1)) as database:
        try:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_BUSY", *DAMAGED)):
                raise
            return error.sqlite_errorname.startswith("SQLITE_BUSY")
    return False


def _is_damaged() -> bool:
    if connection.vendor != "sqlite" or not archive.sqlite_file().exists():
        return False
    with closing(sqlite3.connect(archive.sqlite_file())) as database:
        try:
            return database.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]
        except sqlite3.DatabaseError as error:
            if not error.sqlite_errorname.startswith(DAMAGED):
                raise
            return True


def is_empty() -> bool:
    """A new site may have been started, and so have tables, before its host comes to restore it."""
    if connection.vendor == "sqlite" and not archive.sqlite_file().exists():
        return True
    with connection.cursor() as cursor:
        tables = {"accounts_user", "games_game"} & set(connection.introspection.table_names(cursor))
        return not any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall() for table in tables)


def is_of_the_empty_site_here(name: str) -> bool:
    """After a loss the site starts again empty, and soon sends a backup of that."""
    with suppress(Error, ObjectDoesNotExist):
        return is_empty() and name.endswith(f"-{local.mark_of_this_site()}.zip")
    return False


def keep_what_is_there(progress: Progress, *, may_replace: bool) -> Path | None:
    is_damaged = _is_damaged()
    if not is_damaged and is_empty():
        _drop_the_empty_sites_backup()
        return None
    if not may_replace:
        raise BackupError("there is a site here already. Add --replace to replace it; it is then kept as a backup")
    name = f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S}"
    progress.tell("First, what is here is kept.")
    try:
        return _keep_as_it_lies(f"{name}-damaged.zip") if is_damaged else local.make(f"{name}.zip", progress)
    except BackupError as error:
        raise BackupError(f"what is here cannot be kept first: {error}") from None


def _drop_the_empty_sites_backup() -> None:
    """Or the restored site would make none today. If only the database was lost, today's is the real site's."""
    with suppress(Error):
        if ServiceState.objects.filter(pk=ServiceState.Service.BACKUP, worked_at__date=timezone.now().date()).exists():
            local.todays().unlink(missing_ok=True)


def _keep_as_it_lies(name: str) -> Path:
    """No backup can be made of it, but an expert may still save something."""
    local.folder().mkdir(mode=0o700, exist_ok=True)
    with files.written_whole(local.folder() / name) as file, ZipFile(file, "w", ZIP_DEFLATED) as damaged:
        for part in settings.DATA_DIR.glob(f"{keys.DATABASE}*"):
            damaged.write(part, part.name)
        for key_name, key in archive.own_keys().items():
            damaged.writestr(key_name, key)
    return local.folder() / name


def put_in_place(backup: Unpacked, progress: Progress) -> None:
    """It is left as far migrated as it was, so that the version which wrote it can start on it."""
    if connection.vendor == "postgresql":
        with postgresql.transaction() as server:
            postgresql.replace_with(backup.database, server, progress)
            refuse_if_running()
            stamp = keys.put_in_waiting(settings.DATA_DIR, backup.keys)
            server.execute(f"COMMENT ON TABLE django_migrations IS '{stamp}'")
    else:
        with closing(sqlite3.connect(backup.database)) as database:
            database.execute(f"PRAGMA user_version = {keys.put_in_waiting(settings.DATA_DIR, backup.keys)}")
        with backup.database.open("r+b") as file:
            os.fsync(file.fileno())
        refuse_if_running()
        for ending in ("-wal", "-shm", "-journal"):  # only a lost or damaged database has them still
            Path(f"{archive.sqlite_file()}{ending}").unlink(missing_ok=True)
        backup.database.replace(archive.sqlite_file())


def copy_for_a_trial(backup: Unpacked, scratch: Path) -> Path:
    """A data folder in which an older backup can be migrated and audited."""
    (trial := scratch / "trial").mkdir()
    files.need_room(trial, backup.database.stat().st_size)
    shutil.copy(backup.database, trial)
    return trial
