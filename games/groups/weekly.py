"""A round that comes every week at one time on the wall clock."""

from datetime import UTC, datetime, time, timedelta
from typing import Annotated, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field

from games.accounts.time_zones import time_zones
from games.engine.formats import Request

Day = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
DAYS: tuple[Day, ...] = get_args(Day)


def _known(zone: str) -> str:
    if zone not in time_zones():
        raise ValueError('it must be the name of a time zone, such as "America/Sao_Paulo"')
    return zone


class Weekly(Request):
    day: Day
    time: str = Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", examples=["19:30"])
    time_zone: Annotated[str, AfterValidator(_known)] = Field(examples=["America/Sao_Paulo"])

    @classmethod
    def like(cls, at: datetime, time_zone: str) -> Self:
        local = at.astimezone(ZoneInfo(time_zone))
        return cls(day=DAYS[local.weekday()], time=f"{local:%H:%M}", time_zone=time_zone)

    def next_after(self, moment: datetime) -> datetime:
        """A time that a clock change skips comes an hour late, and one that it repeats comes the first time only."""
        zone = ZoneInfo(self.time_zone)
        today = moment.astimezone(zone).date()
        day = today + timedelta(days=(DAYS.index(self.day) - today.weekday()) % len(DAYS))
        times = (
            datetime.combine(each, time.fromisoformat(self.time), zone) for each in (day, day + timedelta(weeks=1))
        )
        return next(at for each in times if (at := each.astimezone(UTC)) > moment)
