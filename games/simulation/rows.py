"""Plain values in place of the database's rows, so that the site's own deciding code runs with no site."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from games import bots, rules
from games.deciding.state import UserRow
from games.timing import Limits


@dataclass
class SimulatedUser:
    id: int
    username: str = ""
    is_active: bool = True
    name_only: bool = False
    avatar: str = ""
    avatar_color: str = ""
    banned_until: datetime | None = None
    muted_until: datetime | None = None
    time_zone: str = ""
    quiet_from: int = 0
    quiet_until: int = 0
    vacation_until: datetime | None = None
    present_until: datetime | None = None


@dataclass
class SimulatedPlayer:
    seat: int
    temper: bots.Temper | None = None
    user: UserRow | None = None
    user_id: int | None = None
    name: str = ""
    timeouts: int = 0
    away: bool = False
    replaced: bool = False
    ended: bool = False
    place: int | None = None
    score: int = 0
    order_cut: bool = False
    order_forced: bool = True
    order_uno: bool = True
    plan: Any = None
    slap_ms: int | None = None
    slap_uses: int = 0
    try_offered: bool = True
    try_reveal_at: datetime | None = None
    try_revealed: bool = False
    secret_ids: Any = ()
    page_heard_at: datetime | None = None
    missed_the_end: bool = False


@dataclass
class SimulatedGame:
    options: rules.Options
    limits: Limits
    created_at: datetime
    id: int = 0
    status: str = "waiting"
    pace: str = "live"
    public: bool = False
    seats: int = rules.MAX_PLAYERS
    host_id: int | None = None
    starts_at: datetime | None = None
    waiting_since: datetime | None = None
    with_name_only: bool = False
    lesson: bool = False
    chat_mode: str = ""
    series: Any = None
    series_winner: int | None = None
    next_game_at: datetime | None = None
    rules_version: int = rules.RULES_VERSION
    seed: str = ""
    dealer: int = 0
    position: Any = None
    version: int = 0
    notes: Any = field(default_factory=list)
    has_chat: bool = False
    awaited: Any = field(default_factory=list)
    awaited_until: datetime | None = None
    winner: int | None = None
    deadline: datetime | None = None
    woken: bool = False
    set_aside_at: datetime | None = None
    started_at: datetime | None = None
    ended_at: datetime | None = None
    to_enter: bool = False

    @property
    def expires_at(self) -> datetime:
        return datetime.max.replace(tzinfo=UTC)

    @property
    def is_over(self) -> bool:
        return self.ended_at is not None
