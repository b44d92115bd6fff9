"""All that a decision depends on, as plain values, and the rows that it asks to have written.

The store loads each field of a `UserRow`, a `PlayerRow` and a `GameRow` from the column of that name. It saves those
of the last two that have changed. A `UserRow` is only read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple, TypeVar

from games.engine import bots, rules
from games.engine.formats.game_view import ChatPage, Status
from games.engine.formats.moves import Plan
from games.engine.formats.snapshots import Snapshot
from games.engine.formats.table_settings import TableSettings
from games.engine.timing import Limits, Rest

_Row = TypeVar("_Row")

PRESENCE = timedelta(seconds=30)  # after the last heartbeat of a visible page


@dataclass
class UserRow:
    """A table reads these fields of an account, and no others."""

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

    @property
    def last_heartbeat(self) -> datetime | None:
        """From any page that they were looking at."""
        return self.present_until and self.present_until - PRESENCE

    def is_banned(self, now: datetime) -> bool:
        return self.banned_until is not None and self.banned_until > now

    def may_play(self, now: datetime) -> bool:
        return self.is_active and not self.is_banned(now)

    def rest(self, *, with_vacation: bool = True) -> Rest:
        return Rest(self.time_zone, self.quiet_from, self.quiet_until, self.vacation_until if with_vacation else None)


@dataclass(kw_only=True)
class PlayerRow:
    """A seat. The model `Player` says what each field is for."""

    id: int | None = None  # None until it is stored
    seat: int = 0
    name: str = ""
    user: UserRow | None = None
    person: int | None = None
    bot: bots.Level | Literal[""] = ""
    personality: bots.Personality | None = None  # no column: it is the level's, unless a simulation gives another
    by_play_now: bool = False
    timeouts: int = 0
    away: bool = False
    replaced: bool = False
    ended: bool = False
    place: int | None = None
    score: int = 0
    won_series: bool = False
    head_start_ms: int = 0
    moved_before: bool = False
    order_cut: bool = False
    order_forced: bool = True
    order_uno: bool = True
    plan: Plan | None = None
    slap_ms: int | None = None
    slap_uses: int = 0
    try_offered: bool = True
    try_reveal_at: datetime | None = None
    try_revealed: bool = False
    secret_ids: Sequence[Sequence[str | None]] = field(default_factory=list)
    page_heard_at: datetime | None = None
    missed_the_end: bool = False

    def __post_init__(self) -> None:
        if self.bot and not self.personality:
            self.personality = bots.LEVELS[self.bot]

    @property
    def user_id(self) -> int | None:
        return self.user.id if self.user else None

    @property
    def key(self) -> int | str:
        """What tells who this is from one game to the next: a user's id, or a bot's name."""
        return self.person or self.name

    def has_moved(self, snapshot: Snapshot | None) -> bool:
        """By their own choice, in this game or an earlier one of its series."""
        return self.moved_before or (snapshot is not None and self.seat in snapshot.marks.first_moves)

    def with_head_start(self, ms: int, limits: Limits) -> int:
        """What a slap of theirs counts as. It is no help to a miss, or to a bot that stands in."""
        return ms if self.away or ms >= limits.missed_slap_ms else max(ms - self.head_start_ms, 0)


@dataclass(kw_only=True)
class GameRow:
    """The model `Game` says what each field is for."""

    id: int = 0
    settings: TableSettings
    created_at: datetime
    status: Status = "waiting"
    host_id: int | None = None
    group_id: int | None = None
    round_number: int | None = None
    tournament_id: int | None = None
    named_by: int | None = None
    invite: str = ""
    play_now: bool = False
    lesson: bool = False
    rival: str = ""
    waiting_since: datetime | None = None
    chat_limit: str = "free"
    with_name_only: bool = False
    slaps_of_leavers: dict[str, int] = field(default_factory=dict)
    rematch_id: int | None = None
    first_game_id: int | None = None
    seating_order: list[int | str] = field(default_factory=list)
    series_id: int | None = None
    series_number: int = 1
    series_winner: int | None = None
    next_game_at: datetime | None = None
    next_game_id: int | None = None
    rules_version: int = rules.RULES_VERSION
    seed: str = ""
    dealer: int = 0
    position: dict[str, Any] | None = None
    version: int = 0
    revision: int = 0
    has_chat: bool = False
    annulled: bool = False
    walkover: bool = False
    host_pauses: int = 0
    notes: list[dict[str, Any]] = field(default_factory=list)
    awaited: list[int] = field(default_factory=list)
    awaited_until: datetime | None = None
    winner: int | None = None
    deadline: datetime | None = None
    woken: bool = False
    set_aside_at: datetime | None = None
    started_at: datetime | None = None
    ended_at: datetime | None = None
    to_enter: bool = False

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "abandoned")

    @property
    def expires_at(self) -> datetime:
        """When it closes, should it never start."""
        since = self.settings.starts_at or self.waiting_since or self.created_at
        return since + timedelta(days=14 if self.settings.pace == "days" else 1)

    @property
    def options(self) -> rules.Options:
        return self.settings.rules.options()

    @property
    def limits(self) -> Limits:
        return self.settings.limits

    def change_settings(self, **changes: Any) -> None:
        self.settings = self.settings.replace(**changes)


@dataclass(frozen=True, slots=True)
class State:
    """A table at one moment. Threads share it, so a `Table` works on shallow copies of its rows."""

    game: GameRow
    players: Sequence[PlayerRow]
    snapshot: Snapshot | None  # None until the deal
    chat: ChatPage | None = None  # its last messages, if they were read

    def seat_of(self, user_id: int) -> PlayerRow | None:
        return next((player for player in self.players if player.user_id == user_id), None)


def copy_of(row: _Row) -> _Row:
    """`copy.copy` and `dataclasses.replace` take several times as long, and every move copies every row."""
    copy = object.__new__(type(row))
    vars(copy).update(vars(row))
    return copy


def changed_fields(before: object, after: object) -> dict[str, Any]:
    """Those in which a row differs from the one that it was copied from, with their new values."""
    old, new = vars(before), vars(after)
    if old == new:
        return {}
    return {name: value for name, value in new.items() if value is not old[name] and value != old[name]}


class MoveMade(NamedTuple):
    number: int
    move: rules.Move
    events: list[rules.GameEvent]
    own: bool
    client_id: str | None


class MessageSent(NamedTuple):
    author_id: int
    text: str
    talk: bool
    client_id: str | None
    phrase: str


class NotificationPosted(NamedTuple):
    kind: str
    user_id: int
    due_at: datetime


class NotificationsWithdrawn(NamedTuple):
    kind: str | None = None  # None for every kind
    user_ids: list[int] | None = None  # None for everyone


@dataclass(slots=True)
class Effects:
    moves: list[MoveMade] = field(default_factory=list)
    messages: list[MessageSent] = field(default_factory=list)
    notes: list[dict[str, Any]] = field(default_factory=list)
    notifications: list[NotificationPosted | NotificationsWithdrawn] = field(default_factory=list)  # in order
    involved: set[int] = field(default_factory=set)  # users whom a note names, or who gave up a seat
    summoned: list[int] = field(default_factory=list)  # users whose open pages are to go to this table
