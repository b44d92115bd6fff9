"""What a move brought about, for the log and the animations.

Each field says who may see it. One that is neither `Public` nor `Own` never leaves the server.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired, Required, TypeVar, final, get_args, get_origin

from typing_extensions import TypedDict

from games.engine.rules.cards import Card, Color


class Audience(Enum):
    NOBODY = auto()
    ITS_SEAT = auto()
    EVERYONE = auto()


_T = TypeVar("_T")
Public = Annotated[_T, Audience.EVERYONE]
Own = Annotated[_T, Audience.ITS_SEAT]

DrawReason = Literal["turn", "debt", "draw4", "slap", "talk", "catch", "timeout", "bluff"]
WinReason = Literal["last_card", "last_player", "fewest_cards"]


@final
class AtTheTable(TypedDict):
    kind: Public[Literal["reversed", "silence", "slap_opened", "reshuffled"]]


class _OfASeat(TypedDict):
    seat: Public[int]
    # A bot was playing for the seat. The table adds this, since the rules know nothing of absence.
    stand_in: NotRequired[Public[bool]]


@final
class AtASeat(_OfASeat):
    kind: Public[Literal["passed", "skipped", "slapped", "called", "timed_out", "resigned", "kept"]]


@final
class BetweenSeats(_OfASeat):
    kind: Public[Literal["swapped", "caught"]]
    target: Public[int]


@final
class Challenged(_OfASeat):
    kind: Public[Literal["challenged"]]
    target: Public[int]
    bluff: Public[bool]


@final
class Landed(_OfASeat):
    kind: Public[Literal["played", "cut"]]
    card: Public[Card]
    count: Public[int]
    color: NotRequired[Public[Color]]  # named with a black card
    target: NotRequired[Public[int]]  # whose turn a cut took
    planned: NotRequired[Own[bool]]  # the table adds this, like `stand_in`


@final
class Drew(_OfASeat):
    kind: Public[Literal["drew"]]
    count: Public[int]
    why: Public[DrawReason]
    cards: NotRequired[Own[list[Card]]]


@final
class Owes(_OfASeat):
    kind: Public[Literal["owes"]]
    count: Public[int]


@final
class SlapLost(_OfASeat):
    kind: Public[Literal["slap_lost"]]
    times: Public[list[int | None]]  # by seat
    lot: Public[bool]


@final
class Won(_OfASeat):
    kind: Public[Literal["won"]]
    why: Public[WinReason]
    lot: Public[bool]
    winners: NotRequired[Public[list[int]]]  # with teams


GameEvent = AtTheTable | AtASeat | BetweenSeats | Challenged | Landed | Drew | Owes | SlapLost | Won


def fields_of(event_type: type) -> Iterator[tuple[str, Any, Audience]]:
    """Each field's name, its type, and who may see it."""
    for name, declared in event_type.__annotations__.items():
        origin: object = get_origin(declared)
        hint = get_args(declared)[0] if origin is NotRequired else declared
        shape, audience = get_args(hint) if get_origin(hint) is Annotated else (hint, Audience.NOBODY)
        yield name, shape, audience


TYPE_OF = {kind: each for each in get_args(GameEvent) for kind in get_args(get_args(each.__annotations__["kind"])[0])}

if TYPE_CHECKING:
    Kind = str
    Event = GameEvent
else:
    # The union laid flat, with every field but `kind` optional. It is how events are stored, and the API's schema.
    Kind = Literal[tuple(TYPE_OF)]
    _shapes = {}
    for _name, _shape, _ in (field for each in get_args(GameEvent) for field in fields_of(each)):
        _shapes.setdefault(_name, []).append(_shape)
    _flat = {name: reduce(or_, shapes) for name, shapes in _shapes.items()}
    Event = TypedDict("Event", _flat | {"kind": Required[Kind]}, total=False)
