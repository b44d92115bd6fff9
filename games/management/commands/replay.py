import json
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.engine.formats.record_files import MAX_BYTES, NotARecord, read_records
from games.engine.formats.records import Record

A_MOVE_WAS_REFUSED = 1
NOT_A_RECORD = 2


class Command(BaseCommand):
    help = "Replays game records and prints each final position as a line of JSON. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="one record, a list, or one a line; - is standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        name = "standard input" if file == "-" else file
        lines, refusals = [], []
        try:
            with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
                records = read_records(stream.read(MAX_BYTES + 1))
            # All before any is printed, so that a broken file gives no half answer.
            for number, replay in enumerate(map(Record.replay, records), 1):
                lines.append(json.dumps(replay.summary()))
                if replay.refused:
                    refusals.append(f"Record {number}: move {replay.refused} is illegal ({replay.objection}).")
        except OSError as error:
            raise CommandError(f"Cannot read {name}: {error.strerror}.", returncode=NOT_A_RECORD) from None
        except NotARecord as error:
            raise CommandError(f"{name}, {error}", returncode=NOT_A_RECORD) from None

        for line in lines:
            self.stdout.write(line)
        for refusal in refusals:
            self.stderr.write(refusal)
        if refusals:
            sys.exit(A_MOVE_WAS_REFUSED)
