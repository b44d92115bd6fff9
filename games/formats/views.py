"""The view: all that one person may know of a game. Times are ISO 8601."""

from typing import Any, Literal

from typing_extensions import TypedDict

from games.bots import Level
from games.formats.snapshots import Entry
from games.rules import Card, Color
from games.timing import Pace

Status = Literal["waiting", "playing", "paused", "finished", "abandoned"]

Soon = TypedDict("Soon", {"move": dict[str, Any], "from": str})


class SeatView(TypedDict):
    name: str
    cards: int
    exposed: bool
    resigned: bool
    slapped: bool
    away: bool
    bot: bool
    level: Level | None


class Window(TypedDict):
    kind: Literal["slap", "cut"]
    closes_at: str


class ChatLine(TypedDict):
    number: int
    seat: int | None
    name: str
    text: str
    at: str
    talk: bool


class Settings(TypedDict):
    pace: Pace
    seats: int
    public: bool
    start_when_full: bool
    rules: dict[str, bool | int]
    turn_seconds: float
    slap_seconds: float
    cut_seconds: float
    abandon_seconds: float


class Piles(TypedDict):
    top: Card | None
    color: Color | None
    turn: int | None
    direction: int
    owed: int
    draw_size: int
    silence: bool
    winner: int | None


class CommonView(Settings, Piles):
    """The part that is the same for everyone."""

    id: int
    version: int
    now: str
    status: Status
    host: int | None
    players: list[SeatView]
    window: Window | None
    turn_ends_at: str | None
    chat: list[ChatLine]
    seed_hash: str | None
    seed: str | None
    rematch: int | None


class OwnView(TypedDict):
    """The part that depends on who looks."""

    seat: int | None
    invite: str | None
    hand: list[Card]
    drawn: Card | None
    legal: list[dict[str, Any]]
    soon: list[Soon]
    why_not: dict[Card, str]
    log: list[Entry]


class View(CommonView, OwnView):
    pass


class Page(TypedDict):
    items: list[View]
    next: str | None


class Refusal(TypedDict):
    error: str
    message: str
