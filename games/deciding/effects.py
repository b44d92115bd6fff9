"""The rows that a change asks to have written, besides those of its game and its seats."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from games.rules import GameEvent, Move

NoticeKind = Literal[
    "turn", "hurry", "reflex", "timeout", "invited", "over", "full", "cancelled", "reminder", "moved", "dealt"
]
Channel = Literal["email", "push"]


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


class NoticePosted(NamedTuple):
    kind: NoticeKind
    user_id: int
    channel: Channel
    due_at: datetime


class NoticesWithdrawn(NamedTuple):
    kind: NoticeKind | None = None  # None for every kind
    user_ids: list[int] | None = None  # None for everyone


@dataclass(slots=True)
class Effects:
    moves: list[MoveMade] = field(default_factory=list)
    messages: list[MessageSent] = field(default_factory=list)
    notes: list[dict[str, Any]] = field(default_factory=list)
    notices: list[NoticePosted | NoticesWithdrawn] = field(default_factory=list)  # in order
    involved: set[int] = field(default_factory=set)  # users whom a note names, or who gave up a seat
    summoned: list[int] = field(default_factory=list)  # users whose open pages are to go to this table
