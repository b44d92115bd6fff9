"""The view: all that one person may know of a game. Times are ISO 8601."""

from typing import TYPE_CHECKING, Literal, NotRequired

from typing_extensions import TypedDict

from games.engine.bots import Level
from games.engine.formats.moves import Plan, PlanEntry, Postable
from games.engine.formats.requests import ChatMode, Phrase
from games.engine.formats.snapshots import Entry, PausedBy
from games.engine.formats.table_settings import TableSettings
from games.engine.rules import Card, Color, Options
from games.engine.timing import Pace

Status = Literal["waiting", "playing", "paused", "finished", "abandoned"]

NoteKind = Literal[
    "invited",
    "declined",
    "away",
    "back",
    "paused",
    "resumed",
    "pause_over",
    "more_time",
    "moderated",
    "hosts",
    "changed",
    "too_few",
]

LessonTopic = Literal["nine", "slap", "cut", "stack", "silence", "swap", "uno", "call", "win", "watch", "done"]

HandedBack = Literal["one_card", "debt", "unattended"]

Soon = TypedDict("Soon", {"move": Postable, "from": str})


class SeatView(TypedDict):
    name: str
    avatar: str  # an animal. No two seats have the same animal in the same colour
    avatar_color: str
    cards: int
    exposed: bool
    resigned: bool
    slapped: bool
    away: bool
    bot: bool
    level: Level | None
    vacation_until: str | None
    head_start_ms: int  # taken off each slap of theirs
    team: int | None  # from 0; null with no teams
    place: int | None  # once the game is over
    score: NotRequired[int]  # in a series


class PauseView(TypedDict):
    name: str | None  # the host's, if they made it
    since: str
    until: str | None  # a host's pause then lifts, and one for absence abandons the game
    liftable_from: str | None  # by any player


class Window(TypedDict):
    kind: Literal["slap", "cut", "reflex"]
    closes_at: str


class Note(TypedDict):
    """Something that happened at the table and is no move."""

    kind: NoteKind
    name: str  # who did it
    other: str  # to whom
    seconds: float
    action: str  # what a moderator did
    version: int
    after: int  # a move's number


class Orders(TypedDict):
    cut: bool
    forced: bool
    uno: bool


class ChatLine(TypedDict):
    number: int
    seat: int | None
    name: str
    text: str  # a set phrase's is in the reader's language
    phrase: Phrase | None
    at: str
    talk: bool


class Reaction(TypedDict):
    """A bot's, to the last move. It is not kept in the chat."""

    seat: int
    phrase: Phrase
    after: int  # that move's number


if TYPE_CHECKING:
    TableRules = dict[str, bool | int]
else:
    TableRules = TypedDict("TableRules", Options.__annotations__)


class Series(TypedDict):
    """It has one of the first two keys. The rest are only in a view."""

    points: NotRequired[int]
    wins: NotRequired[int]
    number: NotRequired[int]  # of this game, from 1
    scores: NotRequired[dict[str, int]]  # by name, with this game's once it has ended
    winner: NotRequired[str | None]  # as in `scores`
    winner_seat: NotRequired[int | None]
    winner_seats: NotRequired[list[int]]  # with the winner's partners
    next: NotRequired[int | None]  # the following game, once it is dealt
    next_at: NotRequired[str | None]  # until then


class _ShownSettings(TypedDict):
    """Those that a view shows in another form than they are sent in, or that the site's own code reads from it."""

    name: str | None
    pace: Pace
    seats: int
    starts_at: str | None  # until the deal
    rules: TableRules
    series: Series | None
    turn_seconds: float
    slap_seconds: float
    cut_seconds: float
    abandon_seconds: float
    reflex_slap: bool
    chat_mode: ChatMode  # the strictest of the table's, its group's and the site's


if TYPE_CHECKING:
    Settings = _ShownSettings
else:
    _declared = {name: field.annotation for name, field in TableSettings.model_fields.items()}
    Settings = TypedDict("Settings", _declared | _ShownSettings.__annotations__)


class Piles(TypedDict):
    top: Card | None
    color: Color | None
    turn: int | None
    direction: int
    owed: int
    draw_size: int
    silence: bool
    winner: int | None
    winners: list[int]  # with the winner's partners who have not resigned


class Clocks(TypedDict):
    window: Window | None
    turn_ends_at: str | None
    resting_until: str | None
    paused_by: PausedBy | None
    pause: PauseView | None
    pauses_left: int | None  # the host's; null where there is no limit


class CommonView(Settings, Piles, Clocks):
    """The part that is the same for everyone."""

    id: int
    version: int
    now: str
    status: Status
    host: int | None
    players: list[SeatView]
    awaited: list[int]  # the seats of the people who can move the game on
    chat: list[ChatLine]
    older_chat: int | None  # the `before` that reads on from `chat`, if there is more
    reaction: Reaction | None
    notes: list[Note]
    seed_hash: str | None
    seed: str | None
    rematch: int | None
    group: int | None  # whose members may watch
    round: int | None  # its number in that group; null in a rematch and in a tournament
    tournament: int | None
    points: int | None  # what the game is worth, once it is won
    annulled: bool
    walkover: bool
    lesson: LessonTopic | None  # what a first lesson is at; null in any other game


class PartnerHand(TypedDict):
    seat: int
    hand: list[Card]


class OwnView(TypedDict):
    """The part that depends on who looks."""

    seat: int | None
    invite: str | None
    hand: list[Card]
    partner_hands: list[PartnerHand]  # with `open_partners`
    drawn: Card | None
    legal: list[Postable]
    soon: list[Soon]
    why_not: dict[Card, str]
    log: list[Entry]
    orders: Orders | None
    reflex: Literal["ready", "wait", "go"] | None
    slap_ahead_ms: int | None  # the time of the last try
    slap_ahead_counts_ms: int | None  # what it would count as at the next 9
    plan: Plan | None
    handed_back: HandedBack | None  # why the plan leaves this turn to its player
    plannable: list[PlanEntry]  # every entry that the hand allows, where a plan can be made
    talk_costs: bool  # whether a message would cost a card now
    muted_until: str | None
    timeouts: int  # in a row
    has_moved: bool  # by their own choice, in this game or an earlier one of its series


class View(CommonView, OwnView):
    pass


class Refusal(TypedDict):
    error: str
    message: str


class ChatPage(TypedDict):
    items: list[ChatLine]  # oldest first
    older_chat: int | None  # the `before` of the page that is older still
