"""A card is its face, such as `red-6` or `wild`. Copies have no identity."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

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
