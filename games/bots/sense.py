"""How a sensible person plays: by the cards in their hand and the size of everyone else's."""

import math

from games.bots.memory import Memory
from games.bots.outlook import cards_left, foresee, is_stranded
from games.rules import Move, Sight
from games.rules.cards import BLACK, COLOR_OF

ABOUT_TO_WIN = 2  # cards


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
    return (
        -left
        - 1.5 * (move.swap is None and is_stranded(outlook.kept, sight))
        - 0.45 * lets_a_leader_play
        - 0.25 * (move.card in BLACK)
        + 0.15 * in_its_color
        - 0.01 * (move.swap is not None)
    )
