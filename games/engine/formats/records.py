"""A record is a whole game as JSON. `docs/records.md` describes it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Annotated, Any, Final, Literal, NamedTuple, NotRequired, Self, cast

from pydantic import Field, field_validator, model_validator
from typing_extensions import TypedDict

from games.engine.formats import CardName, ColorName, HouseRules, Seat, Shape
from games.engine.formats.moves import Postable, RecordedMove
from games.engine.rules import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    RULES_VERSION,
    Card,
    Color,
    GameEvent,
    Illegal,
    Move,
    Options,
    Position,
    apply,
    deal,
)
from games.engine.rules.cards import COLOR_OF, copies, in_deck_order

FORMAT: Final = "uno-record/1"


class ExportedMove(Postable, total=False):
    seat: int
    at: str


class ExportedLayout(TypedDict):
    hands: list[list[Card]]
    draw: list[Card]
    discard: list[Card]
    turn: int
    direction: int
    color: Color | None


class Export(TypedDict):
    """A dealt game's record, as the site writes it."""

    format: Literal["uno-record/1"]
    players: list[str]
    rules: dict[str, bool | int]
    rules_version: int
    seed: str
    dealer: int
    position: NotRequired[ExportedLayout]  # if the game began from one, and not from a deal
    moves: list[ExportedMove]


def export(
    players: list[str],
    options: Options,
    seed: str,
    dealer: int,
    moves: Iterable[Mapping[str, Any]],
    *,
    rules_version: int = RULES_VERSION,
    position: ExportedLayout | None = None,
) -> Export:
    usual = asdict(Options())
    record: Export = {
        "format": FORMAT,
        "players": players,
        "rules": {name: value for name, value in asdict(options).items() if value != usual[name]},
        "rules_version": rules_version,
        "seed": seed,
        "dealer": dealer,
        "moves": cast(list[ExportedMove], list(moves)),
    }
    return {**record, "position": position} if position else record


# Without `fail_fast`, a long list of faults would take a gigabyte to report.
SomeCards = Annotated[list[CardName], Field(min_length=1, fail_fast=True)]


class Layout(Shape):
    """Cards laid out by hand instead of dealt."""

    hands: list[SomeCards] = Field(fail_fast=True)
    draw: list[CardName] = Field(fail_fast=True)
    discard: SomeCards
    turn: Seat
    direction: Literal[1, -1] = 1
    color: ColorName | None = None

    def position(self, options: Options, seed: str, rules_version: int) -> Position:
        color = self.color or COLOR_OF[self.discard[-1]]
        if color is None:
            raise ValueError('position: a black top card needs a "color"')
        self._check_copies(options)
        return Position(
            options=options,
            seed=seed,
            hands=tuple(in_deck_order(hand) for hand in self.hands),
            draw_pile=tuple(self.draw),
            discards=tuple(self.discard),
            color=color,
            turn=self.turn,
            direction=self.direction,
            rules_version=rules_version,
        )

    def _check_copies(self, options: Options) -> None:
        for card, count in Counter(chain(*self.hands, self.draw, self.discard)).items():
            if count > (most := copies(card, options.decks)):
                raise ValueError(f"position: {count} copies of {card}, but the table has only {most}")


class StoredLayout(Layout):
    """What one of the site's own games began from. It was played with those cards, however many a deck has."""

    def _check_copies(self, options: Options) -> None:
        pass


class Step(NamedTuple):
    before: Position
    move: Move
    after: Position
    events: list[GameEvent]


@dataclass(frozen=True)
class Replay:
    position: Position
    refused: int | None = None  # the first illegal move, counted from 1
    objection: str | None = None

    def summary(self) -> dict[str, Any]:
        position = self.position
        return {
            "hands": [list(hand) for hand in position.hands],
            "hand_sizes": [len(hand) for hand in position.hands],
            "top": position.top,
            "color": position.color,
            "turn": position.turn,
            "direction": position.direction,
            "owed": position.owed,
            "drawn": position.drawn,
            "draw_size": len(position.draw_pile),
            "slap_open": position.slaps is not None,
            "silence": position.silence,
            "exposed": position.exposed,
            "winner": position.winner,
            "winners": position.winners,
            "points": position.points,
            "refused": self.refused,
        }


class Record(Shape):
    format: Literal["uno-record/1"]
    players: list[str] = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS, fail_fast=True)
    rules: HouseRules | None = None
    rules_version: int = Field(1, ge=1)
    seed: str = Field("0" * 64, pattern="^[0-9a-fA-F]{64}$")
    dealer: Seat = 0
    position: Layout | None = None
    moves: list[RecordedMove] = Field(fail_fast=True)

    @field_validator("rules", mode="before")
    @classmethod
    def _are_known(cls, rules: object) -> object:
        """A misspelled one would replay another game."""
        for name in rules if isinstance(rules, dict) else ():
            if name not in HouseRules.model_fields:
                known = ", ".join(HouseRules.model_fields)
                raise ValueError(f"unknown rule {json.dumps(name[:40])}; the rules are {known}")
        return rules

    @field_validator("rules")
    @classmethod
    def _go_together(cls, rules: HouseRules | None) -> HouseRules | None:
        return rules and rules.checked()

    @field_validator("rules_version")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version > RULES_VERSION:
            raise ValueError(f"it was played under rules version {version}, so it needs a later release")
        return version

    @model_validator(mode="after")
    def _fits_its_players(self) -> Self:
        players = len(self.players)
        if not self.options.can_deal(players):
            raise ValueError(
                f"rules.teams: {players} players do not make {self.options.teams} equal teams of 2 or more"
            )
        seats: dict[str, int | None] = {"dealer": self.dealer}
        seats |= {f"move {number}": move.seat for number, move in enumerate(self.moves, 1)}
        if self.position:
            seats["position.turn"] = self.position.turn
            if len(self.position.hands) != players:
                raise ValueError(f"position: {len(self.position.hands)} hands for {players} players")
        for key, seat in seats.items():
            if seat is not None and seat >= players:
                raise ValueError(f"{key}: no seat {seat} among {players} players, who count from 0")
        self.opening()
        return self

    @property
    def options(self) -> Options:
        return (self.rules or HouseRules()).options()

    def opening(self) -> Position:
        if self.position:
            return self.position.position(self.options, self.seed, self.rules_version)
        return deal(len(self.players), self.options, self.seed, self.dealer, self.rules_version)

    def steps_from(self, position: Position) -> Iterator[Step]:
        """From its `opening`, which a caller needs too and is spared dealing twice. Raises `Illegal`."""
        for recorded in self.moves:
            move = recorded.move()
            after, events = apply(position, move)
            yield Step(position, move, after, events)
            position = after

    def positions(self) -> list[Position]:
        """At the deal, and after each move. Raises `Illegal`."""
        opening = self.opening()
        return [opening, *(step.after for step in self.steps_from(opening))]

    def replay(self) -> Replay:
        position, made = self.opening(), 0
        try:
            for step in self.steps_from(position):
                position, made = step.after, made + 1
        except Illegal as illegal:
            return Replay(position, made + 1, illegal.code)
        return Replay(position)


class StoredRecord(Record):
    position: StoredLayout | None = None
