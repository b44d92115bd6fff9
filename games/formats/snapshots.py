"""A running game's state as it is stored on the game's row."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, Self

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from games.bots import Memory
from games.formats.shapes import explain
from games.rules import Event, Position
from games.timing import Clock, Marks

PausedBy = Literal["absence", "host", "moderator"]


class UnreadableSnapshot(Exception):
    pass


class LaterSnapshot(UnreadableSnapshot):
    """A later release wrote it. It is not broken, so it must not be rebuilt: that would reset its clock."""


class Entry(TypedDict):
    """What one move brought about."""

    number: int
    events: list[Event]


@dataclass(frozen=True, slots=True)
class Pause:
    by: PausedBy
    since: datetime
    ends_at: datetime | None = None  # a host's pause then lifts, and one for absence abandons the game
    credited_until: datetime | None = None

    def stopped(self, start: datetime, end: datetime) -> Self:
        """Nobody could come back while the site was down, so that time does not count."""
        start = max(start, self.credited_until or self.since)
        if self.ends_at is None or end <= start:
            return self
        return replace(self, ends_at=self.ends_at + (end - start), credited_until=end)


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The position is a cache of the log, so that a move costs the same however long the game has run."""

    position: Position
    clock: Clock
    marks: Marks
    log: tuple[Entry, ...] = ()  # the last few moves
    pause: Pause | None = None
    memories: dict[int, Memory] = field(default_factory=dict)  # of the bots that keep one, by seat
    # A snapshot with no `format` is of the first. A new key with a default needs no new format; any other change
    # does, and `from_json` must then go on reading the older ones, since clocks and pauses are stored nowhere else.
    format: Literal[1] = 1

    @property
    def awaited(self) -> list[int]:
        """The seats that the clock is running for, or soon will be."""
        if self.clock.phase == "reflex":
            return [seat for seat in self.position.playing if seat not in self.position.slapped]
        return [] if self.position.turn is None else [self.position.turn]

    @property
    def moves(self) -> int:
        return self.log[-1]["number"] if self.log else 0

    @classmethod
    def from_json(cls, stored: str) -> "Snapshot":
        try:
            return _ADAPTER.validate_json(stored)
        except ValidationError as invalid:
            for error in invalid.errors():
                if error["loc"] == ("format",) and isinstance(error["input"], int) and error["input"] > 1:
                    raise LaterSnapshot(f"its format is {error['input']}, from a later release") from None
            # pydantic's own message quotes the input, which would put hands in the log.
            raise UnreadableSnapshot(explain(invalid.errors())) from None

    def to_json(self) -> str:
        return _ADAPTER.dump_json(self).decode()


_ADAPTER = TypeAdapter(Snapshot)
