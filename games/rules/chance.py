"""All chance comes from the game's seed, so a game replays on any machine and any Python."""

from collections.abc import Sequence
from hashlib import sha256, shake_256
from typing import TypeVar

T = TypeVar("T")


def shuffled(items: Sequence[T], seed: str, number: int) -> tuple[T, ...]:
    """The game's shuffle with that number: each item is sorted by its own 8 bytes of the seed's stream."""
    stream = shake_256(bytes.fromhex(seed) + number.to_bytes(4, "big")).digest(8 * len(items))
    order = sorted(range(len(items)), key=lambda place: stream[8 * place : 8 * place + 8])
    return tuple(items[place] for place in order)


def seed_hash(seed: str) -> str:
    return sha256(bytes.fromhex(seed)).hexdigest()
