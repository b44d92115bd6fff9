"""All that a decision depends on, and the rows that it asks to have written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from games.engine import bots, rules
from games.engine.formats.game_view import ChatPage
from games.engine.formats.snapshots import Snapshot
from games.engine.rules import GameEvent, Move
from games.engine.timing import Limits, Rest

_Row = TypeVar("_Row")

PRESENCE = timedelta(seconds=30)  # after the last heartbeat of a visible page

NotificationKind = Literal[
    "turn", "hurry", "reflex", "timeout", "invited", "over", "full", "cancelled", "reminder", "moved", "dealt"
]
Channel = Literal["email", "push"]


class UserRow(Protocol):
    """A table reads these fields of an account, and no others."""

    id: int
    username: str
    is_active: bool
    name_only: bool
    avatar: str
    avatar_color: str
    banned_until: datetime | None
    muted_until: datetime | None
    time_zone: str
    quiet_from: int
    quiet_until: int
    vacation_until: datetime | None
    present_until: datetime | None


class PlayerRow(Protocol):
    seat: int
    name: str
    user_id: int | None
    timeouts: int
    away: bool
    replaced: bool
    ended: bool
    place: int | None
    score: int
    order_cut: bool
    order_forced: bool
    order_uno: bool
    plan: Any
    slap_ms: int | None
    slap_uses: int
    try_offered: bool
    try_reveal_at: datetime | None
    try_revealed: bool
    secret_ids: Any
    page_heard_at: datetime | None
    missed_the_end: bool

    @property
    def user(self) -> UserRow | None: ...

    @property
    def personality(self) -> bots.Personality | None:
        """A bot's."""


class GameRow(Protocol):
    id: int
    status: str
    pace: str
    public: bool
    seats: int
    host_id: int | None
    starts_at: datetime | None
    waiting_since: datetime | None
    with_name_only: bool
    lesson: bool
    chat_mode: str
    slaps_of_leavers: Any
    series: Any
    series_winner: int | None
    next_game_at: datetime | None
    rules_version: int
    seed: str
    dealer: int
    position: Any
    version: int
    notes: Any
    has_chat: bool
    awaited: Any
    awaited_until: datetime | None
    winner: int | None
    deadline: datetime | None
    woken: bool
    set_aside_at: datetime | None
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    to_enter: bool

    @property
    def is_over(self) -> bool: ...

    @property
    def expires_at(self) -> datetime: ...

    @property
    def options(self) -> rules.Options: ...

    @property
    def limits(self) -> Limits: ...


@dataclass(frozen=True, slots=True)
class State:
    """A table at one moment. Threads share it, so a `Table` works on shallow copies of its rows."""

    game: GameRow
    players: Sequence[PlayerRow]
    snapshot: Snapshot | None  # None until the deal
    chat: ChatPage | None = None  # its last messages, if they were read


def rest_of(user: UserRow, *, with_vacation: bool = True) -> Rest:
    return Rest(user.time_zone, user.quiet_from, user.quiet_until, user.vacation_until if with_vacation else None)


def last_heartbeat(user: UserRow) -> datetime | None:
    """From any page that they were looking at."""
    return user.present_until and user.present_until - PRESENCE


def copy_of(row: _Row) -> _Row:
    """`copy.copy` takes a model instance through pickling's machinery, which would be a tenth of a move."""
    copy = object.__new__(type(row))
    vars(copy).update(vars(row))
    return copy


def changed_fields(before: object, after: object) -> dict[str, Any]:
    """Those in which a row differs from the one that it was copied from, with their new values."""
    old, new = vars(before), vars(after)
    if old == new:
        return {}
    return {name: value for name, value in new.items() if value != old.get(name) and name[0] != "_"}


class MoveMade(NamedTuple):
    number: int
    move: Move
    events: list[GameEvent]
    own: bool
    client_id: str | None


class MessageSent(NamedTuple):
    author_id: int
    text: str
    talk: bool
    client_id: str | None
    phrase: str


class NotificationPosted(NamedTuple):
    kind: NotificationKind
    user_id: int
    channel: Channel
    due_at: datetime


class NotificationsWithdrawn(NamedTuple):
    kind: NotificationKind | None = None  # None for every kind
    user_ids: list[int] | None = None  # None for everyone


@dataclass(slots=True)
class Effects:
    moves: list[MoveMade] = field(default_factory=list)
    messages: list[MessageSent] = field(default_factory=list)
    notes: list[dict[str, Any]] = field(default_factory=list)
    notifications: list[NotificationPosted | NotificationsWithdrawn] = field(default_factory=list)  # in order
    involved: set[int] = field(default_factory=set)  # users whom a note names, or who gave up a seat
    summoned: list[int] = field(default_factory=list)  # users whose open pages are to go to this table
