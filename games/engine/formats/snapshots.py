"""A running game's state as it is stored on the game's row."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from games.engine import rules
from games.engine.bots import BLANK, ONLOOKER, Memory
from games.engine.formats import explain
from games.engine.rules import Event, Move, Position
from games.engine.rules.position import ON_TURN
from games.engine.timing import Clock

TALKS_IN_ONE_SILENCE = 3

PausedBy = Literal["absence", "host", "moderator", "organiser"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Marks:
    """The versions at which the table changed so much that whoever had not seen them acted blind."""

    moved: int = 0  # a card landed or the turn moved
    moved_by: int | None = None
    drew: int = 0  # the player on turn last drew
    paid: int = 0  # and last drew what they owed
    exposed: dict[int, int] = field(default_factory=dict)  # by seat, each exposure that still stands began
    swapped: dict[int, int] = field(default_factory=dict)  # by seat, its hand was last swapped
    nine: int = 0  # the last slap opened
    hushed: int = 0  # the last silence began
    talks: dict[int, int] = field(default_factory=dict)  # by seat, in that silence
    first_moves: dict[int, int] = field(default_factory=dict)  # by seat, its player first chose a play or a draw
    unattended: int = 0  # how many plays, cuts and draws there have been since a person made one by hand

    def after_a_choice(self, seat: int, version: int, *, own: bool, planned: bool) -> Self:
        first_moves = {seat: version} | self.first_moves if own or planned else self.first_moves
        unattended = 0 if own else self.unattended + 1
        is_same = (first_moves, unattended) == (self.first_moves, self.unattended)
        return self if is_same else replace(self, first_moves=first_moves, unattended=unattended)

    def after(self, move: Move, before: Position, after: Position, version: int) -> Self:
        new: dict[str, Any] = {}
        if move.lands_a_card or after.turn != before.turn:
            new.update(moved=version, moved_by=move.seat if move.lands_a_card else None)
        if move.swap is not None:
            new.update(swapped={**self.swapped, move.seat: version, move.swap: version})
        if move.do in ("draw", "challenge"):
            new.update(drew=version, paid=version if before.owed else self.paid)
        if after.exposed != before.exposed:
            new.update(exposed={seat: self.exposed.get(seat, version) for seat in after.exposed})
        if after.slaps is not None and before.slaps is None:
            new.update(nine=version)
        if after.silence and not before.silence:
            new.update(hushed=version, talks={})
        if move.do == "talk":
            new.update(talks={**self.talks, move.seat: self.talks.get(move.seat, 0) + 1})
        return replace(self, **new)

    def is_stale(self, move: Move, seen: int | None) -> bool:
        if seen is None:
            return False
        if move.lands_a_card or move.do in ON_TURN:
            return seen < self.moved
        return move.do == "slap" and seen < self.nine

    def is_overtaken(self, move: Move, seen: int | None) -> bool:
        """What it answered has been dealt with since, as from another tab, so it would now mean something else."""
        if move.do == "catch" and move.target is not None:
            since = self.exposed.get(move.target, 0)
        else:
            since = {"draw": self.drew, "pass": self.drew, "play": self.paid}.get(move.do, 0)
        return seen is not None and seen < since

    def missed_a_swap(self, seat: int, seen: int | None) -> bool:
        return seen is not None and seen < self.swapped.get(seat, 0)

    def missed_the_seven(self, seen: int | None) -> bool:
        return seen is not None and seen < self.hushed

    def has_talked_enough(self, seat: int) -> bool:
        return self.talks.get(seat, 0) >= TALKS_IN_ONE_SILENCE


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
    memories: dict[int, Memory] = field(default_factory=dict)  # by seat, as `bots.remembered` keeps them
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

    def memory_of(self, seat: int) -> Memory:
        return self.memories.get(seat) or self.memories.get(ONLOOKER, BLANK)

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


def entry_for(seat: int | None, entry: Entry) -> Entry:
    return {"number": entry["number"], "events": rules.see_events(entry["events"], seat)}
