from dataclasses import dataclass
from typing import Literal

Level = Literal["easy", "normal", "hard"]

STAND_IN: Level = "normal"

# Brazilian animals, one for each seat.
NAMES = ("Capivara", "Tucano", "Jabuti", "Arara", "Tatu", "Sagui", "Boto", "Quati", "Jacaré", "Onça")


@dataclass(frozen=True, slots=True)
class Temper:
    slap_seconds: tuple[float, float]  # the fastest and slowest reaction
    attention: float  # the share of cuts and catches that it notices
    memory: float  # the share of its UNO calls that it makes with the move
    thinks: bool  # or plays any legal move


LEVELS: dict[Level, Temper] = {
    "easy": Temper(slap_seconds=(0.8, 2.0), attention=0.3, memory=0.55, thinks=False),
    "normal": Temper(slap_seconds=(0.5, 1.4), attention=0.6, memory=0.8, thinks=True),
    "hard": Temper(slap_seconds=(0.35, 0.9), attention=0.85, memory=0.95, thinks=True),
}
