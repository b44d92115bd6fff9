"""How a card counter plays: by what has gone, and by what each hand has shown.

Its memory is fed one seat's sight and that seat's share of the events, and no more.
"""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self, cast

from games.engine.rules import Card, Color, GameEvent, Move, Position, Sight, see, see_events
from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF, Cards, full_deck, is_number

Suit = Color | Literal["black"]

# What each trait of the table after a move is worth. `docs/bots.md` says how they were fitted.
WEIGHTS = {
    # Its own hand. Nearness to winning is 1 over the number of cards.
    "cards": -5.7,
    "nearness": 8.5,
    "black": 9.4,
    "zero": 1.5,
    "zero_when_behind": 2.3,
    "draw2": 0.8,
    "pairs": 5.1,
    "has_color": 6.1,
    "share_of_color": 3.8,
    "colors": -5.7,
    "ranks_to_come": 5.1,
    # A swap, and the cards in it that it has never seen.
    "swap": 3.1,
    "new_cards": -3.1,
    # The others. The brink is nearness squared, which matters only at one or two cards.
    "rivals_nearness": -14.8,
    "rivals_brink": -10.8,
    "next_brink": -7.4,
    "next_stuck": 22.8,
    "others_lack_color": 13.8,
    # Under some options only. These are set by hand.
    "stranded": -9.0,
}
TRUST_IN_A_FREE_DRAW = 0.9  # few people draw when they could play


def suit_of(card: Card) -> Suit:
    return COLOR_OF[card] or "black"


@dataclass(frozen=True, slots=True)
class Clues:
    """About one hand. They follow it through swaps."""

    known: Cards = ()  # seen while the hand was one's own
    lacked: dict[Suit, int] = field(default_factory=dict)  # and the most cards of that suit that it can hold by now
    holds_drawn: bool = False  # which goes straight down unless it is kept, and so is counted in none of these
    shunned: dict[Suit, int] = field(default_factory=dict)  # like `lacked`, from draws that may have been by choice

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

    def unseen(self, sight: Sight) -> Counter[Card]:
        """The cards that are in the draw pile or in the unknown part of a hand."""
        known = (card for clues in self.clues.values() for card in clues.known)
        return Counter(full_deck(sight.options.decks)) - Counter((sight.top, *sight.hand, *self.buried, *known))

    def after(self, before: Sight, events: list[GameEvent]) -> Self:
        """Take in one move, given the table as it stood and what the move brought about."""
        assert before.seat is not None
        buried, clues = self.buried, {**self.clues, before.seat: Clues(before.hand)}
        for event in events:
            seat = cast(int, event.get("seat", before.seat))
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
        clues.pop(before.seat, None)
        return type(self)(buried, clues)


BLANK = Memory()


def remembered(memories: dict[int, Memory], before: Position, events: list[GameEvent]) -> dict[int, Memory]:
    """Each seat's memory after a move, of which it is shown only what its player would be."""
    return {seat: memory.after(see(before, seat), see_events(events, seat)) for seat, memory in memories.items()}


class Outlook(NamedTuple):
    kept: Cards  # the rest of the hand, which a swap gives away
    sizes: dict[int, int]  # by seat that is still playing, with what the card makes the next player draw
    next: int
    penalty: int  # what `next` draws before moving
    color: Color


def foresee(move: Move, sight: Sight) -> Outlook:
    first, rank = sight.hand.index(move.card), RANK_OF[move.card]
    kept = sight.hand[:first] + sight.hand[first + move.copies :]
    sizes = {seat: size for seat, size in enumerate(sight.hand_sizes) if seat not in sight.resigned}
    sizes[move.seat] = len(kept)
    if move.swap is not None:
        sizes[move.seat], sizes[move.swap] = sizes[move.swap], len(kept)

    seats, options = list(sizes), sight.options

    def seat_after(steps: int) -> int:
        return seats[(seats.index(move.seat) + steps * sight.direction) % len(seats)]

    penalty = {"draw2": 2 * move.copies + sight.owed * options.stack, "wild-draw4": 4 + sight.owed}.get(rank, 0)
    sizes[seat_after(1)] += penalty
    if rank == "reverse" and move.copies == 1:
        steps = 0 if options.reverse_skips and len(seats) == 2 else -1
    else:
        steps = 1 + (move.copies if rank == "skip" else bool(penalty and options.penalty_skips))
    color = COLOR_OF[move.card] or move.color or sight.color
    return Outlook(kept, sizes, seat_after(steps), penalty if steps == 1 else 0, color)


def is_stranded(hand: Cards, sight: Sight) -> bool:
    """Whether it cannot be played out without a draw, for want of a number to finish on."""
    return sight.options.number_finish and bool(hand) and not any(map(is_number, hand))


