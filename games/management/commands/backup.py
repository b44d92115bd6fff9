import os
import shutil
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from games.management.sudo import as_the_caller, hand_over, is_under_sudo
from games.site.backups import BackupError, archive, files, local
from games.site.backups.files import Progress


class Command(BaseCommand):
    help = "Writes the database and the keys to FILE.zip, even while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        how = "any other ending gives a bare copy of SQLite; with none, today's backup is made afresh and sent"
        parser.add_argument("file", metavar="FILE.zip", type=Path, nargs="?", help=how)

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        self.progress = Progress(self.stdout.write)
        try:
            with archive.in_plain_words():
                self.refuse_if_no_site()
                if file:
                    self.write(file)
                else:
                    local.make(local.todays().name, self.progress)
        except BackupError as error:
            raise CommandError(f"Cannot write {file or local.todays()}: {error}.") from None
        self.stdout.write(f"The backup is {file or local.todays()}. It holds every hand and login, so keep it private.")
        if not file and settings.BACKUP_URL:
            self.send()

    def refuse_if_no_site(self) -> None:
        if connection.vendor == "sqlite" and not archive.sqlite_file().exists():
            raise CommandError(f"There is no site at {archive.sqlite_file()}. Is UNO_DATA_DIR set?")
        if "django_migrations" not in connection.introspection.table_names():
            raise CommandError("The database has no site in it. Are DATABASE_URL and UNO_DATA_DIR right?")

    def write(self, file: Path) -> None:
        is_a_zip = file.suffix.lower() == ".zip"
        if not is_a_zip and connection.vendor != "sqlite":
            raise CommandError("This site is on PostgreSQL, so the file's name must end in .zip.")
        with as_the_caller():
            if os.path.lexists(file):
                raise BackupError("File exists")
            file.parent.stat()
        # Beside the file if it can be, since the data folder's disk may be full, which is when a backup is wanted most.
        with files.scratch_in(settings.DATA_DIR if is_under_sudo() else file.parent) as scratch:
            if is_a_zip:
                with (made := scratch / "backup.zip").open("w+b") as target:
                    archive.write(target, scratch, self.progress)
            else:
                archive.check(made := archive.copy_database(scratch, self.progress))
            with made.open("rb") as source, as_the_caller(), files.written_whole(file) as target:
                shutil.copyfileobj(source, target)
                hand_over(target)
        with suppress(OSError):
            local.note_one_by_hand()

    def send(self) -> None:
        try:
            with archive.in_plain_words():
                local.send(local.todays())
        except BackupError as error:
            raise CommandError(f"It cannot be sent to {settings.BACKUP_URL}: {error}.") from None
        self.stdout.write(f"A copy was sent to {settings.BACKUP_URL}.")
