"""Whatever stops moves or deadlines. The health checks, the metrics and the admin's front page all show this list."""

import shutil
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import Error, connection
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from redis import RedisError

from games.models import Game
from games.reads import vitals
from games.runtime import faults, process

LEAST_FREE_BYTES = 1024**2
MAX_SECONDS_LATE = 30

TROUBLES = {
    "database": _("The database does not answer."),
    "disk": _("The database cannot be written to. Is its disk full?"),
    "writes": _("Writes to the database are held up."),
    "files": _("The limit of open files is reached, so new pages cannot connect."),
    "redis": _("Redis does not answer."),
    "worker": _("No worker has swept lately. Are a worker and beat running?"),
    "late": _("Deadlines are over 30 s late."),
    "set_aside": _("A game is broken, and set aside for a moderator."),
}


def stopping_moves() -> str | None:
    if process.heartbeat_is_stuck():  # so a query of ours might hang too
        return "database" if connection.vendor == "postgresql" else "writes"
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return "database"
    if faults.writes_fail() or (connection.vendor == "sqlite" and _free_bytes() < LEAST_FREE_BYTES):
        return "disk"
    return "writes" if process.heartbeat_is_late() else None


def troubles() -> Iterator[str]:
    if stopped := stopping_moves():
        yield stopped
    if process.is_out_of_files():
        yield "files"
    try:
        cache.get("readyz")
    except RedisError:
        yield "redis"
    if stopped == "database":
        return
    if not vitals.worker_is_alive():
        yield "worker"
    if Game.objects.filter(deadline__lt=timezone.now() - timedelta(seconds=MAX_SECONDS_LATE)).exists():
        yield "late"
    if vitals.games_set_aside().exists():
        yield "set_aside"


def _free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free
