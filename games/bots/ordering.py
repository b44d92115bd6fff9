"""A sensible order in which to be rid of a hand, for a player who wants a plan in one tap."""

import math
from collections import Counter
from collections.abc import Sequence

from games.rules import Move, Sight
from games.rules.cards import COLOR_OF, is_number


def sensible_order(ways: Sequence[Move], sight: Sight) -> list[Move]:
    """One of those ways for each card: pairs, then the longest colour, and black cards last, naming that colour."""
    held = Counter(COLOR_OF[card] for card in sight.hand)

    def worth(way: Move) -> tuple[int, int, float]:
        # A swap is only made if that hand is the smaller by then, so naming the smallest costs nothing.
        offered = math.inf if way.swap is None else sight.hand_sizes[way.swap]
        return way.copies, held[way.color] if way.color else 0, -offered

    def place(way: Move) -> tuple[bool, bool, int, int, bool]:
        gains = way.swap is not None and sight.hand_sizes[way.swap] < len(sight.hand) - 2
        color = COLOR_OF[way.card]
        return color is None, not gains, -way.copies, -held[color], is_number(way.card)

    order: list[Move] = []
    for card, copies in Counter(sight.hand).items():
        while copies:
            order.append(max((way for way in ways if way.card == card and way.copies <= copies), key=worth))
            copies -= order[-1].copies
    order.sort(key=place)
    if sight.options.number_finish and (numbers := [way for way in order if is_number(way.card)]):
        order.remove(numbers[-1])
        order.append(numbers[-1])
    return order
