from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from games.site import backups


class Command(BaseCommand):
    help = "Writes a consistent copy of the SQLite database, even while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This site is on PostgreSQL. Back it up with pg_dump.")
        if not Path(connection.settings_dict["NAME"]).exists():
            raise CommandError(f"There is no site at {connection.settings_dict['NAME']}. Is UNO_DATA_DIR set?")
        try:
            backups.copy_to(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        with suppress(OSError):  # the data folder may be full or read-only, which is when a backup is wanted most
            backups.note_one_by_hand()
