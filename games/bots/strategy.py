"""Which move a bot prefers."""

from random import Random

from games.bots.levels import Temper
from games.rules import Move, Sight
from games.rules.cards import BLACK, COLOR_OF


def choose(moves: list[Move], sight: Sight, temper: Temper, dice: Random) -> Move:
    if not temper.thinks:
        return dice.choice(moves)
    return max(moves, key=lambda move: _worth(move, sight) + dice.random())


def cards_left(move: Move, sight: Sight) -> int:
    """How many cards the bot holds after putting one or two down."""
    left = len(sight.hand) - move.copies
    return sight.hand_sizes[move.swap] if left and move.swap is not None else left


def _worth(move: Move, sight: Sight) -> float:
    """Fewer cards first; then keep black cards, and stay in the colour that it holds most of."""
    if move.do == "draw":
        return -100 * (len(sight.hand) + sight.owed)
    color = move.color or COLOR_OF[move.card]
    same_color = sum(COLOR_OF[card] == color for card in sight.hand)
    return -100 * cards_left(move, sight) - 50 * (move.card in BLACK) + same_color
