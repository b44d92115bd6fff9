"""What a bot remembers: the cards that have gone, and what each hand has shown.

It is fed one seat's sight and that seat's share of the events, and no more.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal, Self, cast

from games.engine.rules import Card, Color, GameEvent, Position, Sight, see, see_events
from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF, Cards, full_deck
from games.engine.rules.position import NO_SEAT

Suit = Color | Literal["black"]

ONLOOKER = NO_SEAT  # whose memory of a game in teams serves all who keep none of their own
TRUST_IN_A_FREE_DRAW = 0.9  # few people draw when they could play


def suit_of(card: Card) -> Suit:
    return COLOR_OF[card] or "black"


_SUITS_AND_RANKS = {*map(suit_of, RANK_OF), *RANK_OF.values()}


def shares_of(cards: Counter[Card]) -> dict[str, float]:
    """The share of those cards that each suit has, and each rank."""
    shares: dict[str, float] = dict.fromkeys(_SUITS_AND_RANKS, 0)
    total = cards.total()
    for card, copies in cards.items():
        shares[suit_of(card)] += copies / total
        shares[RANK_OF[card]] += copies / total
    return shares


@dataclass(frozen=True, slots=True)
class Clues:
    """About one hand. They follow it through swaps."""

    known: Cards = ()  # seen while the hand was one's own
    lacked: dict[Suit, int] = field(default_factory=dict)  # and the most cards of that suit that it can hold by now
    holds_drawn: bool = False  # which goes straight down unless it is kept, and so is counted in none of these
    shunned: dict[Suit, int] = field(default_factory=dict)  # like `lacked`, from draws that may have been by choice

    def chance_of_none(self, size: int, suit: Suit, share: float) -> float:
        """Of a suit in a hand of that size, where that share of the unseen cards is of the suit."""
        if any(suit_of(card) == suit for card in self.known):
            return 0
        unknown = size - len(self.known)
        at_most = min(unknown, self.lacked.get(suit, unknown))
        sure, likely = ((1 - share) ** n for n in (at_most, min(at_most, self.shunned.get(suit, unknown))))
        return sure + TRUST_IN_A_FREE_DRAW * (likely - sure)

    def after_drawing(self, count: int) -> Self:
        lacked, shunned = ({suit: most + count for suit, most in each.items()} for each in (self.lacked, self.shunned))
        return replace(self, lacked=lacked, shunned=shunned)

    def after_a_turns_draw(self, before: Sight, seat: int) -> Self:
        """It proves that nothing fitted only where whoever can play must, and not of a last card that is held back."""
        options = before.options
        black_fits = before.top not in BLACK or options.black_on_black
        suits: list[Suit] = [before.color, "black"] if black_fits else [before.color]
        if options.number_finish and before.hand_sizes[seat] == 1:
            return self
        return (
            replace(self, shunned=self.shunned | dict.fromkeys(suits, 0))
            if options.free_draw
            else self.after_lacking(*suits)
        )

    def after_lacking(self, *suits: Suit) -> Self:
        return replace(self, lacked=self.lacked | dict.fromkeys(suits, 0))

    def after_playing(self, card: Card, count: int) -> Self:
        known, lacked, shunned = list(self.known), dict(self.lacked), dict(self.shunned)
        for _ in range(count - self.holds_drawn):
            if card in known:
                known.remove(card)
                continue
            suit = suit_of(card)
            if lacked.get(suit):
                lacked[suit] -= 1
            if most := shunned.pop(suit, 0):  # if it was none, that draw was by choice after all
                shunned[suit] = most - 1
        return type(self)(tuple(known), lacked, shunned=shunned)


NO_CLUES = Clues()


@dataclass(frozen=True, slots=True)
class Memory:
    buried: Cards = ()  # seen to go under the top card since the last reshuffle
    clues: dict[int, Clues] = field(default_factory=dict)  # by seat, about the others

    def about(self, seat: int) -> Clues:
        return self.clues.get(seat, NO_CLUES)

    def with_open_hands(self, sight: Sight) -> Self:
        return replace(self, clues=self.clues | {seat: Clues(hand) for seat, hand in sight.partner_hands.items()})

    def unseen(self, sight: Sight) -> Counter[Card]:
        """The cards that are in the draw pile or in the unknown part of a hand."""
        known = (card for clues in self.clues.values() for card in clues.known)
        return Counter(full_deck(sight.options.decks)) - Counter((sight.top, *sight.hand, *self.buried, *known))

    def after(self, before: Sight, events: list[GameEvent]) -> Self:
        """Take in one move, given the table as it stood and what the move brought about."""
        memory = self.foreseeing(before, events)
        memory.clues.pop(ONLOOKER if before.seat is None else before.seat, None)
        return memory

    def foreseeing(self, before: Sight, events: list[GameEvent]) -> Self:
        """As `after`, and with clues to its own hand, in which it has yet to see what the move brings."""
        own = ONLOOKER if before.seat is None else before.seat
        buried, clues = self.buried, self.with_open_hands(before).clues | {own: Clues(before.hand)}
        for event in events:
            seat = cast(int, event.get("seat", own))
            hand = clues.get(seat, NO_CLUES)
            match event["kind"]:
                case "played" | "cut":
                    buried += (before.top, *[event["card"]] * (event["count"] - 1))
                    clues[seat] = hand.after_playing(event["card"], event["count"])
                case "drew" if event["why"] == "turn":
                    passed = any(other["kind"] == "passed" for other in events)
                    hand = replace(hand.after_drawing(event["count"] - (not passed)), holds_drawn=not passed)
                    clues[seat] = hand.after_a_turns_draw(before, seat)
                case "kept":
                    clues[seat] = replace(hand.after_drawing(1), holds_drawn=False)
                case "drew":
                    clues[seat] = hand.after_drawing(event["count"])
                case "timed_out":
                    clues[seat] = Clues(hand.known)  # it may have kept a drawn card that fits
                case "swapped":
                    clues[seat], clues[event["target"]] = clues.get(event["target"], NO_CLUES), hand
                case "resigned":
                    buried += clues.pop(seat, NO_CLUES).known
                case "reshuffled":
                    buried = ()
        return type(self)(buried, clues)


BLANK = Memory()


def remembered(memories: dict[int, Memory], before: Position, events: list[GameEvent]) -> dict[int, Memory]:
    """Each seat's memory after a move, of which it is shown only what its player would be."""

    def after(memory: Memory, seat: int | None) -> Memory:
        return memory.after(see(before, seat), see_events(events, seat))

    return {seat: after(memory, None if seat == ONLOOKER else seat) for seat, memory in memories.items()}
