"""The backups that the site keeps in its data folder: one a day, and one before each upgrade or restore."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from games.accounts.site_settings import ServiceState, SiteSettings
from games.infra.threads import release_connection
from games.models import Game
from games.site import locks
from games.site.backups import BackupError, archive, files, off_site
from games.site.backups.files import SILENT, Progress

logger = logging.getLogger(__name__)

Service = ServiceState.Service

LOCK = "backing-up"
OTHERS_KEPT_FOR = timedelta(days=30)
TRIED_AGAIN_AFTER = timedelta(hours=1)
A_BUSY_SITE = 20  # live games
PUT_OFF_FOR_AT_MOST = timedelta(hours=6)

_failed_at: dict[Service, datetime] = {}  # in this process, so that one with mended settings tries at once


class Backup(NamedTuple):
    file: Path
    made_at: datetime
    size: int


def folder() -> Path:
    return settings.DATA_DIR / "backups"


def listed(*patterns: str) -> list[Backup]:
    """The newest first."""
    found = ((file, file.stat()) for pattern in patterns or ("daily-*", "before-*") for file in folder().glob(pattern))
    kept = (Backup(file, datetime.fromtimestamp(stat.st_mtime, UTC), stat.st_size) for file, stat in found)
    return sorted(kept, key=lambda each: each.made_at, reverse=True)


def last_made() -> datetime | None:
    """By the site, or with `unosite backup`."""
    return max((each.made_at for each in listed("daily-*", "before-*", "last-by-hand")), default=None)


def note_one_by_hand() -> None:
    folder().mkdir(mode=0o700, exist_ok=True)
    (folder() / "last-by-hand").touch()


def make(name: str, progress: Progress = SILENT) -> Path:
    with archive.in_plain_words(), locks.in_the_data_folder(LOCK):
        return _make(name, progress)


def _make(name: str, progress: Progress) -> Path:
    with room_for_one() as scratch, files.written_whole(folder() / name) as file:
        archive.write(file, scratch, progress)
    return folder() / name


def room_for_one() -> AbstractContextManager[Path]:
    """Call it under the lock."""
    folder().mkdir(mode=0o700, exist_ok=True)
    files.remove_drafts(folder())
    files.need_room(folder(), 2 * archive.database_size())  # or it would leave the disk too full to play
    return files.scratch_in(folder())


def todays() -> Path:
    return folder() / f"daily-{timezone.now():%Y-%m-%d}.zip"


def keep_up() -> None:
    """Makes today's if it is missing, and sends it. The oldest are removed only once there is a new one."""
    count, file = SiteSettings.current().backups_kept, todays()

    def make_it() -> None:
        with locks.in_the_data_folder(LOCK, wait=False) as is_ours:
            if is_ours and not file.exists():
                release_connection()
                _make(file.name, SILENT)
                ServiceState.note_success(Service.BACKUP)

    if not count or not settings.BACKUP_URL:
        ServiceState.objects.filter(pk__in=[Service.OFF_SITE, *([] if count else [Service.BACKUP])]).delete()
    if count and not file.exists():
        if not _had_better_wait():
            _attempt(Service.BACKUP, make_it)
        if not file.exists():
            return
    long_ago = timezone.now() - OTHERS_KEPT_FOR
    too_many = sorted(folder().glob("daily-*"), reverse=True)[count:] if count else []
    others = listed("before-*") if count else listed()  # switching backups off must not destroy the last ones at once
    for old in [*too_many, *(each.file for each in others if each.made_at < long_ago)]:
        old.unlink(missing_ok=True)
    if count and settings.BACKUP_URL:
        _attempt(Service.OFF_SITE, lambda: send(file, wait=False))


def _had_better_wait() -> bool:
    """A backup slows live tables, and a day of UTC begins on Brazil's evening."""
    now = timezone.now()
    due_since = max(now.replace(hour=0, minute=0, second=0, microsecond=0), _born())
    live = Game.objects.filter(status=Game.Status.PLAYING, pace=Game.Pace.LIVE)
    return now - due_since < PUT_OFF_FOR_AT_MOST and live[:A_BUSY_SITE].count() == A_BUSY_SITE


def _attempt(service: Service, work: Callable[[], object]) -> None:
    if service in _failed_at and _failed_at[service] > timezone.now() - TRIED_AGAIN_AFTER:
        return
    try:
        with archive.in_plain_words():
            work()
    except BackupError as error:
        logger.error("The daily backup cannot be %s: %s", "written" if service == Service.BACKUP else "sent", error)
        ServiceState.note_failure(service, str(error))
        _failed_at[service] = timezone.now()


def send(file: Path, *, wait: bool = True) -> None:
    """Unless that very file has already gone to that place."""
    note, [(_, made_at, _)] = folder() / "last-sent", listed(file.name)
    what = hashlib.sha256(f"{settings.BACKUP_URL} {settings.S3['endpoint_url']} {made_at}".encode()).hexdigest()
    with locks.in_the_data_folder("sending", wait=wait) as is_ours:
        if is_ours and not (note.exists() and note.read_text() == what):
            site, days = mark_of_this_site(), SiteSettings.current().backups_kept
            release_connection()
            off_site.send(file, f"{file.stem}-{made_at:%H%M%S}-{site}.zip", site, days)
            ServiceState.note_success(Service.OFF_SITE)
            note.write_text(what)


def mark_of_this_site() -> str:
    """It follows a site through restores. The empty site that starts after a loss has another, so it harms no copy."""
    return hashlib.sha256(_born().isoformat().encode()).hexdigest()[:8]


def _born() -> datetime:
    born: datetime = MigrationRecorder.Migration.objects.earliest("pk").applied
    return born


def are_left_to_the_host() -> bool:
    return connection.vendor == "postgresql" and settings.BACKUPS_KEPT == 0


def before_migrating(plan: list[Any], **signal: Any) -> None:
    """It is named by how far the database had got, so trying a failed upgrade again cannot replace the good copy."""
    if are_left_to_the_host():
        return
    if plan and (applied := len(MigrationRecorder(connection).applied_migrations())):
        try:
            file = make(f"before-upgrade-{timezone.now():%Y-%m-%d}-{applied}.zip")
        except BackupError as error:
            raise CommandError(
                f"Nothing was upgraded, since no backup can be written in {folder()}: {error}."
            ) from None
        logger.warning("The database is being upgraded. To go back, restore %s", file)
