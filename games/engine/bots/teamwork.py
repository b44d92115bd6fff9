"""What anyone who plays for a team does, at any level: bots, stand-ins, plans and standing orders."""

from collections import Counter

from games.engine.bots.counting import Count, foresee
from games.engine.bots.memory import Memory
from games.engine.rules import COLORS, Color, Move, Sight
from games.engine.rules.cards import COLOR_OF

ABOUT_TO_WIN = 2  # cards
A_FAIR_CHANCE = 0.5  # of the likeliest colour's


def hurts_a_partner(move: Move, sight: Sight) -> bool:
    """Whether it challenges one, or costs one who is about to win their turn or their short hand."""
    if move.do == "challenge":
        return sight.draw4 is not None and sight.draw4[0] in sight.partners
    if not sight.options.teams or not move.lands_a_card or move.copies == len(sight.hand):
        return False
    outlook = foresee(move, sight)
    turns_lost = {sight.turn, *outlook.passed_over} - {outlook.next}  # a cut takes the turn of whoever has it
    return any(
        seat in turns_lost or outlook.sizes[seat] > sight.hand_sizes[seat]
        for seat in sight.partners
        if sight.hand_sizes[seat] <= ABOUT_TO_WIN
    )


def harmless(moves: list[Move], sight: Sight) -> list[Move]:
    return [move for move in moves if not hurts_a_partner(move, sight)]


def helpful_colors(sight: Sight, memory: Memory) -> list[Color]:
    """Those that a black card may name: the ones that the leading partner is likely to hold, unless one leads oneself.

    The commonest in one's own hand comes first.
    """
    held = Counter(COLOR_OF[card] for card in sight.hand)
    colors = sorted(COLORS, key=lambda color: -held[color])
    leader = min(sight.partners, key=sight.hand_sizes.__getitem__, default=None)
    if leader is None or sight.hand_sizes[leader] >= len(sight.hand):
        return colors
    count, size = Count(sight, memory), sight.hand_sizes[leader]
    chances = {color: 1 - count.chance_of_none(count.memory.about(leader), size, color) for color in colors}
    return [color for color in colors if chances[color] >= A_FAIR_CHANCE * max(chances.values())]


def with_helpful_colors(moves: list[Move], sight: Sight, memory: Memory) -> list[Move]:
    if not sight.options.teams or not any(move.color for move in moves):
        return moves
    colors = helpful_colors(sight, memory)
    return [move for move in moves if move.color is None or move.color in colors]
