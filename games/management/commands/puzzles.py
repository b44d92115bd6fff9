import json
import secrets
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.core.management import BaseCommand

from games.engine.puzzles.finding import nth_of
from games.management.batches import at_least_one, working_on

WORTH_A_POOL = 8


class Command(BaseCommand):
    help = "Finds puzzles, from a Monday's to a Sunday's in turn, and prints one record a line. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--count", type=at_least_one, required=True, metavar="N")
        parser.add_argument("--seed", metavar="S", help="any text; the same one gives the same puzzles")

    def handle(self, *args: Any, count: int, seed: str | None, **options: Any) -> None:
        find = partial(nth_of, secrets.token_hex(16) if seed is None else seed)
        with working_on(count, " puzzles", WORTH_A_POOL) as (pool, bar):
            for found in (pool.imap if pool else map)(find, range(count)):
                bar.clear()
                self.stdout.write(json.dumps(found.record()))
                bar.update()
