import json
from argparse import ArgumentParser
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from games.engine.simulation import GAMES_IN_A_BATCH
from games.management.batches import at_least_one, working_on

GAMES = 50_000


class Command(BaseCommand):
    help = "Fits the model of the chance to win to bots' games, and writes its weights. Needs NumPy, and no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path, metavar="FILE", help="the site reads games/engine/odds/weights.json")
        parser.add_argument("--games", type=at_least_one, default=GAMES, metavar="N", help=f"default {GAMES}")
        parser.add_argument("--seed", default="train", metavar="S", help="any text; the same one gives the same games")

    def handle(self, *args: Any, out: Path, games: int, seed: str, **options: Any) -> None:
        if find_spec("numpy") is None:
            raise CommandError("Training needs NumPy. Install it with: pip install numpy")
        from games.engine.training import fitting, self_play

        try:
            out.open("a").close()  # before the work, and leaving what is there
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.") from None
        play, played = partial(self_play.one_game, seed), []
        with working_on(games) as (pool, bar):
            for game in pool.imap(play, range(games), GAMES_IN_A_BATCH) if pool else map(play, range(games)):
                played.append(game)
                bar.update()
        samples = self_play.joined(played.pop(0) for _ in range(games))
        with tqdm(total=fitting.PASSES, unit=" passes", leave=False, disable=None) as bar:
            networks = fitting.fit(samples, bar.update)
        out.write_text(json.dumps({name: each._asdict() for name, each in networks.items()}, separators=(",", ":")))
