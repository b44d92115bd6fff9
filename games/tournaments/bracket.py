"""Who sits where, and who goes on. It is pure, takes people as ids, and costs the same for each table."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from games.engine.rules.options import A_PAIR
from games.groups.seating import table_sizes

Side = list[int]  # a pair, or one player. In pairs, someone alone has a bot for a partner
Blocks = Collection[frozenset[int]]

SWAPS_TRIED = 20  # to part two people of whom one has blocked the other


class Shape(NamedTuple):
    """What decides how many sit at each table, and how many go on."""

    seats: int
    advance: int
    in_pairs: bool

    def sizes(self, sides: int) -> list[int]:
        """Of a round's tables, in sides. An odd pair is left over, and has a bye."""
        return [2] * (sides // 2) if self.in_pairs else table_sizes(sides, self.seats)

    def going_on(self, size: int) -> int:
        return min(self.advance, size - 1)

    def is_final(self, sides: int) -> bool:
        return self.sizes(sides) == [sides]

    def rounds(self, sides: int) -> list[list[int]]:
        """The sizes of the tables in every round, if nobody comes or goes."""
        sizes = self.sizes(sides)
        if not sizes or self.is_final(sides):
            return [sizes] if sizes else []
        return [sizes, *self.rounds(sides - sum(sizes) + sum(map(self.going_on, sizes)))]


def chosen_pairs(wishes: Mapping[int, int | None]) -> list[Side]:
    """Those who asked for each other, and then whoever asked first for someone who asked for nobody."""
    pairs, taken = [], set[int]()
    for one, other in wishes.items():
        if other is not None and other in wishes and not taken & {one, other} and wishes[other] in (one, None):
            pairs.append([one, other])
            taken |= {one, other}
    return pairs


def pair_up(wishes: Mapping[int, int | None], blocks: Blocks, dice: Random) -> list[Side]:
    """Whoever has no chosen partner gets one by lot."""
    pairs = chosen_pairs(wishes)
    rest = sorted(wishes.keys() - {person for pair in pairs for person in pair})
    drawn = spread([[person] for person in dice.sample(rest, len(rest))], -(-len(rest) // A_PAIR), blocks, dice)
    return pairs + [[person for [person] in pair] for pair in drawn]


def seat(
    sides: Sequence[Side], shape: Shape, past: Sequence[Sequence[Side]], blocks: Blocks, dice: Random
) -> tuple[list[list[Side]], list[Side]]:
    """A round's tables, and who has a bye. `past` is the earlier tables in order, where a bye is a table of one.

    Those who have just met are parted, and a bye goes to a pair that has had the fewest.
    """
    last_table = {person: number for number, table in enumerate(past) for side in table for person in side}
    had_byes = [person for table in past if len(table) == 1 for person in table[0]]
    sizes, order = shape.sizes(len(sides)), dice.sample(sides, len(sides))
    order.sort(key=lambda side: (had_byes.count(side[0]), side[0] not in last_table))  # a latecomer has just had one
    byes, playing = order[: len(sides) - sum(sizes)], order[len(sides) - sum(sizes) :]
    playing.sort(key=lambda side: last_table.get(side[0], -1))
    return spread(playing, len(sizes), blocks, dice), byes


def spread(sides: Sequence[Side], count: int, blocks: Blocks, dice: Random) -> list[list[Side]]:
    """Deals them round that many tables, as cards are dealt, and then parts those who have a block between them."""
    tables = [list(sides[first::count]) for first in range(count)]

    def clashes(*some: Iterable[Side]) -> int:
        people = ([person for side in table for person in side] for table in some)
        return sum(frozenset(two) in blocks for table in people for two in combinations(table, 2))

    for table in tables if blocks and count > 1 else ():
        for _ in range(SWAPS_TRIED):
            if not clashes(table):
                break
            other = dice.choice(tables)
            here, there, before = dice.randrange(len(table)), dice.randrange(len(other)), clashes(table, other)
            table[here], other[there] = other[there], table[here]
            if clashes(table, other) > before:
                table[here], other[there] = other[there], table[here]
    return tables


How = Literal["won", "played", "away", "resigned", "left", "unopposed"]


class Hand(NamedTuple):
    """How a game ended for one side."""

    people: Side
    how: How
    place: int = 0  # in the game
    cards: int = 0  # in its shortest hand
    points: int = 0


class Finish(TypedDict):
    """One side's line in a table's result. It is stored."""

    people: Side
    how: How
    cards: int
    points: int
    decided_by: Literal["place", "points", "lot"]  # the last step that it took to tell it from the others
    goes_on: bool


def rank(hands: Sequence[Hand], going_on: int, dice: Random) -> list[Finish]:
    """By the game's places, then by the fewer points in hand, then by lot. Whoever has left comes last."""

    def merit(hand: Hand) -> tuple[bool, int, int]:
        return hand.how == "left", hand.place, hand.points

    merits = list(map(merit, hands))
    places = [each[:2] for each in merits]
    return [
        Finish(
            people=hand.people,
            how=hand.how,
            cards=hand.cards,
            points=hand.points,
            decided_by="lot"
            if merits.count(merit(hand)) > 1
            else "points"
            if places.count(merit(hand)[:2]) > 1
            else "place",
            goes_on=at < going_on and hand.how != "left",
        )
        for at, hand in enumerate(sorted(dice.sample(hands, len(hands)), key=merit))
    ]
