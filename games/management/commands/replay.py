import json
from typing import Any

from games.management.records import RecordsCommand


class Command(RecordsCommand):
    help = "Replays game records and prints each final position as a line of JSON. Needs no database."

    def handle(self, *args: Any, **options: Any) -> None:
        for line in [json.dumps(replay.summary()) for replay in self.replays()]:
            self.stdout.write(line)
