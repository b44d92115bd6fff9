from typing import Any

from games.history.tasks import rebuild
from games.management import SiteCommand


class Command(SiteCommand):
    help = "Rebuilds every result, rating and statistic from the games."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Games entered: {rebuild()}.")
