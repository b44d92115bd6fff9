"""Bots decide from a seat's `Sight`, what that seat saw happen and the public clock: only what a player knows."""

from games.bots.levels import LEVELS, NAMES, STAND_IN, Level, Temper
from games.bots.memory import BLANK, Memory, remembered
from games.bots.ordering import sensible_order
from games.bots.plans import Bot, Plan

__all__ = [
    "BLANK",
    "LEVELS",
    "NAMES",
    "STAND_IN",
    "Bot",
    "Level",
    "Memory",
    "Plan",
    "Temper",
    "remembered",
    "sensible_order",
]
