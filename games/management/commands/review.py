import json
from typing import Any

from tqdm import tqdm

from games.engine.review import Played, review
from games.management.records import RecordsCommand


class Command(RecordsCommand):
    help = "Reviews game records, and prints a line of JSON for each. Needs no database."

    def handle(self, *args: Any, **options: Any) -> None:
        count = sum(1 for _ in self.replays())
        for record in tqdm(
            self.records(), total=count, unit=" games", leave=False, disable=self.stdout.isatty() or None
        ):
            self.stdout.write(json.dumps(review(Played.of(record))))
