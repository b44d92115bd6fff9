"""When things happen at a table, as pure functions of a time that the caller gives. See `docs/timing.md`."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from itertools import count
from typing import Literal, Self
from zoneinfo import ZoneInfo

from games.engine.rules import Move, Position
from games.engine.rules.cards import copies

Pace = Literal["live", "days"]
SlapMode = Literal["window", "reflex", "ahead"]

HOUR = 3600
DAY = 24 * HOUR

NO_TIME = timedelta()

Phase = Literal["turn", "slap", "reflex", "cut"]

CATCH_GRACE = timedelta(seconds=1.5)
CATCH_GRACE_AFTER_A_SWAP = timedelta(seconds=3)
LAG_ALLOWANCE_MS = 300
FASTEST_SLAP_MS = 100
MAX_HEAD_START_MS = 1000

REMINDED_BEFORE = timedelta(minutes=30)


@dataclass(frozen=True, slots=True)
class Limits:
    """How long a table waits for each thing."""

    turn_seconds: float
    slap_seconds: float
    cut_seconds: float
    abandon_seconds: float
    slap_mode: SlapMode = "window"

    @property
    def missed_slap_ms(self) -> int:
        """What a false start or a miss counts as: the whole window."""
        return round(self.slap_seconds * 1000)


PACES: dict[Pace, Limits] = {
    "live": Limits(turn_seconds=30, slap_seconds=4, cut_seconds=1.5, abandon_seconds=DAY),
    "days": Limits(turn_seconds=DAY, slap_seconds=10, cut_seconds=3, abandon_seconds=14 * DAY),
}
MIN_LIMITS = Limits(turn_seconds=2, slap_seconds=1, cut_seconds=0, abandon_seconds=2)
MAX_LIMITS = Limits(turn_seconds=14 * DAY, slap_seconds=60, cut_seconds=10, abandon_seconds=30 * DAY)


@dataclass(frozen=True, slots=True)
class Rest:
    time_zone: str = ""  # with none there are no quiet hours
    quiet_from: int = 0
    quiet_until: int = 0
    vacation_until: datetime | None = None

    def awake_from(self, moment: datetime) -> datetime:
        """The moment itself, or the end of the rest that it falls in."""
        return next(self._waking_spells(moment))[0]

    def add(self, start: datetime, running: timedelta) -> datetime:
        """When a clock started then will have run for that long."""
        if running <= NO_TIME:
            return start
        for wakes, sleeps in self._waking_spells(start):
            if running <= sleeps - wakes:
                return wakes + running
            running -= sleeps - wakes
        raise AssertionError("the spells never end")

    def running_between(self, start: datetime, end: datetime) -> timedelta:
        running = NO_TIME
        for wakes, sleeps in self._waking_spells(start):
            if wakes >= end:
                break
            running += min(sleeps, end) - wakes
        return running

    def _waking_spells(self, start: datetime) -> Iterator[tuple[datetime, datetime]]:
        wakes = max(start, self.vacation_until or start)
        if not self.time_zone or self.quiet_from == self.quiet_until:
            yield wakes, datetime.max.replace(tzinfo=UTC)
            return
        for bedtime, morning in self._nights(wakes):
            if wakes < bedtime:
                yield wakes, bedtime
            wakes = max(wakes, morning)

    def _nights(self, around: datetime) -> Iterator[tuple[datetime, datetime]]:
        """From the night before on. Set by the wall clock and returned in UTC, so daylight saving comes out right."""
        zone = ZoneInfo(self.time_zone)
        hours = (self.quiet_until - self.quiet_from) % 24
        for days in count(-1):
            day = around.astimezone(zone).date() + timedelta(days=days)
            bedtime = datetime.combine(day, time(self.quiet_from), zone)
            yield bedtime.astimezone(UTC), (bedtime + timedelta(hours=hours)).astimezone(UTC)


@dataclass(frozen=True, slots=True)
class Try:
    """A player's private go at a reflex slap."""

    reveal_at: datetime  # secret until it has passed
    revealed_in: int | None = None  # the version that showed them the 9


