"""How a card counter plays: by what has gone, and by what each hand has shown."""

import math
from collections import Counter
from typing import NamedTuple

from games.engine.bots.memory import Clues, Memory, Suit, shares_of
from games.engine.rules import Color, Move, Sight
from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF, Cards, is_number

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
    # Partners, by the same measures. These are set by hand.
    "partners_cards": -3.0,
    "partners_nearness": 14.8,
    "partners_brink": 10.8,
    "partner_next": 7.4,
    "partner_stuck": -22.8,
    "partners_lack_color": -13.8,
    # Under some options only. These are set by hand.
    "stranded": -9.0,
}
OF_RIVALS = ("rivals_nearness", "rivals_brink", "others_lack_color", "next_brink", "next_stuck")
OF_PARTNERS = ("partners_nearness", "partners_brink", "partners_lack_color", "partner_next", "partner_stuck")


class Outlook(NamedTuple):
    kept: Cards  # the rest of the hand, which a swap gives away
    sizes: dict[int, int]  # by seat that is still playing, with what the card makes the next player draw
    next: int
    penalty: int  # what `next` draws before moving
    color: Color
    passed_over: list[int]  # who would have been reached before `next`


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
    passed_over = [seat_after(step) for step in range(1, steps if steps > 0 else 2)]
    return Outlook(kept, sizes, seat_after(steps), penalty if steps == 1 else 0, color, passed_over)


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
        self.sight, self.memory = sight, memory.with_open_hands(sight)
        self.shares = shares_of(self.memory.unseen(sight))

    def traits(self, move: Move) -> dict[str, float]:
        outlook = foresee(move, self.sight)
        others = {seat: self.memory.about(seat) for seat in outlook.sizes if seat != move.seat}
        hand = outlook.kept
        if move.swap is not None:
            hand, others[move.swap] = others[move.swap].known, Clues(outlook.kept)
        if outlook.next in others:
            others[outlook.next] = others[outlook.next].after_drawing(outlook.penalty)
        partners = {seat: others.pop(seat) for seat in self.sight.partners}
        behind = outlook.sizes[move.seat] - min(outlook.sizes[seat] for seat in others)
        return {
            "swap": move.swap is not None,
            "partners_cards": sum(outlook.sizes[seat] for seat in partners),
            **self._of_the_hand(hand, outlook.sizes[move.seat], behind, outlook),
            **dict(zip(OF_RIVALS, self._of_others(others, move, outlook), strict=True)),
            **dict(zip(OF_PARTNERS, self._of_others(partners, move, outlook), strict=True)),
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
            "ranks_to_come": sum(self.shares[rank] for rank in ranks if rank not in BLACK),
        }

    def _of_others(self, others: dict[int, Clues], move: Move, outlook: Outlook) -> tuple[float, ...]:
        """In the order of `OF_RIVALS` and `OF_PARTNERS`."""
        sizes, following = outlook.sizes, outlook.next
        size, is_next = sizes[following], following in others
        return (
            sum(1 / sizes[seat] for seat in others),
            sum(1 / sizes[seat] ** 2 for seat in others),
            sum(
                self.chance_of_none(clues, sizes[seat], outlook.color) / sizes[seat]
                for seat, clues in others.items()
                if seat != following
            ),
            1 / size**2 if is_next else 0,
            self._chance_of_no_play(others[following], size, move, outlook) / size if is_next else 0,
        )

    def _chance_of_no_play(self, clues: Clues, size: int, move: Move, outlook: Outlook) -> float:
        chance, rank = self.chance_of_none(clues, size, outlook.color), RANK_OF[move.card]
        if move.card in BLACK:
            return chance * (self.chance_of_none(clues, size, "black") if self.sight.options.black_on_black else 1)
        if any(RANK_OF[card] == rank for card in clues.known):
            return 0
        no_rank = (1 - self.shares[rank]) ** (size - len(clues.known))
        return chance * no_rank * self.chance_of_none(clues, size, "black")

    def chance_of_none(self, clues: Clues, size: int, suit: Suit) -> float:
        return clues.chance_of_none(size, suit, self.shares[suit])
