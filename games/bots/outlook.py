"""The table just after a card goes down, as far as its player can foresee it."""

from typing import NamedTuple

from games.rules import Color, Move, Sight
from games.rules.cards import COLOR_OF, RANK_OF, Cards, is_number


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


def cards_left(move: Move, sight: Sight) -> int:
    """How many cards the bot holds after putting one or two down."""
    left = len(sight.hand) - move.copies
    return sight.hand_sizes[move.swap] if left and move.swap is not None else left