def weigh(moves: list[Move], sight: Sight, memory: Memory) -> list[float]:
    count = Count(sight, memory)
    return [_worth(move, count) for move in moves]


def _worth(move: Move, count: "Count") -> float:
    if move.do == "draw":
        return -math.inf  # it has a choice only when it could answer a debt
    if move.copies == len(count.sight.hand):
        return math.inf
    return sum(WEIGHTS[trait] * amount for trait, amount in count.traits(move).items())


class Count:
    """The cards that the bot has not seen, and what follows from them."""

    def __init__(self, sight: Sight, memory: Memory) -> None:
        self.sight, self.memory = sight, memory
        unseen = memory.unseen(sight)
        self.share_of_suit: dict[Suit, float] = dict.fromkeys(map(suit_of, RANK_OF), 0)
        self.share_of_rank: dict[str, float] = dict.fromkeys(RANK_OF.values(), 0)
        total = unseen.total()
        for card, copies in unseen.items():
            self.share_of_suit[suit_of(card)] += copies / total
            self.share_of_rank[RANK_OF[card]] += copies / total

    def traits(self, move: Move) -> dict[str, float]:
        outlook = foresee(move, self.sight)
        rivals = {seat: self.memory.about(seat) for seat in outlook.sizes if seat != move.seat}
        hand = outlook.kept
        if move.swap is not None:
            hand, rivals[move.swap] = rivals[move.swap].known, Clues(outlook.kept)
        if outlook.next in rivals:
            rivals[outlook.next] = rivals[outlook.next].after_drawing(outlook.penalty)
        behind = outlook.sizes[move.seat] - min(outlook.sizes[seat] for seat in rivals)
        return {
            "swap": move.swap is not None,
            **self._of_the_hand(hand, outlook.sizes[move.seat], behind, outlook),
            **self._of_the_rivals(rivals, move, outlook),
        }

    def _of_the_hand(self, hand: Cards, size: int, behind: int, outlook: Outlook) -> dict[str, float]:
        """After a swap, `hand` is only the part of it that the bot knows."""
        colors, ranks = Counter(COLOR_OF[card] for card in hand), Counter(RANK_OF[card] for card in hand)
        options, colored = self.sight.options, [card for card in hand if card not in BLACK]
        zeros = ranks["0"] * options.swap
        return {
            "cards": size,
            "nearness": 1 / size,
            "stranded": size == len(hand) and is_stranded(hand, self.sight),
            "new_cards": size - len(hand),
            "black": colors[None],
            "zero": zeros,
            "zero_when_behind": bool(zeros) * min(max(behind, 0), 4),
            "draw2": bool(ranks["draw2"]) * options.stack,
            "pairs": (len(colored) - len(set(colored))) * (options.pairs or options.cut),
            "has_color": bool(colors[outlook.color]),
            "share_of_color": colors[outlook.color] / size,
            "colors": len(colors.keys() - {None}),
            "ranks_to_come": sum(self.share_of_rank[rank] for rank in ranks if rank not in BLACK),
        }

    def _of_the_rivals(self, rivals: dict[int, Clues], move: Move, outlook: Outlook) -> dict[str, float]:
        sizes, following = outlook.sizes, outlook.next
        traits = {
            "rivals_nearness": sum(1 / sizes[seat] for seat in rivals),
            "rivals_brink": sum(1 / sizes[seat] ** 2 for seat in rivals),
            "others_lack_color": sum(
                self.chance_of_none(clues, sizes[seat], outlook.color) / sizes[seat]
                for seat, clues in rivals.items()
                if seat != following
            ),
        }
        if following in rivals:
            size = sizes[following]
            traits["next_brink"] = 1 / size**2
            traits["next_stuck"] = self._chance_of_no_play(rivals[following], size, move, outlook) / size
        return traits

    def _chance_of_no_play(self, clues: Clues, size: int, move: Move, outlook: Outlook) -> float:
        chance, rank = self.chance_of_none(clues, size, outlook.color), RANK_OF[move.card]
        if move.card in BLACK:
            return chance * (self.chance_of_none(clues, size, "black") if self.sight.options.black_on_black else 1)
        if any(RANK_OF[card] == rank for card in clues.known):
            return 0
        no_rank = (1 - self.share_of_rank[rank]) ** (size - len(clues.known))
        return chance * no_rank * self.chance_of_none(clues, size, "black")

    def chance_of_none(self, clues: Clues, size: int, suit: Suit) -> float:
        if any(suit_of(card) == suit for card in clues.known):
            return 0
        unknown = size - len(clues.known)
        at_most = min(unknown, clues.lacked.get(suit, unknown))
        sure, likely = (
            (1 - self.share_of_suit[suit]) ** n for n in (at_most, min(at_most, clues.shunned.get(suit, unknown)))
        )
        return sure + TRUST_IN_A_FREE_DRAW * (likely - sure)
