from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from games.bots import counting, sense
from games.bots.memory import Memory
from games.rules import Move, Sight

Level = Literal["easy", "normal", "hard"]

STAND_IN: Level = "normal"

# Brazilian animals, one for each seat.
NAMES = ("Capivara", "Tucano", "Jabuti", "Arara", "Tatu", "Sagui", "Boto", "Quati", "Jacaré", "Onça")


@dataclass(frozen=True, slots=True)
class Reflexes:
    think_seconds: tuple[float, float]  # the least and the most, before a turn or a cut
    slap_seconds: tuple[float, float]
    attention: float  # the share of cuts and catches that it notices
    calls: float  # the share of its UNO calls that it makes with the move


@dataclass(frozen=True, slots=True)
class Temper:
    reflexes: Reflexes
    weigh: Callable[[list[Move], Sight, Memory], list[float]]  # it makes the move that weighs most
    remembers: bool = False


def _all_alike(moves: list[Move], sight: Sight, memory: Memory) -> list[float]:
    return [0] * len(moves)


LEVELS: dict[Level, Temper] = {
    "easy": Temper(Reflexes((1.1, 1.45), (0.8, 2.0), attention=0.3, calls=0.55), _all_alike),
    "normal": Temper(Reflexes((0.7, 1.4), (0.5, 1.4), attention=0.6, calls=0.8), sense.weigh),
    "hard": Temper(Reflexes((0.7, 1.2), (0.35, 0.9), attention=0.85, calls=0.95), counting.weigh, remembers=True),
}
