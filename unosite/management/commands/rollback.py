from argparse import ArgumentParser
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django.core.management import BaseCommand, CommandError

from unosite import installed, upgrades


class Command(BaseCommand):
    help = "Takes an installed site back to the version and the data that it had before its last upgrade."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--yes", action="store_true", help="ask nothing")

    def handle(self, *args: Any, yes: bool, **options: Any) -> None:
        installed.need_root()
        made_at = datetime.fromtimestamp(upgrades.backup_to_go_back_to().stat().st_mtime, UTC).astimezone()
        self.stdout.write(f"All that has happened since {made_at:%Y-%m-%d %H:%M %Z} will be undone, but for a backup.")
        with suppress(EOFError):
            yes = yes or input("Type yes to go back: ").strip().lower() == "yes"
        if not yes:
            raise CommandError("Nothing was changed.")
        upgrades.roll_back()
        self.stdout.write(f"The site is back at {upgrades.version()}.")
        installed.start_and_check()
