"""When a player's clock stands still: every night, and on vacation."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

NO_TIME = timedelta()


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
