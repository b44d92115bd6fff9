import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.engine.formats.record_files import MAX_BYTES, NotARecord, read_records
from games.engine.formats.records import Record, Replay

A_MOVE_WAS_REFUSED = 1
NOT_A_RECORD = 2


class RecordsCommand(BaseCommand):
    """A command that reads a file of records, and needs no database."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="one record, a list, or one a line; - is standard input")

    def execute(self, *args: Any, **options: Any) -> None:
        self._refusals: list[str] = []
        name = "standard input" if options["file"] == "-" else options["file"]
        try:
            with nullcontext(sys.stdin.buffer) if options["file"] == "-" else Path(name).open("rb") as stream:
                self._data = stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise CommandError(f"Cannot read {name}: {error.strerror}.", returncode=NOT_A_RECORD) from None
        try:
            super().execute(*args, **options)
        except NotARecord as error:
            raise CommandError(f"{name}, {error}", returncode=NOT_A_RECORD) from None
        for refusal in self._refusals:
            self.stderr.write(refusal)
        if self._refusals:
            sys.exit(A_MOVE_WAS_REFUSED)

    def records(self) -> Iterator[Record]:
        return read_records(self._data)

    def replays(self) -> Iterator[Replay]:
        """Go through them all before printing anything, so that a broken file gives no half answer."""
        for number, replay in enumerate(map(Record.replay, self.records()), 1):
            if replay.refused:
                self._refusals.append(f"Record {number}: move {replay.refused} is illegal ({replay.objection}).")
            yield replay
