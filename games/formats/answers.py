"""What the API answers with, besides a view or a record. Times are ISO 8601, and `next` is the next page's address."""

from typing import Literal

from typing_extensions import TypedDict

from games.formats.snapshots import Entry
from games.formats.views import ChatLine, Note, Piles, Settings, Status, View
from games.rules import Card
from games.timing import Pace

Outcome = Literal["won", "lost", "none"]


class GamesPage(TypedDict):
    items: list[View]
    next: str | None


class PastMove(Entry):
    version: int
    at: str


class Happenings(TypedDict):
    """What the caller's seat saw after one version, up to `version`."""

    version: int
    moves: list[PastMove]
    chat: list[ChatLine]
    notes: list[Note]
    next: str | None


class Scene(Entry):
    """The table after one move, as the caller's seat saw it."""

    lines: list[str]  # the move in words
    table: Piles
    hand: list[Card]
    cards: list[int]  # by seat
    exposed: list[int]
    resigned: list[int]


class Playback(TypedDict):
    scenes: list[Scene]  # the first is the table before them all, and has no events


class ChatPage(TypedDict):
    items: list[ChatLine]  # oldest first
    older_chat: int | None  # the `before` of the page that is older still


class Outline(Settings):
    """A table, as seen by someone who has not sat down."""

    id: int
    status: Status
    players: list[str]


class Lobby(TypedDict):
    open: list[Outline]
    running: list[Outline]
    playing: int  # how many people have a game under way


class Invited(TypedDict):
    sender: str
    guest: str
    table: Outline


class Wins(TypedDict):
    name: str
    wins: int


class Me(TypedDict):
    name: str
    avatar: str
    avatar_color: str
    name_only: bool  # the account has neither a password nor a confirmed email
    must_rename: bool  # a moderator has asked for a new name
    awaited_in: list[int]  # games, the most urgent first
    blocked: list[str]
    vacation_until: str | None
    vacation_days_left: int


class Counts(TypedDict):
    cuts: int
    cuts_suffered: int
    catches: int
    catches_suffered: int


class PastGame(Counts):
    """How one game went for one person."""

    game: int
    pace: Pace
    ended_at: str
    players: list[str]
    winner: int | None
    stand_in_won: bool
    outcome: Outcome
    place: int
    slaps: list[int]
    rating: int | None
    rating_change: int | None


class Moment(TypedDict):
    move: int
    words: str


class GameResult(TypedDict):
    """What an ended game meant for the caller."""

    entered: bool  # until it is, a moment after its last move, the rating is not known
    rating: int | None  # null in a game that was not rated
    rating_change: int | None
    best_moment: Moment | None
    rematch: Literal["open", "yours", "to_watch", "missed"] | None  # the last three once it has been dealt


class HistoryPage(TypedDict):
    items: list[PastGame]
    next: str | None


class Figures(Counts):
    """One person at one pace."""

    name: str
    pace: Pace
    rating: int | None
    provisional: bool
    games: int
    rated_games: int
    wins: int
    streak: int
    best_streak: int
    best_slap: int | None
    median_slap: int | None


class HeadToHead(TypedDict):
    """From the caller's side."""

    games: int
    ahead: int
    behind: int


class Profile(TypedDict):
    name: str
    avatar: str
    avatar_color: str
    standings: list[Figures]
    head_to_head: HeadToHead | None
