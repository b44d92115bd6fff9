import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from games.management.batches import INTERRUPTED
from games.management.commands.audit import audit
from games.management.sudo import as_the_caller
from games.site import locks
from games.site.backups import BackupError, archive, files, keys, off_site, restoring, schema
from games.site.backups.archive import Unpacked
from games.site.backups.files import Progress

MAX_LISTED = 15


class Command(BaseCommand):
    help = "Puts a backup in the place of the database and the keys, on either kind of database. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a zip, a bare copy of SQLite, or s3://bucket/path/name.zip")
        parser.add_argument("--replace", action="store_true", help="even if there is a site here, which is kept first")
        parser.add_argument("--no-audit", action="store_true", help="do not replay its games afterwards")

    def handle(self, *args: Any, file: str, replace: bool, no_audit: bool, **options: Any) -> None:
        self.progress = Progress(self.stdout.write)
        with ExitStack() as stack:
            try:
                with archive.in_plain_words():
                    stack.enter_context(locks.on_the_schema())
                    stack.enter_context(locks.in_the_data_folder("restoring"))
                    files.remove_drafts(settings.DATA_DIR)
                    scratch = stack.enter_context(files.scratch_in(settings.DATA_DIR))
                    backup = self.unpack(file, scratch)
                    restoring.check(backup)
                    restoring.refuse_if_running()
                    is_older = not schema.is_up_to_date(backup.migrations)
                    trial = restoring.copy_for_a_trial(backup, scratch) if is_older and not no_audit else None
                    if former := restoring.keep_what_is_there(self.progress, may_replace=replace):
                        self.stdout.write(f"What was here is kept in {former}.")
                    restoring.put_in_place(backup, self.progress)
            except BackupError as error:
                raise CommandError(f"Cannot restore {file}: {error}. Nothing was replaced.") from None
            keys.settle(settings.DATA_DIR, settings.DATABASE_URL)
            self.stdout.write("The site is restored.")
            if not backup.keys:
                self.stdout.write(f"That file has no keys. Logins last only if {settings.DATA_DIR} has its secret-key.")
            if not no_audit:
                self.audit(trial)

    def unpack(self, address: str, scratch: Path) -> Unpacked:
        with ExitStack() as stack:
            if off_site.is_a_bucket(address):
                if not address.endswith(".zip"):
                    raise self.choice_at(address)
                off_site.fetch(address, file := stack.enter_context(tempfile.TemporaryFile(dir=scratch)), self.progress)
                return archive.unpack(file, scratch, self.progress)
            with as_the_caller():
                if (path := Path(address)).is_dir():
                    raise self.choice_at(address)
                opened, beside = stack.enter_context(path.open("rb")), Path(f"{path}-wal")
                wal = stack.enter_context(beside.open("rb")) if beside.exists() else None
            return archive.unpack(opened, scratch, self.progress, wal)

    def choice_at(self, address: str) -> Exception:
        """The newest may not be the one that is wanted, so the host chooses."""
        if not (sizes := off_site.sizes_at(address)):
            return BackupError("it holds no zip. If it is a backup that has been unzipped, zip it again")
        newest = sorted(sizes, reverse=True)[:MAX_LISTED]
        notes = {name: ", of the empty site here" * restoring.is_of_the_empty_site_here(name) for name in newest}
        lines = (f"  {address.rstrip('/')}/{name}  ({sizes[name] // 1000:,} KB{notes[name]})" for name in newest)
        return CommandError("\n".join(["Name the backup to restore:", *lines]))

    def audit(self, trial: Path | None) -> None:
        self.stdout.write("Its games are now replayed, as a check. Ctrl-C skips that.")
        try:
            if not trial:
                audit(self.stdout)
                return
            self.stdout.write("It is from an earlier version, so a copy is upgraded for that.")
            self.stdout.flush()
            variables = {**os.environ, "UNO_DATA_DIR": str(trial), "DATABASE_URL": ""}
            # Its errors are shown only if it fails, since its log would speak of the copy as if it were the site.
            command = [sys.executable, "-m", "django", "audit"]
            if (
                done := subprocess.run(command, env=variables, cwd=trial, stderr=subprocess.PIPE, text=True)
            ).returncode:
                raise CommandError(done.stderr.strip().rpartition("\n")[2].removeprefix("CommandError: "))
        except CommandError as error:
            raise CommandError(f"The site is restored and can be started, but: {error}") from None
        except KeyboardInterrupt:
            raise CommandError("The site is restored. `unosite audit` checks it.", returncode=INTERRUPTED) from None
