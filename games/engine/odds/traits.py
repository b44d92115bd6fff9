"""A table as numbers, one row for each seat that is still playing. After a change here, run `unosite train`."""

from collections import Counter
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from games.engine.bots.memory import Clues, Suit, shares_of, suit_of
from games.engine.rules import COLORS, Card, Options, Position
from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF, Cards, is_number

Row = list[float]

_SWITCHES = (
    *("slap", "swap", "cut", "pairs", "stack", "free_draw", "draw_until"),
    *("penalty_skips", "black_on_black", "stack_draw4", "reverse_skips", "teams"),
)


class Knowledge:
    """What is known of each hand, and which cards are in the draw pile or in the unknown part of a hand."""

    def __init__(self, clues: dict[int, Clues], unseen: Counter[Card]) -> None:
        self.clues, self.unseen, self.total = clues, unseen, max(unseen.total(), 1)
        self._shares: dict[str, float] = {}

    @classmethod
    def of_every_hand(cls, position: Position) -> "Knowledge":
        return cls({seat: Clues(hand) for seat, hand in enumerate(position.hands)}, Counter(position.draw_pile))

    def share(self, suit_or_rank: str) -> float:
        """Of the unseen cards."""
        if not self._shares:
            self._shares = shares_of(self.unseen)
        return self._shares[suit_or_rank]


class _Known(NamedTuple):
    """The part of a hand that is known, whatever is on the table."""

    colors: tuple[int, ...]
    ranks: dict[str, int]
    colored: frozenset[Card]
    traits: Row


@lru_cache(maxsize=512)
def _known(cards: Cards) -> _Known:
    by_color, ranks = Counter(COLOR_OF[card] for card in cards), Counter(RANK_OF[card] for card in cards)
    colors, colored = tuple(by_color[color] for color in COLORS), frozenset(cards) - set(BLACK)
    numbers = len({RANK_OF[card] for card in colored})
    traits = [
        *(min(ranks[rank], 4) / 2 for rank in ("wild", "wild-draw4", "draw2", "skip", "reverse", "0", "9")),
        min(sum(colors) - len(colored), 4) / 2,  # pairs
        min(len(colored) - numbers, 6) / 3,  # ranks in two colours, which lead from one to the other
        numbers / 5,
        sum(map(bool, colors)) / 2,
        max(colors) / max(len(cards), 1),
        by_color[None] / max(len(cards), 1),
    ]
    return _Known(colors, dict(ranks), colored, traits)


class _Hand:
    """A hand at this table. What depends on its unknown part is a chance."""

    def __init__(self, position: Position, seat: int, knowledge: Knowledge) -> None:
        self.seat, self.knowledge, self.size = seat, knowledge, len(position.hands[seat])
        self.clues = knowledge.clues.get(seat) or Clues()
        self.known, self.unknown = _known(self.clues.known), max(self.size - len(self.clues.known), 0)
        self.nearness = 1 / self.size
        self.colors = [count / self.size for count in self._expected_colors()]
        self.has_color = self._has_suit(position.color, self.known.colors[COLORS.index(position.color)])
        self.has_black = self._has_suit("black", len(self.clues.known) - sum(self.known.colors))
        self.has_draw2, self.has_draw4 = self._has_rank("draw2"), self._has_rank("wild-draw4")
        self.has_skip, self.has_reverse = self._has_rank("skip"), self._has_rank("reverse")
        self.has_zero = self._has_rank("0") * position.options.swap
        self.has_rank = 0 if position.top in BLACK else self._has_rank(RANK_OF[position.top])
        self.can_cut = self._has_card(position.top) if position.cuttable else 0
        self.stuck = self._stuck(position)

    def _expected_colors(self) -> list[float]:
        if not self.unknown:
            return list(self.known.colors)
        return [
            count + self.knowledge.share(color) * min(self.unknown, self.clues.lacked.get(color, self.unknown))
            for color, count in zip(COLORS, self.known.colors, strict=True)
        ]

    def _has_suit(self, suit: Suit, known: int) -> float:
        if known or not self.unknown:
            return bool(known)
        return 1 - self.clues.chance_of_none(self.size, suit, self.knowledge.share(suit))

    def _has_rank(self, rank: str) -> float:
        if rank in self.known.ranks or not self.unknown:
            return rank in self.known.ranks
        return 1 - (1 - self.knowledge.share(rank)) ** self._may_hold("black" if rank in BLACK else None)

    def _has_card(self, card: Card) -> float:
        if card in self.known.colored or not self.unknown:
            return card in self.known.colored
        return 1 - (1 - self.knowledge.unseen[card] / self.knowledge.total) ** self._may_hold(suit_of(card))

    def _may_hold(self, suit: Suit | None) -> int:
        return min(self.unknown, self.clues.lacked.get(suit, self.unknown)) if suit else self.unknown

    def _stuck(self, position: Position) -> float:
        options = position.options
        if position.owed:
            passes_it_on = self.has_draw2 * (options.stack and position.top not in BLACK)
            return (1 - passes_it_on) * (1 - self.has_draw4 * options.stack_draw4)
        if position.drawn and position.turn == self.seat:
            return 0
        black_fits = position.top not in BLACK or options.black_on_black
        return (1 - self.has_color) * (1 - self.has_rank) * (1 - self.has_black * black_fits)


