"""What a move brought about, for the log and the animations."""

from typing import Literal, Required

# pydantic, which describes events in the API's schema, needs this TypedDict before Python 3.12.
from typing_extensions import TypedDict

from games.rules.cards import Card, Color

Kind = Literal[
    "played",  # seat, card, count, and color for a black card
    "cut",  # the same, and target: whose turn it took
    "drew",  # seat, count, why, and cards
    "passed",  # seat
    "skipped",  # seat
    "reversed",
    "owes",  # seat, count
    "swapped",  # seat, target
    "silence",
    "slap_opened",
    "slapped",  # seat
    "slap_lost",  # seat, times, lot
    "called",  # seat
    "caught",  # seat, target
    "timed_out",  # seat
    "resigned",  # seat
    "reshuffled",
    "won",  # seat, why, lot
]
DrawReason = Literal["turn", "debt", "draw4", "slap", "talk", "catch", "timeout"]
WinReason = Literal["last_card", "last_player", "fewest_cards"]


class Event(TypedDict, total=False):
    """`cards` is for the eyes of `seat` alone; everything else is public."""

    kind: Required[Kind]
    seat: int
    target: int
    card: Card
    count: int
    color: Color
    why: DrawReason | WinReason
    times: list[int | None]
    lot: bool
    cards: list[Card]
    stand_in: bool  # a bot was playing for `seat`; the table adds this, since the rules know nothing of absence
