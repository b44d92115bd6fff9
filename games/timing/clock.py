from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal, Self

from games.rules import Move, Position
from games.rules.cards import copies
from games.timing.limits import Limits

Phase = Literal["turn", "slap", "cut"]

CATCH_GRACE = timedelta(seconds=1.5)
CATCH_GRACE_AFTER_A_SWAP = timedelta(seconds=3)
LAG_ALLOWANCE_MS = 300
FASTEST_SLAP_MS = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Clock:
    """A running game always waits for exactly one thing: a turn, a slap window or a cut window."""

    phase: Phase
    started_at: datetime
    ends_at: datetime
    copies_down: int = 0  # of the top card, in its play and the cuts that followed
    cuttable_from: datetime | None = None
    catchable_from: dict[int, datetime] = field(default_factory=dict)  # by exposed seat

    @classmethod
    def at_the_deal(cls, limits: Limits, now: datetime) -> Self:
        return cls(phase="turn", started_at=now, ends_at=now + timedelta(seconds=limits.turn_seconds))

    def after(self, move: Move, before: Position, after: Position, limits: Limits, now: datetime) -> Self:
        """The clock once that move has been made."""
        clock = replace(self, catchable_from=self._graces(move, after, now))
        if move.lands_a_card:
            clock = replace(clock, copies_down=move.copies + (self.copies_down if move.do == "cut" else 0))

        if after.slaps is not None:
            return clock if before.slaps is not None else clock._start("slap", limits.slap_seconds, now)
        if move.lands_a_card or before.slaps is not None:
            clock = replace(clock, cuttable_from=now)
            # Never look at the hands here: a window that opened only for a twin would give the twin away.
            twins_left = clock.copies_down < copies(after.top, after.options.decks)
            if after.cuttable and twins_left and limits.cut_seconds:
                return clock._start("cut", limits.cut_seconds, now)
            return clock.start_turn(limits, now)
        if move.do == "draw" or after.turn != before.turn:
            return clock.start_turn(limits, now)
        return clock

    def start_turn(self, limits: Limits, now: datetime) -> Self:
        return self._start("turn", limits.turn_seconds, now)

    def holds(self, move: Move, turn: int | None, now: datetime) -> datetime | None:
        """When the move stops being too early, or None if the clock has nothing against it."""
        until = None
        if move.do in ("play", "draw") and self.phase == "cut" and move.seat == turn:
            until = self.ends_at
        elif move.do == "catch" and move.target is not None and move.target != move.seat:
            until = self.catchable_from.get(move.target)
        return until if until and now < until else None

    def _start(self, phase: Phase, seconds: float, now: datetime) -> Self:
        return replace(self, phase=phase, started_at=now, ends_at=now + timedelta(seconds=seconds))

    def _graces(self, move: Move, after: Position, now: datetime) -> dict[int, datetime]:
        graces = dict(self.catchable_from)
        if move.lands_a_card:
            graces[move.seat] = now + CATCH_GRACE
        if move.swap is not None:
            graces[move.swap] = now + CATCH_GRACE_AFTER_A_SWAP
        return {seat: graces.get(seat, now) for seat in after.exposed}


def slap_ms(claimed: int | None, elapsed: timedelta) -> int:
    """The time to log for a slap. The page's own measure is believed as far as a slow line could explain it."""
    measured = elapsed // timedelta(milliseconds=1)
    believed = measured if claimed is None else min(max(claimed, measured - LAG_ALLOWANCE_MS), measured)
    return max(believed, FASTEST_SLAP_MS)
