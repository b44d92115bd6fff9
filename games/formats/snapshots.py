"""A running game's state as it is stored on the game's row."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from games.formats.shapes import explain
from games.rules import Event, Position
from games.timing import Clock, Marks


class UnreadableSnapshot(Exception):
    pass


class Entry(TypedDict):
    """What one move brought about."""

    number: int
    events: list[Event]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The position is a cache of the log, so that a move costs the same however long the game has run."""

    position: Position
    clock: Clock
    marks: Marks
    log: tuple[Entry, ...] = ()  # the last few moves

    @property
    def moves(self) -> int:
        return self.log[-1]["number"] if self.log else 0

    @classmethod
    def from_json(cls, stored: Any) -> "Snapshot":
        try:
            return _ADAPTER.validate_python(stored)
        except ValidationError as invalid:
            # pydantic's own message quotes the input, which would put hands in the log.
            raise UnreadableSnapshot(explain(invalid.errors())) from None

    def to_json(self) -> Any:
        return _ADAPTER.dump_python(self, mode="json")


_ADAPTER = TypeAdapter(Snapshot)
