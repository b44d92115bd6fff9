from typing import Any

from games.ratings.entering import rebuild
from unosite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Rebuilds every result, rating and statistic from the games."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Games entered: {rebuild()}.")
