from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError

from games.site import locks


class SiteCommand(BaseCommand):
    """A command that migrates first, so that it works on a site that has never been started."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with locks.on_the_schema():
                _check_the_key()
                call_command("migrate", interactive=False, verbosity=0)
        except OperationalError as error:
            where = "DATABASE_URL" if settings.DATABASE_URL else "UNO_DATA_DIR"
            raise CommandError(f"Cannot open the database ({where}): {error}") from None
        return super().execute(*args, **options)


def _check_the_key() -> None:
    """It was read before the wait for the lock. With an old one, the site would log everyone out."""
    if not settings.GIVEN_KEY and (settings.DATA_DIR / "secret-key").read_text().strip() != settings.SECRET_KEY:
        raise CommandError("The site was restored while this was starting. Start it again.")