def traits_of(position: Position, knowledge: Knowledge) -> dict[int, Row]:
    """By seat, in the order of play from whoever is on turn. It reads a hand's size from `position`, and no card."""
    assert position.turn is not None
    order = [position.turn]
    while (seat := position.seat_after(order[-1])) != position.turn:
        order.append(seat)
    hands = [_Hand(position, seat, knowledge) for seat in order]
    table = [
        *_of_the_rules(position.options),
        *(2 / len(hands), len(hands) == 2, min(position.owed, 8) / 4, position.slaps is not None),
        *(position.top in BLACK, hands[0].nearness, hands[0].stuck, hands[0].stuck * hands[0].nearness),
    ]
    held = _AllHands(hands)
    return {
        hand.seat: [
            *table,
            *_of_the_hand(hand, position, held),
            *_of_its_turn(hand, place, len(hands), position),
            *_of_the_others(hands, place, position.options),
        ]
        for place, hand in enumerate(hands)
    }


@lru_cache
def _of_the_rules(options: Options) -> Row:
    return [bool(getattr(options, name)) for name in _SWITCHES]


class _AllHands:
    def __init__(self, hands: list[_Hand]) -> None:
        self.count, self.unknown = len(hands), sum(hand.unknown for hand in hands)
        self.cards = Counter([card for hand in hands for card in hand.known.colored])
        self.ranks = Counter([rank for hand in hands for rank in hand.known.ranks])
        self.colors = [sum(shares) for shares in zip(*(hand.colors for hand in hands), strict=True)]


def _of_the_hand(hand: _Hand, position: Position, held: _AllHands) -> Row:
    knowledge, known, options = hand.knowledge, hand.known, position.options
    hidden, others = held.unknown - hand.unknown, held.count - 1
    twins_unseen = sum([knowledge.unseen.get(card, 0) for card in known.colored])
    twins_held = sum([held.cards[card] - 1 for card in known.colored]) + twins_unseen * hidden / knowledge.total
    ranks_held: float = sum([held.ranks[rank] - 1 for rank in known.ranks if rank not in BLACK])
    if hidden:
        ranks_held += hidden * sum([knowledge.share(rank) for rank in known.ranks if rank not in BLACK])
    colors_held = sum(mine * (every - mine) for mine, every in zip(hand.colors, held.colors, strict=True))
    is_stranded = options.number_finish and not hand.unknown and not any(map(is_number, hand.clues.known))
    return [
        *(hand.nearness * 2, hand.nearness**2 * 2, min(hand.size, 25) / 7, hand.unknown / hand.size),
        *known.traits,
        *(hand.has_color, hand.colors[COLORS.index(position.color)], hand.has_rank, hand.has_black, hand.has_draw2),
        *(hand.can_cut, hand.can_cut * hand.nearness, hand.stuck, is_stranded),
        *(min(twins_held, 6) / 2 * options.cut, min(twins_unseen, 12) / 4, min(ranks_held / others, 6) / 2),
        3 * colors_held / others,
        hand.size == 1 and hand.seat not in position.called,
    ]


def _of_its_turn(hand: _Hand, place: int, players: int, position: Position) -> Row:
    is_on_turn, is_next = place == 0, place == 1
    is_one_move = hand.size == 1 or (position.options.pairs and hand.size == 2 and len(set(hand.clues.known)) == 1)
    goes_out = (1 - hand.stuck) * (is_one_move and (hand.size == 1 or not hand.unknown))
    return [
        *(is_on_turn, is_next, place == players - 1, place / players),
        *(is_on_turn * hand.stuck, is_on_turn * hand.stuck * min(position.owed, 8) / 2),
        *(2 * is_on_turn * goes_out, is_next * goes_out),
    ]


def _of_the_others(hands: list[_Hand], place: int, options: Options) -> Row:
    hand, before, after = hands[place], hands[place - 1], hands[(place + 1) % len(hands)]
    team = options.team_of(hand.seat)
    rivals = [other for other in hands if options.team_of(other.seat) != team]
    partners = [other.nearness for other in hands if other is not hand and options.team_of(other.seat) == team]
    fewest = min([rival.size for rival in rivals])
    behind = max(min(hand.size - fewest, 6), -6) / 3
    return [
        *(before.nearness, before.has_draw2, before.has_draw4, before.has_skip, before.has_reverse),
        *(after.nearness, after.has_draw2, after.has_reverse),
        *(2 * sum(map(mul, hand.colors, other.colors)) for other in (before, after)),
        2 * sum(map(mul, hand.colors, hands[0].colors)) if place else 0,
        *(1 / fewest, behind, hand.has_zero * behind, hand.has_zero / fewest, max(partners, default=0)),
        min(sum([rival.has_zero for rival in rivals if rival.size > hand.size]), 2),
    ]
