"""When things happen at a table, as pure functions of a time that the caller gives. See `docs/timing.md`."""

from games.timing.clock import Clock, slap_ms
from games.timing.limits import PACES, Limits, Pace, SlapMode
from games.timing.marks import Marks
from games.timing.rest import Rest

__all__ = ["PACES", "Clock", "Limits", "Marks", "Pace", "Rest", "SlapMode", "slap_ms"]
