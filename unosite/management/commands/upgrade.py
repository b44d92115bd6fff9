from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from unosite import installed, upgrades


class Command(BaseCommand):
    help = "Stops an installed site, backs it up, installs a new version, and starts it."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("package", metavar="PACKAGE", help="a wheel, or an address like git+https://…")

    def handle(self, *args: Any, package: str, **options: Any) -> None:
        installed.need_root()
        if "://" not in package:  # pip would take a bare name for a stranger's package
            if not Path(package).exists():
                raise CommandError(f"There is no file {package}.")
            package = str(Path(package).resolve())
        try:
            is_new = upgrades.upgrade(package)
        except (CommandError, OSError) as error:
            raise CommandError(f"The site was not upgraded. {error}") from None
        if is_new:
            self.stdout.write(f"The site is upgraded to {upgrades.version()}. To go back: sudo unosite rollback")
        else:
            self.stdout.write("That version was installed already.")
        installed.start_and_check()
