"""Cards, and how they are shuffled.

A card is its face, such as `red-6` or `wild`, and copies have no identity. All chance comes from the game's seed, so a
game replays on any machine and any Python.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256, shake_256
from typing import Literal, TypeVar

Card = str
Cards = tuple[Card, ...]
Color = Literal["red", "yellow", "green", "blue"]

COLORS: tuple[Color, ...] = ("red", "yellow", "green", "blue")
RANKS = (*"0123456789", "skip", "reverse", "draw2")
BLACK = ("wild", "wild-draw4")

COLOR_OF: dict[Card, Color | None] = {
    **{f"{color}-{rank}": color for color in COLORS for rank in RANKS},
    **dict.fromkeys(BLACK),
}
RANK_OF: dict[Card, str] = {card: card if card in BLACK else card.partition("-")[2] for card in COLOR_OF}
DECK_ORDER: dict[Card, int] = {card: place for place, card in enumerate(COLOR_OF)}

T = TypeVar("T")


def copies(card: Card, decks: int) -> int:
    if card in BLACK:
        return 4 * decks
    return decks if RANK_OF[card] == "0" else 2 * decks


def is_number(card: Card) -> bool:
    return RANK_OF[card].isdecimal()


def points_of(card: Card) -> int:
    return int(RANK_OF[card]) if is_number(card) else 50 if card in BLACK else 20


@cache
def full_deck(decks: int) -> Cards:
    return tuple(card for card in DECK_ORDER for _ in range(copies(card, decks)))


def in_deck_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=DECK_ORDER.__getitem__))


def shuffled(items: Sequence[T], seed: str, number: int) -> tuple[T, ...]:
    """The game's shuffle with that number: each item is sorted by its own 8 bytes of the seed's stream."""
    stream = shake_256(bytes.fromhex(seed) + number.to_bytes(4, "big")).digest(8 * len(items))
    order = sorted(range(len(items)), key=lambda place: stream[8 * place : 8 * place + 8])
    return tuple(items[place] for place in order)


def seed_hash(seed: str) -> str:
    return sha256(bytes.fromhex(seed)).hexdigest()
