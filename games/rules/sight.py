"""The one place that decides what a seat may know. Pages, sockets, the API and bots all look through it."""

from collections.abc import Iterable
from dataclasses import dataclass

from games.rules.cards import Card, Cards, Color
from games.rules.events import Event
from games.rules.legality import legal_moves, play_objection
from games.rules.moves import Move
from games.rules.options import Options
from games.rules.position import Position


@dataclass(frozen=True, slots=True, kw_only=True)
class Sight:
    seat: int | None  # None for a spectator
    hand: Cards
    drawn: Card | None
    legal: list[Move]

    options: Options
    hand_sizes: list[int]
    exposed: list[int]
    resigned: tuple[int, ...]
    slapped: list[int]
    top: Card
    color: Color
    turn: int | None
    direction: int
    owed: int
    draw_size: int
    silence: bool
    winner: int | None


def see(position: Position, seat: int | None) -> Sight:
    return Sight(
        seat=seat,
        hand=() if seat is None else position.hands[seat],
        drawn=position.drawn if seat == position.turn else None,
        legal=[] if seat is None else legal_moves(position, seat),
        options=position.options,
        hand_sizes=[len(hand) for hand in position.hands],
        exposed=position.exposed,
        resigned=position.resigned,
        slapped=position.slapped,
        top=position.top,
        color=position.color,
        turn=position.turn,
        direction=position.direction,
        owed=position.owed,
        draw_size=len(position.draw_pile),
        silence=position.silence,
        winner=position.winner,
    )


def see_events(events: Iterable[Event], seat: int | None) -> list[Event]:
    """The events with everyone else's drawn cards taken out."""
    return [_face_down(event) if "cards" in event and event["seat"] != seat else event for event in events]


def why_not(position: Position, seat: int) -> dict[Card, str]:
    """The objection to playing each card of the seat's hand that cannot be played."""
    return {card: code for card in position.hands[seat] if (code := play_objection(position, seat, card))}


def _face_down(event: Event) -> Event:
    hidden = event.copy()
    del hidden["cards"]
    return hidden
