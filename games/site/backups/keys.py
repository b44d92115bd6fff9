"""Makes a restore's keys change together with its database, wherever the restore is killed.

The new database carries a stamp, and the keys wait in a file that names it. Each process settles that file before it
reads the keys, so this module needs nothing of Django's.
"""

import json
import secrets
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import psycopg

from games.site.backups import BackupError
from games.site.backups.files import written_whole

NAMES = ("secret-key", "push-key")
WAITING = "restored-keys.json"
DATABASE = "uno.sqlite3"


def put_in_waiting(data_dir: Path, keys: dict[str, str]) -> int:
    """Returns the stamp: SQLite's `user_version`, or PostgreSQL's comment on the table of migrations."""
    stamp = secrets.randbelow(2**31 - 1) + 1
    with written_whole(data_dir / WAITING) as file:
        file.write(json.dumps({"stamp": str(stamp), "keys": keys}).encode())
    return stamp


def settle(data_dir: Path, database_url: str) -> None:
    """Keys whose database is not in place are left alone, since their restore may be under way."""
    try:
        waiting = json.loads((data_dir / WAITING).read_text())
    except FileNotFoundError:
        return
    if _stamp(data_dir, database_url) == waiting["stamp"]:
        for name, key in waiting["keys"].items():
            with written_whole(data_dir / name) as file:
                file.write(key.encode())
        (data_dir / WAITING).unlink(missing_ok=True)


def _stamp(data_dir: Path, database_url: str) -> str | None:
    if database_url:
        try:
            with psycopg.connect(database_url, connect_timeout=10) as database:
                [(stamp,)] = database.execute("SELECT obj_description(to_regclass('django_migrations'), 'pg_class')")
        except psycopg.Error as error:
            raise BackupError(f"A restore was cut short, and DATABASE_URL cannot say how it ended: {error}") from None
        return str(stamp)
    address = f"{(data_dir / DATABASE).as_uri()}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as file:
        return str(file.execute("PRAGMA user_version").fetchone()[0])
    return None
