"""How a sensible person plays: by the cards in their hand and the size of everyone else's."""

import math
from collections import Counter
from collections.abc import Sequence

from games.engine.bots.counting import foresee, is_stranded
from games.engine.bots.memory import Memory
from games.engine.bots.teamwork import ABOUT_TO_WIN
from games.engine.rules import Move, Sight
from games.engine.rules.cards import BLACK, COLOR_OF, is_number


def cards_left(move: Move, sight: Sight) -> int:
    """How many cards the bot holds after putting one or two down."""
    left = len(sight.hand) - move.copies
    return sight.hand_sizes[move.swap] if left and move.swap is not None else left


def weigh(moves: list[Move], sight: Sight, memory: Memory) -> list[float]:
    return [_worth(move, sight) for move in moves]


def _worth(move: Move, sight: Sight) -> float:
    """In cards: being rid of one more outweighs everything else."""
    if move.do == "draw":
        return -math.inf  # it has a choice only when it could answer a debt
    left = cards_left(move, sight)
    if not left:
        return math.inf
    outlook = foresee(move, sight)
    in_its_color = sum(COLOR_OF[card] == outlook.color for card in outlook.kept) / len(outlook.kept)
    lets_a_leader_play = outlook.next != move.seat and outlook.sizes[outlook.next] <= ABOUT_TO_WIN
    to_a_partner = outlook.next in sight.partners
    given_to_partners = sum(outlook.sizes[seat] - sight.hand_sizes[seat] for seat in sight.partners)
    suits_a_partner = any(COLOR_OF[card] == outlook.color for hand in sight.partner_hands.values() for card in hand)
    return (
        -left
        - given_to_partners
        - 1.5 * (move.swap is None and is_stranded(outlook.kept, sight))
        - 0.45 * lets_a_leader_play * (-1 if to_a_partner else 1)
        + 0.1 * suits_a_partner
        - 0.25 * (move.card in BLACK)
        + 0.15 * in_its_color
        - 0.01 * (move.swap is not None)
    )


def sensible_order(ways: Sequence[Move], sight: Sight) -> list[Move]:
    """One of those ways for each card: pairs, then the longest colour, and black cards last, naming that colour."""
    held = Counter(COLOR_OF[card] for card in sight.hand)
    ways = [way for way in ways if way.swap not in sight.partners]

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
