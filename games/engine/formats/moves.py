"""Moves as JSON: in a record, where they have a seat, and from a client, where they do not."""

from typing import Annotated, Any, Literal, NotRequired, Required, Self, cast

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from games.engine.formats import AnyCase, CardName, ColorName, Request, Seat, Shape
from games.engine.rules import Card, Color
from games.engine.rules.position import NO_SEAT, Move, Verb

MAX_PLAN_NUMBER = 1000  # an entry is stored even if the rules would refuse it


class _MoveKeys(Shape):
    do: Verb
    card: CardName | None = Field(None, description="For `play` and `cut`")
    count: int = Field(1, ge=1, description="2 for a pair")
    color: ColorName | None = Field(None, description="For a black card, and only for one")
    swap: Seat | None = Field(None, description="With a 0: the seat to swap hands with")
    uno: bool = Field(False, description="Call UNO with this move")
    ms: int | None = Field(None, ge=0, description="For `slap`: the reaction time")
    target: Seat | None = Field(None, description="For `catch`: the exposed seat")

    @model_validator(mode="after")
    def _has_what_its_verb_needs(self) -> Self:
        if self.do in ("play", "cut") and self.card is None:
            raise ValueError(f'a {self.do} needs a "card"')
        if self.do == "catch" and self.target is None:
            raise ValueError('a catch needs a "target"')
        return self

    def by(self, seat: int) -> Move:
        """The move for the rules, without the keys that mean nothing to its verb."""
        match self.do:
            case "play" | "cut":
                return Move(self.do, seat, self.card or "", self.count, self.color, self.swap, self.uno)
            case "slap":
                return Move("slap", seat, ms=self.ms)
            case "catch":
                return Move("catch", seat, target=self.target)
            case "close":
                return Move("close")
        return Move(self.do, seat)


class ClientMove(_MoveKeys):
    """`timeout`, `close` and `talk` are the server's to log."""

    do: Annotated[Literal["play", "cut", "draw", "slap", "uno", "catch", "resign", "pass", "challenge"], AnyCase]


class RecordedMove(_MoveKeys):
    do: Annotated[Verb, AnyCase]
    seat: Seat | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.seat is None and self.do != "close":
            raise ValueError(f'a {self.do} needs a "seat"')
        if self.ms is None and self.do == "slap":
            raise ValueError('a slap needs its "ms"')
        return self

    def move(self) -> Move:
        return self.by(NO_SEAT if self.seat is None else self.seat)


class Postable(TypedDict, total=False):
    """A move, ready to post."""

    do: Required[Verb]
    card: Card
    count: int
    color: Color
    swap: int
    uno: bool
    ms: int
    target: int


class PlanEntry(TypedDict):
    """A play without `do`."""

    card: Card
    count: NotRequired[int]
    color: NotRequired[Color]
    swap: NotRequired[int]


class Plan(TypedDict):
    moves: list[PlanEntry]
    call_me: NotRequired[bool]
    hand_back: NotRequired[bool]
    refill: NotRequired[bool]


class SentEntry(Request):
    card: CardName
    count: int = Field(1, ge=1, le=MAX_PLAN_NUMBER, description="2 for a pair")
    color: ColorName | None = Field(None, description="For a black card")
    swap: Seat | None = Field(
        None, le=MAX_PLAN_NUMBER, description="With a 0: the seat to swap with, if it holds fewer"
    )

    def by(self, seat: int) -> Move:
        return Move("play", seat, self.card, self.count, self.color, self.swap)


def plan_entry(play: Move) -> PlanEntry:
    return cast(PlanEntry, {key: value for key, value in postable(play).items() if key != "do"})


def planned_play(entry: PlanEntry, seat: int) -> Move:
    return Move("play", seat, entry["card"], entry.get("count", 1), entry.get("color"), entry.get("swap"))


def postable(move: Move) -> Postable:
    """The move as a client would post it."""
    keys = {
        "do": move.do,
        "card": move.card or None,
        "count": move.copies if move.copies != 1 else None,
        "color": move.color,
        "swap": move.swap,
        "uno": move.uno or None,
        "ms": move.ms,
        "target": move.target,
    }
    return cast(Postable, {key: value for key, value in keys.items() if value is not None})


def logged(move: Move) -> dict[str, Any]:
    """The move as a record holds it."""
    return {**postable(move)} if move.seat == NO_SEAT else {"seat": move.seat, **postable(move)}
