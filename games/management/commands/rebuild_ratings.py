from typing import Any

from games.management.base import SiteCommand
from games.ratings.entering import rebuild


class Command(SiteCommand):
    help = "Rebuilds every result, rating and statistic from the games."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Games entered: {rebuild()}.")
