from collections.abc import Callable
from dataclasses import replace

from games.rules.cards import Card, Cards, in_deck_order
from games.rules.chance import shuffled
from games.rules.events import DrawReason, GameEvent, WinReason
from games.rules.position import Position


class Draft:
    """The next position while a move is being made, and the handling of cards that all moves share."""

    def __init__(self, position: Position) -> None:
        self.position = replace(position)
        self.events: list[GameEvent] = []

    def tell(self, event: GameEvent) -> None:
        self.events.append(event)

    def set_hand(self, seat: int, hand: Cards) -> None:
        """Any change to a hand makes the table forget its UNO call."""
        position = self.position
        position.hands = (*position.hands[:seat], hand, *position.hands[seat + 1 :])
        if seat in position.called:
            position.called = tuple(other for other in position.called if other != seat)

    def draw(self, seat: int, count: int, why: DrawReason) -> Cards:
        """Give the seat that many cards, or as many as there are."""
        return self._give(seat, tuple(card for _ in range(count) if (card := self._take())), why)

    def draw_until(self, seat: int, is_wanted: Callable[[Card], bool]) -> Cards:
        cards: Cards = ()
        while not (cards and is_wanted(cards[-1])) and (card := self._take()):
            cards += (card,)
        return self._give(seat, cards, "turn")

    def _take(self) -> Card | None:
        position = self.position
        if not position.draw_pile:
            position.empty_draws += 1
            self._rebuild_draw_pile()
        top, position.draw_pile = position.draw_pile[:1], position.draw_pile[1:]
        return top[0] if top else None

    def _give(self, seat: int, cards: Cards, why: DrawReason) -> Cards:
        position = self.position
        if cards:
            self.set_hand(seat, in_deck_order(position.hands[seat] + cards))
        self.tell({"kind": "drew", "seat": seat, "count": len(cards), "why": why, "cards": list(cards)})
        return cards

    def pass_turn(self, seat: int) -> None:
        position = self.position
        position.turn = position.seat_after(seat)
        position.owed, position.drawn, position.draw4, position.cuttable = 0, None, None, False

    def lot(self, seats: list[int]) -> int:
        """One of the seats, given in rising order. A lot of one uses up no shuffle."""
        if len(seats) == 1:
            return seats[0]
        return shuffled(seats, self.position.seed, self._next_shuffle())[0]

    def win(self, seat: int, why: WinReason, *, lot: bool = False) -> None:
        position = self.position
        position.winner = seat
        position.turn = position.drawn = position.draw4 = position.slaps = None
        position.owed, position.silence, position.cuttable = 0, False, False
        self.tell({"kind": "won", "seat": seat, "why": why, "lot": lot})

    def _rebuild_draw_pile(self) -> None:
        position = self.position
        if under := position.discards[:-1]:
            position.draw_pile = shuffled(in_deck_order(under), position.seed, self._next_shuffle())
            position.discards = (position.top,)
            self.tell({"kind": "reshuffled"})

    def _next_shuffle(self) -> int:
        self.position.shuffles += 1
        return self.position.shuffles - 1
