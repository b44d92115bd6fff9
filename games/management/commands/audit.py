from typing import Any

from django.core.management.base import CommandError, OutputWrapper

from games.history.replay import difference
from games.management import SiteCommand
from games.models import Game
from games.site.backups.files import progress_bar


class Command(SiteCommand):
    help = "Replays every stored game, and compares the result with its snapshot."

    def handle(self, *args: Any, **options: Any) -> None:
        audit(self.stdout)


def audit(out: OutputWrapper) -> None:
    games = Game.objects.filter(started_at__isnull=False).order_by("pk")
    checked = differing = 0
    with progress_bar(games.count(), " games") as bar:
        for game in games.iterator(chunk_size=200):
            checked += 1
            bar.update()
            if found := difference(game):
                differing += 1
                out.write(f"Game {game.pk}: {found}.")
    if differing:
        raise CommandError(f"{differing} of {checked} games differ from their moves.")
    out.write(f"Games replayed: {checked}. All match their snapshots.")
