"""A table that stands still, as `solo/parts/board.html` draws it: a puzzle's, or that of a choice to try again."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.accounts.faces import Face
from games.engine.rules import Card, Color, Move, Position, Sight
from games.engine.rules.cards import Cards


class Way(NamedTuple):
    value: str  # what its button sends
    label: str
    color: Color | None
    face: Face | None  # of whoever it swaps with


class Held(NamedTuple):
    card: Card
    ways: list[Way]


class Other(NamedTuple):
    name: str
    face: Face
    size: int
    cards: Cards | None  # if they are face up
    is_on_turn: bool
    is_next: bool  # after the player
    is_partner: bool


class Board(NamedTuple):
    sight: Sight
    others: list[Other]
    pile: Cards | None  # if it is face up
    hand: list[Held]
    actions: list[Way]  # to draw, or to keep a card
    words: str  # what has just happened


class Seating(NamedTuple):
    names: Sequence[str]
    faces: Sequence[Face]

    def board(
        self,
        sight: Sight,
        moves: Sequence[Move] = (),
        value_of: Callable[[Move], str] = str,
        face_up: Position | None = None,
        words: str = "",
    ) -> Board:
        """Only those `moves` can be tapped. Without `face_up`, it has no card but those in the seat's sight."""
        assert sight.seat is not None
        players = len(sight.hand_sizes)
        seats = [seat for step in range(1, players) if (seat := (sight.seat + step) % players) not in sight.resigned]
        following = seats[0 if sight.direction == 1 else -1] if len(seats) > 1 else None
        shown: Mapping[int, Cards] = dict(enumerate(face_up.hands)) if face_up else sight.partner_hands
        others = [
            Other(
                *(self.names[seat], self.faces[seat], sight.hand_sizes[seat], shown.get(seat)),
                *(seat == sight.turn, seat == following, seat in sight.partners),
            )
            for seat in seats
        ]
        ways = {move: self._way(move, value_of(move), sight) for move in moves}
        hand = [Held(card, [way for move, way in ways.items() if move.card == card]) for card in sight.hand]
        actions = [way for move, way in ways.items() if not move.card]
        return Board(sight, others, face_up.draw_pile if face_up else None, hand, actions, words)

    def _way(self, move: Move, value: str, sight: Sight) -> Way:
        if move.do == "pass":
            return Way(value, _("Keep the card"), None, None)
        if move.do == "draw":
            return Way(value, _("Draw %(count)s") % {"count": sight.owed} if sight.owed else _("Draw"), None, None)
        if move.swap is not None:
            label = _("Both, and swap with %(name)s") if move.copies == 2 else _("Swap with %(name)s")
            return Way(value, label % {"name": self.names[move.swap]}, None, self.faces[move.swap])
        alone = _("Just this one") if sight.hand.count(move.card) > 1 else _("Keep mine")
        return Way(value, _("Both, as a pair") if move.copies == 2 else alone, move.color, None)
