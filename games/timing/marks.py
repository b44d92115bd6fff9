from dataclasses import dataclass, field, replace
from typing import Self

from games.rules import Move, Position
from games.rules.moves import ON_TURN

TALKS_IN_ONE_SILENCE = 3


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

    def after(self, move: Move, before: Position, after: Position, version: int) -> Self:
        marks = self
        if move.lands_a_card or after.turn != before.turn:
            marks = replace(marks, moved=version, moved_by=move.seat if move.lands_a_card else None)
        if move.swap is not None:
            marks = replace(marks, swapped={**self.swapped, move.seat: version, move.swap: version})
        if move.do in ("draw", "challenge"):
            marks = replace(marks, drew=version, paid=version if before.owed else self.paid)
        if after.exposed != before.exposed:
            marks = replace(marks, exposed={seat: self.exposed.get(seat, version) for seat in after.exposed})
        if after.slaps is not None and before.slaps is None:
            marks = replace(marks, nine=version)
        if after.silence and not before.silence:
            marks = replace(marks, hushed=version, talks={})
        if move.do == "talk":
            marks = replace(marks, talks={**self.talks, move.seat: self.talks.get(move.seat, 0) + 1})
        return marks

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
