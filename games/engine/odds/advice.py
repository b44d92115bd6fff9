"""What a move is worth to whoever makes it, from their sight and memory alone.

The real rules play the move on an imagined table, whose hidden cards are placeholders that the model is never shown.
"""

from collections import Counter
from dataclasses import replace
from statistics import fmean

from games.engine import rules
from games.engine.bots.memory import Memory
from games.engine.odds.model import network
from games.engine.odds.traits import Knowledge
from games.engine.rules import Card, Move, Position, Sight
from games.engine.rules.position import ON_TURN

PLACEHOLDER: Card = "red-1"
A_DEEP_PILE = 110  # more than any debt, so that no imagined draw finds the pile empty
DRAWS_IMAGINED = 8


def choices(sight: Sight) -> list[Move]:
    """The moves of a turn that can be weighed. A challenge cannot be: it turns on how often its target bluffs."""
    moves = [move for move in sight.legal if move.do in ON_TURN]
    return [] if any(move.do == "challenge" for move in moves) else moves


def is_a_free_draw(move: Move, sight: Sight) -> bool:
    return move.do == "draw" and not sight.owed


def weigh(moves: list[Move], sight: Sight, memory: Memory) -> list[float]:
    """The seat's chance to win after each."""
    table = Imagined(sight, memory)
    return [table.chance_after(move) for move in moves]


class Imagined:
    def __init__(self, sight: Sight, memory: Memory) -> None:
        self.sight, self.memory = sight, memory.with_open_hands(sight)
        self.unseen: Counter[Card] = self.memory.unseen(sight)
        self.position = Position(
            options=sight.options,
            seed="",
            hands=tuple(
                sight.hand if seat == sight.seat else (PLACEHOLDER,) * size
                for seat, size in enumerate(sight.hand_sizes)
            ),
            draw_pile=(PLACEHOLDER,) * A_DEEP_PILE,
            discards=(sight.top,),
            color=sight.color,
            turn=sight.turn,
            direction=sight.direction,
            owed=sight.owed,
            drawn=sight.drawn,
            cuttable=any(move.do == "cut" for move in sight.legal),
            called=tuple(seat for seat, size in enumerate(sight.hand_sizes) if size == 1 and seat not in sight.exposed),
            resigned=sight.resigned,
        )

    def after(self, move: Move) -> tuple[Position, Knowledge]:
        """UNO is taken to be called, since forgetting it is no choice."""
        position, events = rules.apply(self.position, move._replace(uno=True))
        return position, Knowledge(self.memory.foreseeing(self.sight, events).clues, self.unseen)

    def chance_after(self, move: Move) -> float:
        if is_a_free_draw(move, self.sight):
            cards = list(self.unseen.elements()) or [PLACEHOLDER]
            spread = (cards[(2 * nth + 1) * len(cards) // (2 * DRAWS_IMAGINED)] for nth in range(DRAWS_IMAGINED))
            return fmean(self._chance_on_drawing(move, card) for card in spread)
        return network("seen").chances(*self.after(move))[move.seat]

    def _chance_on_drawing(self, draw: Move, card: Card) -> float:
        """They see that card, and then do the best that they can with it. One card stands for a `draw_until`."""
        one_card = replace(self.sight.options, draw_until=False)
        position, events = rules.apply(replace(self.position, draw_pile=(card,), options=one_card), draw)
        sight = replace(rules.see(position, draw.seat), options=self.sight.options, partner_hands={})
        table = Imagined(sight, self.memory.after(self.sight, events))
        if position.drawn:
            return max(map(table.chance_after, choices(sight)))
        knowledge = Knowledge(table.memory.foreseeing(sight, []).clues, table.unseen)
        return network("seen").chances(table.position, knowledge)[draw.seat]
