import textwrap
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import Error, connection
from django.urls import reverse

from games.site import checkup, first_start
from games.site.backups import archive
from games.site.checkup import Finding
from games.web.links import absolute


class Command(BaseCommand):
    help = "Checks the running site through its public address, and its mail and backups, and says what to mend."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--mail-to", metavar="ADDRESS", help="also send a test there")
        parser.add_argument("--wait", metavar="SECONDS", type=int, default=0, help="for a site that is starting")

    def handle(self, *args: Any, mail_to: str | None, wait: int, **options: Any) -> None:
        if not settings.SITE_URL:
            raise CommandError("Set UNO_SITE_URL to the address that players open, for the site and for this command.")
        give_up_at = time.monotonic() + wait
        while faults_in(found := list(checkup.from_outside(settings.SITE_URL))) and time.monotonic() < give_up_at:
            time.sleep(2)
        try:
            found += self.from_inside(mail_to)
        except Error as error:
            found.append(Finding("mend", f"The database cannot be read: {error}"))
        for verdict, words in found:
            first, rest = f"{verdict.upper():6}", " " * 6
            lines = textwrap.wrap(words, 100, break_long_words=False, break_on_hyphens=False)
            self.stdout.write(first + f"\n{rest}".join(lines))
        if count := faults_in(found):
            self.stdout.write(f"Things to mend: {count}. Afterwards, run `unosite checkup` again.")
            raise SystemExit(1)

    def from_inside(self, mail_to: str | None) -> Iterator[Finding]:
        if connection.vendor == "sqlite" and not archive.sqlite_file().exists():
            yield Finding("mend", f"There is no site at {archive.sqlite_file()}. Is UNO_DATA_DIR set?")
            return
        yield checkup.mailing(mail_to)
        yield from checkup.backups()
        if secret := first_start.new_secret():
            link = absolute(reverse("first_start", args=[secret]))
            yield Finding("mend", f"The site has no admin yet. To make one, open this link within an hour: {link}")


def faults_in(found: list[Finding]) -> int:
    return sum(each.verdict == "mend" for each in found)
