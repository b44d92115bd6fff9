from dataclasses import dataclass
from typing import Literal

Pace = Literal["live", "days"]
SlapMode = Literal["window", "reflex", "ahead"]

HOUR = 3600
DAY = 24 * HOUR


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
LEAST = Limits(turn_seconds=2, slap_seconds=1, cut_seconds=0, abandon_seconds=2)
MOST = Limits(turn_seconds=14 * DAY, slap_seconds=60, cut_seconds=10, abandon_seconds=30 * DAY)
