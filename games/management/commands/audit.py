from typing import Any

from django.core.management import CommandError

from games.history.replay import difference
from games.management import SiteCommand
from games.models import Game


class Command(SiteCommand):
    help = "Replays every stored game, and compares the result with its snapshot."

    def handle(self, *args: Any, **options: Any) -> None:
        checked = differing = 0
        for game in Game.objects.filter(started_at__isnull=False).order_by("pk").iterator():
            checked += 1
            if found := difference(game):
                differing += 1
                self.stdout.write(f"Game {game.pk}: {found}.")
        if differing:
            raise CommandError(f"{differing} of {checked} games differ from their moves.")
        self.stdout.write(f"Games replayed: {checked}. All match their snapshots.")
