"""A backup's file: a zip with the keys and the database, which is in SQLite's format whatever the site runs on."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import psycopg
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from games.site.backups import BackupError, files, keys, postgresql, schema
from games.site.backups.files import SILENT, Progress

FORMAT = "uno-backup/1"
MANIFEST = "backup.json"
MAX_TEXT_BYTES = 64 * 1024
SQLITE_HEADER = b"SQLite format 3\0"
NOT_A_BACKUP = "it is not a backup of this site"
LATER = "it is from a later version of the site than this one. Upgrade first"


class Unpacked(NamedTuple):
    database: Path
    keys: dict[str, str]  # a bare copy has none
    migrations: list[schema.Migration]


@contextmanager
def in_plain_words() -> Iterator[None]:
    """Raises whatever the disk or a database can cause as a BackupError."""
    try:
        yield
    except OSError as error:
        raise BackupError(error.strerror or str(error)) from error
    except (Error, sqlite3.Error, psycopg.Error) as error:
        raise BackupError(str(error).partition("\n")[0]) from error  # the next lines may quote a row


def sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def database_size() -> int:
    if connection.vendor == "postgresql":
        return postgresql.size()
    return sqlite_file().stat().st_size


def copy_database(scratch: Path, progress: Progress) -> Path:
    """A consistent copy, even while the site runs."""
    copy = scratch / keys.DATABASE
    if connection.vendor == "postgresql":
        postgresql.copy_to(copy, progress)
    else:
        progress.tell("Copying the database.")
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(copy)])
    return copy


def write(target: IO[bytes], scratch: Path, progress: Progress = SILENT) -> None:
    """It is then opened as a restore would open it."""
    manifest = {"format": FORMAT, "version": version("unosite"), "made_at": timezone.now().isoformat()}
    copy = copy_database(scratch, progress)
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        for name, key in own_keys().items():
            archive.writestr(name, key)
        with (
            progress.step("Packing it.", copy.stat().st_size) as bar,
            copy.open("rb") as source,
            archive.open(copy.name, "w", force_zip64=True) as member,
        ):
            files.copy(source, member, bar)
    copy.unlink()
    unpack(target, scratch, progress).database.unlink()


def own_keys() -> dict[str, str]:
    return dict(zip(keys.NAMES, (str(settings.SECRET_KEY), settings.PUSH_SECRET), strict=True))


def unpack(file: IO[bytes], scratch: Path, progress: Progress, wal: IO[bytes] | None = None) -> Unpacked:
    """Takes a zip or a bare SQLite file, which may have come with its `-wal`. Raises unless it is whole."""
    copy, found = scratch / keys.DATABASE, {}
    copy.touch(mode=0o600)
    size = file.seek(0, 2)
    file.seek(0)
    start = file.read(len(SQLITE_HEADER))
    file.seek(0)
    if start == SQLITE_HEADER:
        _extract(file, size, copy, progress)
        if wal:
            _extract(wal, 0, Path(f"{copy}-wal"), SILENT)
    elif start.startswith(b"PK"):
        try:
            found = _unzip(file, copy, progress)
        except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
            raise BackupError(f"it is damaged or cut short ({error})") from None
    else:
        raise BackupError(NOT_A_BACKUP if start else "it is empty")
    progress.tell("Checking it.")
    return Unpacked(copy, found, check(copy))


def _unzip(file: IO[bytes], copy: Path, progress: Progress) -> dict[str, str]:
    """Returns the keys. Members are found in any folder, since a Mac unzips a download and its owner zips it again."""
    with ZipFile(file) as archive:
        members: dict[str, ZipInfo] = {PurePosixPath(member.filename).name: member for member in archive.infolist()}

        def text(name: str) -> str:
            if name not in members or not 0 < members[name].file_size <= MAX_TEXT_BYTES:
                raise BackupError(f"{NOT_A_BACKUP}, since it has no usable {name}")
            return archive.read(members[name]).decode().strip()

        _check_version(json.loads(text(MANIFEST)))
        found = {name: text(name) for name in keys.NAMES}
        if copy.name not in members:
            raise BackupError(f"{NOT_A_BACKUP}, since it has no {copy.name}")
        with archive.open(members[copy.name]) as source:
            _extract(source, members[copy.name].file_size, copy, progress)
        return found


def _check_version(manifest: object) -> None:
    if not isinstance(manifest, dict) or not str(manifest.get("format")).startswith("uno-backup/"):
        raise BackupError(NOT_A_BACKUP)
    theirs, ours = (re.findall(r"\d+", str(each))[:3] for each in (manifest.get("version"), version("unosite")))
    if manifest["format"] != FORMAT or list(map(int, theirs)) > list(map(int, ours)):
        raise BackupError(f"{LATER}, to {'.'.join(theirs)}")


def _extract(source: IO[bytes], size: int, target: Path, progress: Progress) -> None:
    files.need_room(target.parent, size)
    with progress.step("Opening the backup.", size) as bar, target.open("wb") as opened:
        files.copy(source, opened, bar)


def check(copy: Path) -> list[schema.Migration]:
    with closing(sqlite3.connect(copy)) as database:
        try:
            [(verdict,)] = database.execute("PRAGMA integrity_check(1)")
        except sqlite3.DatabaseError as error:
            verdict = str(error)
        if verdict != "ok":
            raise BackupError(f"its database is damaged ({' '.join(verdict.split())})")
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'").fetchall():
            raise BackupError(NOT_A_BACKUP)
        return database.execute(schema.APPLIED).fetchall()
