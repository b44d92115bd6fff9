"""The one place that decides what a seat may know. Pages, sockets, the API and bots all look through it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from games.engine.rules.cards import Card, Cards, Color
from games.engine.rules.events import TYPE_OF, Audience, GameEvent, fields_of
from games.engine.rules.legality import Objection, legal_moves, play_objection, turn_objection
from games.engine.rules.options import Options
from games.engine.rules.position import Move, Position


@dataclass(slots=True, kw_only=True)  # frozen, it would be slower to make, and each move makes several
class Sight:
    seat: int | None  # None for a spectator
    hand: Cards
    drawn: Card | None
    legal: list[Move]
    partner_hands: dict[int, Cards]  # by seat, where they are open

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
    winners: list[int]
    points: int | None = None
    draw4: tuple[int, Color] | None = None  # who played one that may be challenged, and on which colour

    @property
    def partners(self) -> list[int]:
        """Those who are still playing."""
        seats = (seat for seat in range(len(self.hand_sizes)) if seat not in self.resigned)
        return [seat for seat in seats if self.seat is not None and self.options.are_partners(self.seat, seat)]


def see(position: Position, seat: int | None) -> Sight:
    return Sight(
        seat=seat,
        hand=() if seat is None else position.hands[seat],
        drawn=position.drawn if seat == position.turn else None,
        legal=[] if seat is None else legal_moves(position, seat),
        partner_hands=_partner_hands(position, seat) if position.options.open_partners else {},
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
        winners=[] if position.winner is None else position.winners,
        points=position.points,
        draw4=(position.draw4.seat, position.draw4.on_color) if position.draw4 else None,
    )


def _partner_hands(position: Position, seat: int | None) -> dict[int, Cards]:
    if seat is None or seat in position.resigned:
        return {}
    return {other: hand for other, hand in enumerate(position.hands) if position.options.are_partners(seat, other)}


def see_events(events: Iterable[GameEvent], seat: int | None) -> list[GameEvent]:
    """The events with only those fields that the seat may see."""
    seen = []
    for event in events:
        shown = _SHOWN[event["kind"], seat is not None and event.get("seat") == seat]
        seen.append(event if event.keys() <= shown else _only(shown, event))
    return seen


def why_not(position: Position, seat: int) -> dict[Card, Objection]:
    """The objection to playing each card of the seat's hand that cannot be played."""
    if code := turn_objection(position, seat):
        return dict.fromkeys(position.hands[seat], code)
    return {card: code for card in position.hands[seat] if (code := play_objection(position, seat, card))}


def _only(names: set[str], event: GameEvent) -> GameEvent:
    return cast(GameEvent, {name: value for name, value in event.items() if name in names})


# By an event's kind, and by whether it is about the seat that looks.
_SHOWN = {
    (kind, is_own): {name for name, _, audience in fields_of(event_type) if audience in audiences}
    for kind, event_type in TYPE_OF.items()
    for is_own, audiences in [(False, [Audience.EVERYONE]), (True, [Audience.EVERYONE, Audience.ITS_SEAT])]
}
