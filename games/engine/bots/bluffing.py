"""The choices that are no matter of weighing cards: to bluff, to challenge, and to draw or keep a card by choice."""

from random import Random

from games.engine.bots.counting import Count
from games.engine.bots.memory import Memory
from games.engine.rules import Move, Sight
from games.engine.rules.cards import COLOR_OF

# The chance of a bluff, at each turn on which it holds both a wild-draw4 and the colour.
BLUFFS, BLUFFS_AT_A_THREAT = 0.04, 0.3
A_THREAT = 2  # cards
# The chance of a challenge grows with the hand that the wild-draw4 came from, as that of a bluff does.
SUSPICION_FOR_A_CARD, MAX_SUSPICION = 0.06, 0.4


def narrowed(moves: list[Move], sight: Sight, memory: Memory | None, dice: Random) -> list[Move]:
    """The moves that it goes on to weigh. `memory` is for a bot that counts cards."""
    if challenges := [move for move in moves if move.do == "challenge"]:
        if dice.random() < _suspicion(sight, memory):
            return challenges
        moves = [move for move in moves if move.do != "challenge"]
    if sight.owed:
        return moves
    moves = [move for move in moves if move.lands_a_card] or moves
    bluffs = [move for move in moves if _is_a_bluff(move, sight)]
    if not bluffs or bluffs == moves:
        return moves
    seats = [seat for seat in range(len(sight.hand_sizes)) if seat not in sight.resigned]
    victim = seats[(seats.index(bluffs[0].seat) + sight.direction) % len(seats)]
    is_threatened = sight.hand_sizes[victim] <= A_THREAT and victim not in sight.partners
    if dice.random() < (BLUFFS_AT_A_THREAT if is_threatened else BLUFFS):
        return bluffs
    return [move for move in moves if move not in bluffs]


def _is_a_bluff(move: Move, sight: Sight) -> bool:
    holds_the_color = any(COLOR_OF[card] == sight.color for card in sight.hand)
    return sight.options.challenge and move.card == "wild-draw4" and holds_the_color


def _suspicion(sight: Sight, memory: Memory | None) -> float:
    assert sight.draw4 is not None
    seat, color = sight.draw4
    size = sight.hand_sizes[seat]
    if memory is None:
        return min(SUSPICION_FOR_A_CARD * size, MAX_SUSPICION)
    holds_it = 1 - Count(sight, memory).chance_of_none(memory.about(seat), size, color)
    is_a_threat = sight.seat is not None and sight.hand_sizes[sight.seat] <= A_THREAT
    bluffed = holds_it * (BLUFFS_AT_A_THREAT if is_a_threat else BLUFFS)
    return bluffed / (bluffed + 1 - holds_it)
