"""How a card counter plays: by what has gone, and by what each hand has shown."""

import math
from collections import Counter

from games.engine.bots.heuristic import Outlook, foresee, is_stranded
from games.engine.bots.memory import Clues, Memory, Suit, suit_of
from games.engine.rules import Move, Sight
from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF, Cards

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