@dataclass(frozen=True, slots=True)
class Wait:
    """One player's own time for a reflex slap."""

    rest: Rest
    ends_at: datetime

    def resumed(self, stopped_at: datetime, at: datetime, rest: Rest) -> "Wait":
        """The time that it had left then, run down from `at` with those rests."""
        left = self.rest.running_between(stopped_at, self.ends_at)
        return Wait(rest, rest.add(at, left) if left > timedelta() else self.ends_at)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clock:
    """A running game always waits for exactly one thing: a turn, or a window."""

    phase: Phase
    started_at: datetime
    ends_at: datetime
    # Fixed as the turn starts, so that changing one's time zone or quiet hours cannot stretch it.
    rest: Rest | None = None
    credited_until: datetime | None = None  # the end of the last pause or outage that it was given back
    tries: dict[int, Try] = field(default_factory=dict)  # by seat
    waits: dict[int, Wait] = field(default_factory=dict)  # by seat, of those who have yet to try
    copies_down: int = 0  # of the top card, in its play and the cuts that followed
    cuttable_from: datetime | None = None
    catchable_from: dict[int, datetime] = field(default_factory=dict)  # by exposed seat
    swapped_onto: tuple[int, ...] = ()  # the seats that someone else's swap exposed

    @classmethod
    def at_the_deal(cls, limits: Limits, now: datetime) -> Self:
        return cls(phase="turn", started_at=now, ends_at=now + timedelta(seconds=limits.turn_seconds))

    @classmethod
    def afresh(cls, position: Position, limits: Limits, now: datetime) -> Self:
        """For a position whose past is unknown."""
        clock = replace(cls.at_the_deal(limits, now), catchable_from=dict.fromkeys(position.exposed, now))
        return clock if position.slaps is None else clock._start_slap(limits, now)

    @property
    def counted_from(self) -> datetime:
        return self.credited_until or self.started_at

    def after(self, move: Move, before: Position, after: Position, limits: Limits, now: datetime) -> Self:
        """The clock once that move has been made."""
        clock = self._with_exposures(move, after, now)
        if move.lands_a_card:
            clock = replace(clock, copies_down=move.copies + (self.copies_down if move.do == "cut" else 0))

        if after.slaps is not None:
            if before.slaps is None:
                return clock._start_slap(limits, now)
            done = (*after.slapped, *after.resigned)
            return clock.waiting_for({seat: wait for seat, wait in self.waits.items() if seat not in done})
        if move.lands_a_card or before.slaps is not None:
            clock = replace(clock, cuttable_from=now)
            # Never look at the hands here: a window that opened only for a twin would give the twin away.
            twins_left = clock.copies_down < copies(after.top, after.options.decks)
            if after.cuttable and twins_left and limits.cut_seconds:
                return clock._start("cut", limits.cut_seconds, now)
            return clock.start_turn(limits, now)
        if move.do in ("draw", "challenge") or after.turn != before.turn:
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

    def left(self, now: datetime) -> timedelta:
        return (self.rest or Rest()).running_between(now, self.ends_at)

    def later_by(self, running: timedelta, start: datetime) -> datetime:
        return (self.rest or Rest()).add(start, running)

    def resting(self, rest: Rest, now: datetime) -> Self:
        """The same time left, run down from now on with those rests."""
        return replace(self, rest=rest, ends_at=rest.add(now, self.left(now)))

    def waiting_for(self, waits: dict[int, Wait]) -> Self:
        """A reflex slap closes when the last of those runs out."""
        return replace(self, waits=waits, ends_at=max((wait.ends_at for wait in waits.values()), default=self.ends_at))

    def stopped(self, start: datetime, end: datetime) -> Self:
        """As if it had stood still in between. No stretch of time is given back twice."""
        start = max(start, self.counted_from)
        if end <= start:
            return self
        gap = end - start
        return replace(
            self,
            started_at=self.started_at + gap,
            ends_at=self.later_by(self.left(start), end),
            credited_until=end,
            # A try that was cut short is given back whole.
            tries={seat: attempt for seat, attempt in self.tries.items() if attempt.reveal_at > end},
            cuttable_from=self.cuttable_from and self.cuttable_from + gap,
            catchable_from={seat: since + gap for seat, since in self.catchable_from.items()},
        ).waiting_for({seat: wait.resumed(start, end, wait.rest) for seat, wait in self.waits.items()})

    def _start_slap(self, limits: Limits, now: datetime) -> Self:
        if limits.slap_mode == "reflex":
            return self._start("reflex", limits.turn_seconds, now)
        return self._start("slap", limits.slap_seconds, now)

    def _start(self, phase: Phase, seconds: float, now: datetime) -> Self:
        ends_at = now + timedelta(seconds=seconds)
        return replace(
            self, phase=phase, started_at=now, ends_at=ends_at, rest=None, credited_until=None, tries={}, waits={}
        )

    def _with_exposures(self, move: Move, after: Position, now: datetime) -> Self:
        if not (after.exposed or self.catchable_from):
            return self
        graces, swapped_onto = dict(self.catchable_from), set(self.swapped_onto)
        if move.lands_a_card:
            graces[move.seat] = now + CATCH_GRACE
            swapped_onto.discard(move.seat)
        if move.swap is not None:
            graces[move.swap] = now + CATCH_GRACE_AFTER_A_SWAP
            swapped_onto.add(move.swap)
        return replace(
            self,
            catchable_from={seat: graces.get(seat, now) for seat in after.exposed},
            swapped_onto=tuple(seat for seat in after.exposed if seat in swapped_onto),
        )


def slap_ms(claimed: int | None, elapsed: timedelta) -> int:
    """The time to log for a slap. The page's own measure is believed as far as a slow line could explain it."""
    measured = elapsed // timedelta(milliseconds=1)
    believed = measured if claimed is None else min(max(claimed, measured - LAG_ALLOWANCE_MS), measured)
    return max(believed, FASTEST_SLAP_MS)
